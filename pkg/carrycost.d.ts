/* tslint:disable */
/* eslint-disable */

/** A host's files. A method that throws counts as finding nothing. */
export interface Disk {
    /** Whether a file or folder is there. */
    exists(path: string): boolean;
    /** The text of a repository's ignore file, or of a linked worktree's `.git`. */
    read(path: string): string | null;
    /** The text of the user's ignore file for all repositories. */
    globalGitignore(): string | null;
    /** The text of the file `name` in carrycost's data folder. */
    stored(name: string): string | null;
}



/** An environment and its files, which are only ever read. On Windows, a path may come with `/` between its parts. */
export interface Host {
    /** Whether its paths and usual folders are those of Windows. */
    isWindows(): boolean;
    /** An environment variable. */
    variable(name: string): string | null;
    /** The user's home folder. */
    home(): string | null;
    /** The state of what `path` leads to; null if nothing is there. It throws if it cannot tell. */
    stamp(path: string): FileStamp | null;
    /** The names in a folder. It throws if it cannot tell. */
    list(folder: string): string[];
    /** `path` with every link followed. If it throws, nothing is there. */
    realPath(path: string): string | null;
    /** Up to `length` bytes of a regular file from `offset` on, and none at its end. They are copied at once. */
    read(path: string, offset: number, length: number): Uint8Array;
    /** The values in a TOML text. Without it, `agentFolders` is not read, and what carrycost has set in Codex's settings is taken to be still there. */
    parseToml?(text: string): unknown;
    /** The text of a link. Without it, an agent that was killed on Linux counts as running until it is idle. */
    readLink?(path: string): string;
}

/** What tells one state of a file from another without reading it. */
export interface FileStamp {
    /** A special file, such as a pipe, is never read. */
    kind: "file" | "folder" | "special";
    /** In bytes. */
    size: number;
    /** In Unix milliseconds, with any fraction. */
    modifiedMs: number;
    /** When the file was made, if that is known. */
    createdMs?: number;
    /** A number that changes when another file takes this one's place, such as its inode. */
    identity?: number;
}


/**
 * A broken rule.
 */
export interface Violation {
    /**
     * The rule's name.
     */
    code: string;
    /**
     * Where; for something missing, where its section starts, or 1.
     */
    line: number;
    /**
     * What was expected.
     */
    message: string;
}

/**
 * A call that read under half of the previous context from cache.
 */
export interface CacheMiss {
    /**
     * The part of the previous context that was not read.
     */
    tokens: number;
    /**
     * What that part cost over reading it.
     */
    cost: number | null;
    /**
     * The client's own reason.
     */
    reason: string | null;
    /**
     * The cause, as far as the transcript shows it.
     */
    cause?: MissCause | null;
    /**
     * The cause in plain words.
     */
    why?: string;
    /**
     * The request differs from the one before in a way that no cache would have survived.
     */
    isUnavoidable?: boolean;
}

/**
 * A change that `audit apply` made, and how its figure has moved. The work has changed too, so it is no saving.
 */
export interface FollowUp {
    /**
     * The finding's id, or `turned-off` for all that was turned off by name.
     */
    id: string;
    /**
     * The agent that was changed.
     */
    agent: Agent;
    /**
     * When, in Unix milliseconds.
     */
    at: number;
    /**
     * What the figures are, in words.
     */
    measure: string;
    /**
     * Over the calls before it.
     */
    before: Figure;
    /**
     * Over the sessions begun since.
     */
    after: Figure;
    /**
     * One side has too few calls or sessions to tell anything.
     */
    isTooFew: boolean;
    /**
     * All of this in a sentence.
     */
    summary: string;
}

/**
 * A comparison's sentences.
 */
export interface ComparisonWords {
    /**
     * The change and its largest cause, or why the periods cannot be compared.
     */
    headline: string;
    /**
     * Which days are set beside which.
     */
    periods: string;
    /**
     * What to know before trusting it, a sentence or two in each.
     */
    notes: string[];
}

/**
 * A file for the host to write in carrycost's data folder.
 */
export interface StoredFile {
    name: string;
    text: string;
}

/**
 * A file to keep. In JSON, a bare string will do.
 */
export interface KeptPath {
    /**
     * Absolute, or from the project's root.
     */
    path: string;
    /**
     * The definitions in it that matter, such as `total` or `Cart.total`.
     */
    symbols: string[];
}

/**
 * A handoff to be stored.
 */
export interface HandoffRequest {
    /**
     * What was done and decided.
     */
    summary: string;
    /**
     * What the next session should do.
     */
    next_task: string;
    /**
     * The files that it will need.
     */
    paths_to_keep?: KeptPath[];
    /**
     * The skills that it will need.
     */
    skills_to_keep?: string[];
    /**
     * The handoff that this one revises.
     */
    load_token?: string;
}

/**
 * A host's folders and files, whether or not they exist.
 */
export interface Places {
    /**
     * Without those that `databaseNote` names.
     */
    agents: AgentPlaces[];
    /**
     * The folders of sessions that `agentFolders` adds. Make each `Catalogue` anew when they change.
     */
    listedFolders: string[];
    /**
     * carrycost's settings.
     */
    settings: string;
    /**
     * carrycost's data folder, which a `StoredFile` is named in.
     */
    data: string;
    /**
     * The files that record the autopilot, the learned allowance, the applied changes and loaded prices.
     * Make each `Follower` anew when one changes.
     */
    records: string[];
    /**
     * The files that tell how far handoffs have come, with a `*` in the last part.
     */
    handoffStages: string;
    /**
     * The files in which the hooks tell whether a session is open, with a `*` in the last part.
     */
    presences: string;
    /**
     * The home of the work ledger.
     */
    workHome: string;
    /**
     * The user's ignore file for all repositories.
     */
    globalGitignore: string;
    /**
     * Before you change overrides, make a file of your own in this folder. If it then holds another, delete yours and
     * try again later. Delete yours when you have written.
     */
    overridesClaims: string;
    /**
     * A claim that is this much older or newer than your own was left by a writer that died. Delete it.
     */
    claimLastsMs: number;
}

/**
 * A kind of step.
 */
export type NextAction = "ask" | "delegate" | "start" | "decide" | "wait" | "request_checkpoint" | "inspect" | "interrupt" | "close" | "done";

/**
 * A mean over calls.
 */
export interface Figure {
    /**
     * In tokens, in dollars or as a fraction; null with no call.
     */
    value: number | null;
    /**
     * The calls behind it.
     */
    calls: number;
    /**
     * Their sessions.
     */
    sessions: number;
}

/**
 * A message's size, and the limits that it breaks.
 */
export interface Lint {
    /**
     * The message's list items, nested and numbered ones too.
     */
    bullets: number;
    /**
     * The message's words, without list markers.
     */
    words: number;
    /**
     * Empty when it may be sent.
     */
    problems: string[];
}

/**
 * A model whose calls cost something else by their client's record than by the table.
 */
export interface PriceDisagreement {
    /**
     * The model, as the transcripts write it.
     */
    model: string;
    /**
     * Its calls that have both costs.
     */
    calls: number;
    /**
     * Their US dollars by the table, before the settings' multiplier.
     */
    listCost: number;
    /**
     * Their US dollars as the client recorded them.
     */
    clientCost: number;
}

/**
 * A model's prices, in US dollars per million tokens.
 */
export interface ModelPrice {
    /**
     * Uncached input.
     */
    input: number;
    /**
     * Output.
     */
    output: number;
    /**
     * A cache read.
     */
    cacheRead: number;
    /**
     * A five-minute cache write; the input price when left out.
     */
    cacheWrite5m?: number | null;
    /**
     * A one-hour cache write; the five-minute price when left out.
     */
    cacheWrite1h?: number | null;
}

/**
 * A part of a quota window, by estimate.
 */
export interface QuotaUser {
    /**
     * The session's id; null for a part that is no session's, or whose session a shared report does not list.
     */
    session: string | null;
    /**
     * The session's title or short id, or else what the part is.
     */
    name: string;
    /**
     * The name of the session's project.
     */
    project: string | null;
    /**
     * Its part of the whole window, from 0 to 100.
     */
    usedPercent: number;
    /**
     * The same as `carrycost quota` prints it.
     */
    used: string;
    /**
     * The session's calls in the window.
     */
    calls: number;
    /**
     * The list cost of those that have a price.
     */
    pricedCost: number;
    /**
     * How many have none.
     */
    unpricedCalls: number;
}

/**
 * A period beside the one before it.
 */
export interface Comparison {
    /**
     * What the earlier period's priced calls cost.
     */
    before: number;
    /**
     * What the period's own priced calls cost.
     */
    after: number;
    /**
     * They add up to `after` less `before`. The largest is first, whatever its sign.
     */
    causes: ComparisonCause[];
    /**
     * The period before.
     */
    earlier: ComparedPeriod;
    /**
     * The period that was asked for.
     */
    later: ComparedPeriod;
    /**
     * The period has not ended, so only as much of the earlier one counts.
     */
    isRunning: boolean;
    /**
     * False when a short history or unknown prices may be all that makes the difference.
     */
    isFair: boolean;
    /**
     * The period's agents whose history begins after the earlier period does.
     */
    lateStarts: LateStart[];
    /**
     * The five projects that moved most.
     */
    projects: ComparisonMover[];
    /**
     * The five sessions that moved most.
     */
    sessions: ComparisonMover[];
    /**
     * The comparison in sentences.
     */
    words: ComparisonWords;
}

/**
 * A piece of work, with all its tasks and sub-cards. Times are in Unix milliseconds.
 */
export interface WorkCard {
    /**
     * The card's name, unique in its lane.
     */
    id: string;
    /**
     * The home that it is worked in.
     */
    lane: string;
    /**
     * The name of the repository or folder that it is worked in, where a row gives it.
     */
    project: string | null;
    /**
     * How far it has come.
     */
    stage: WorkStage;
    /**
     * One of its workers has not retired.
     */
    inFlight: boolean;
    /**
     * The card's difficulty in points: its own, or else its first sub-card's.
     */
    rating: number | null;
    /**
     * The union of its turns; for an incomplete card, the part that is known.
     */
    minutes: number | null;
    /**
     * The time that its title stated, or else its rating times the median.
     */
    budgetMinutes: number | null;
    /**
     * The card's budget comes from a `(budget: 30m)`.
     */
    isBudgetStated: boolean;
    /**
     * The card's minutes over its budget.
     */
    ofBudget: number | null;
    /**
     * The multiple of its budget that it has crossed.
     */
    overBudget: 0 | 3 | 6;
    /**
     * The card has crossed a multiple of its budget, is not merged, and has a worker in flight.
     */
    isRunningAway: boolean;
    /**
     * The card's first row.
     */
    startedAt: number | null;
    /**
     * The card's latest row.
     */
    lastAt: number | null;
    /**
     * When the card was merged.
     */
    mergedAt: number | null;
    /**
     * Why it is left out of the pace and the median.
     */
    exclusions: WorkExclusion[];
    /**
     * The tasks that were launched for it.
     */
    tasks: WorkTask[];
}

/**
 * A position together with its geometry.
 */
export interface Preview extends Position, Geometry {}

/**
 * A project or a session, with its priced cost in both periods.
 */
export interface ComparisonMover {
    /**
     * A project's path, which is empty where the calls do not tell, or a session's id.
     */
    key: string;
    /**
     * A project's name, or a session's title or short id.
     */
    label: string;
    /**
     * The name of a session's project.
     */
    project: string | null;
    /**
     * In the earlier period.
     */
    before: number;
    /**
     * In the period that was asked for.
     */
    after: number;
}

/**
 * A report's check, steps and findings.
 */
export interface Inspection {
    /**
     * The report's errors and totals.
     */
    check: Check;
    /**
     * The run's id.
     */
    runId: string | null;
    /**
     * What was tried.
     */
    testee: string | null;
    /**
     * `running`, `aborted` or `complete`.
     */
    status: string | null;
    /**
     * In Unix milliseconds.
     */
    startedAt: number | null;
    /**
     * `PASS`, `PARTIAL` or `FAIL`.
     */
    result: string | null;
    /**
     * The ledger's rows.
     */
    steps: InspectedStep[];
    /**
     * The items under Findings.
     */
    findings: Finding[];
}

/**
 * A row of the ledger.
 */
export interface InspectedStep {
    /**
     * The step's line.
     */
    line: number;
    /**
     * The step's label.
     */
    step: string;
    /**
     * How many times it ran.
     */
    attempts: number | null;
    /**
     * The step's outcome, as written.
     */
    outcome: string | null;
    /**
     * What was changed.
     */
    fix: string | null;
    /**
     * What was noticed.
     */
    finding: string | null;
    /**
     * New context.
     */
    fresh: Estimate;
    /**
     * Reused context.
     */
    cached: Estimate;
    /**
     * The reuse share in percent, recomputed.
     */
    share: number | null;
    /**
     * What the estimates rest on.
     */
    basis: string | null;
    /**
     * The time taken, as written.
     */
    wallClock: string | null;
    /**
     * What the row records.
     */
    kind: StepKind;
}

/**
 * A segment's place in the history.
 */
export interface SegmentSpan {
    /**
     * Its number.
     */
    segment: number;
    /**
     * What started it.
     */
    cause: SegmentCause;
    /**
     * Its floor.
     */
    floor: number;
    /**
     * The index of its first call.
     */
    firstCall: number;
    /**
     * How many calls it has.
     */
    calls: number;
    /**
     * Its largest context.
     */
    peak?: number;
    /**
     * What its calls cost, without those of a fork's parent; null if one has no price.
     */
    cost?: number | null;
    /**
     * The part of that which went on reading the cache.
     */
    rent?: number | null;
}

/**
 * A session call by call.
 */
export interface History {
    /**
     * Who wrote the transcript.
     */
    agent?: Agent | null;
    /**
     * The main-thread calls that had a prompt, in file order.
     */
    calls: CallPoint[];
    /**
     * The segments that have a call.
     */
    segments: SegmentSpan[];
    /**
     * Where the session's own money went, over all its segments and with its children. Null without a history.
     */
    account?: Account | null;
    /**
     * What the session's files visibly lack, so that its money may be too low.
     */
    gaps?: Gaps;
}

/**
 * A session now. The geometry is null while `reliable` is false.
 */
export interface Status {
    /**
     * Who wrote the transcript.
     */
    agent: Agent | null;
    /**
     * The agent's id for the session.
     */
    sessionId: string | null;
    /**
     * The repository, or else the folder, that the session started in. All its worktrees have this one name.
     */
    project: string | null;
    /**
     * The root of the checkout that it started in.
     */
    worktree?: string | null;
    /**
     * The git branch that it is on.
     */
    branch?: string | null;
    /**
     * `main`, unless another session started this one.
     */
    thread?: ThreadKind;
    /**
     * The id of the session that started it.
     */
    parent?: string | null;
    /**
     * The id of the session that it is a fork of.
     */
    forkedFrom?: string | null;
    /**
     * The calls that a fork took over from that session. `main` and `subagents` hold them, and `cost` does not.
     */
    inherited?: Inherited | null;
    /**
     * The latest main-thread call's model.
     */
    model: string | null;
    /**
     * When that call was made.
     */
    lastCallAt: number | null;
    /**
     * Whether the present segment has a call to measure.
     */
    reliable: boolean;
    /**
     * Why the lamp is white.
     */
    reason: Reason | null;
    /**
     * The lamp.
     */
    lamp: Lamp;
    /**
     * What to do.
     */
    advice: Advice;
    /**
     * What the handoff that this session loaded has come to.
     */
    receipt: Receipt | null;
    /**
     * The present segment, counted from 0.
     */
    segment: number;
    /**
     * The whole prompt of the latest main-thread call.
     */
    L: number | null;
    /**
     * The floor and every file and skill held.
     */
    B: number | null;
    /**
     * The floor and the included files: what a restart would write again.
     */
    B_default: number | null;
    /**
     * The segment's first prompt.
     */
    floor: number | null;
    /**
     * `L − B`.
     */
    residual: number | null;
    /**
     * Mean growth per call, in tokens.
     */
    g: number | null;
    /**
     * The calls that `g` is the mean of.
     */
    n: number | null;
    /**
     * Write price over read price.
     */
    cRatio: number | null;
    /**
     * The model's prices are unknown, so `cRatio` is a guess.
     */
    cRatioAssumed: boolean;
    /**
     * The latest call's prices.
     */
    rates: Rates | null;
    /**
     * The lifetime of the latest cache write.
     */
    cacheLifetime: Lifetime | null;
    /**
     * How long the cache lasts without a read, which some providers fix whatever was written.
     */
    cacheSeconds?: number | null;
    /**
     * The model that the client asked for in the latest call, where it records that.
     */
    requestedModel?: string | null;
    /**
     * That call's reasoning effort, where another would void the cache.
     */
    effort?: string | null;
    /**
     * The model or the effort has been changed since, so the next call finds nothing cached.
     */
    cacheVoided?: boolean;
    /**
     * What the next call pays to read the context from cache.
     */
    rentPerCall: number | null;
    /**
     * The context in baselines.
     */
    x: number | null;
    /**
     * The growth, in baselines, after which a restart is cheapest.
     */
    dhat: number | null;
    /**
     * The cheapest context to restart at, in baselines.
     */
    xSweet: number | null;
    /**
     * The position: 0 at the baseline, 1 at the sweet spot.
     */
    u: number | null;
    /**
     * The positional penalty.
     */
    pp: number | null;
    /**
     * The share of the bill that timing can move.
     */
    mf: number | null;
    /**
     * The bill premium over restarting at the sweet spot.
     */
    bp: number | null;
    /**
     * Avoidable rent per call, in restarts.
     */
    rentRate: number | null;
    /**
     * The context, in baselines, at which one call's rent equals a restart.
     */
    wallP: number | null;
    /**
     * Avoidable rent in this cycle, from 0 up to one restart.
     */
    billProgress: number;
    /**
     * Restarts' worth of avoidable rent paid in this segment.
     */
    billCycles: number;
    /**
     * The way to the next reminder; null before the gate.
     */
    depth: Depth | null;
    /**
     * The alert on show until the user's next prompt.
     */
    alert: Alert | null;
    /**
     * Its own calls that read under half of the previous context from cache.
     */
    cacheMisses: number;
    /**
     * Lines that could not be read.
     */
    skippedLines: number;
    /**
     * Its files that end in the middle of a line.
     */
    cutFiles?: number;
    /**
     * Subagents that it ran, some or all of whose calls were not found.
     */
    unknownChildren?: number;
    /**
     * Calls whose usage the client did not record or has deleted.
     */
    unknownCalls?: number;
    /**
     * The cost of the session's own calls, on the main thread and off it. Null when any has no known price.
     */
    cost: number | null;
    /**
     * The cost of those that have a price.
     */
    pricedCost?: number;
    /**
     * The calls that have no price.
     */
    unpricedCalls?: number;
    /**
     * The client's own total, where it records one. It may hold calls that leave no row.
     */
    clientCost?: number | null;
    /**
     * The main thread's spend.
     */
    main: MainSpend;
    /**
     * The spend of all other calls: those of subagents, and the side calls.
     */
    subagents: Spend;
    /**
     * The part of `subagents` that is the main thread's own compactions, cache pings and asides; null if none is.
     */
    sideCalls?: SideSpend | null;
    /**
     * The part of `subagents` that each child has spent.
     */
    children?: ChildSpend[];
    /**
     * The latest reading of each quota window, where the transcript has them.
     */
    quota?: QuotaReading[];
    /**
     * The US dollars of a `(budget: $5)` in the first prompt.
     */
    budget?: number | null;
    /**
     * That prompt has a budget which is no sum in US dollars.
     */
    isBudgetUnreadable?: boolean;
}

/**
 * A session's calls that agree in their project, branch, pull request and person.
 */
export interface SessionPart {
    /**
     * The name of their project's folder.
     */
    project: string | null;
    /**
     * Their git branch.
     */
    branch: string | null;
    /**
     * Their pull request, as `owner/name#42`.
     */
    pr: string | null;
    /**
     * Whose they are, in a team's exports.
     */
    person: string | null;
    /**
     * The latest of them.
     */
    lastAt: number | null;
    /**
     * How many they are.
     */
    calls: number;
    /**
     * The cost of those that have a price.
     */
    pricedCost: number;
    /**
     * How many have none.
     */
    unpricedCalls: number;
}

/**
 * A session's money budget.
 */
export interface SessionBudget {
    /**
     * How the session stands against it, or why it could not be read.
     */
    words: string;
    /**
     * What has been spent over the budget: 1 is all of it. Null for a budget that could not be read.
     */
    share: number | null;
    /**
     * More than the budget has been spent.
     */
    isPassed: boolean;
}

/**
 * A session's name, origin, cost and next steps, in words.
 */
export interface SessionWords {
    /**
     * Its short id and its title. Empty if it has neither.
     */
    name: string;
    /**
     * Whose child or fork it is, and what that means for its cost.
     */
    origin: string | null;
    /**
     * Its cost and what to know about that, such as the client's own total. Each item is a sentence or two.
     */
    cost: string[];
    /**
     * Why its cost may be too low.
     */
    gaps?: string | null;
    /**
     * Which prices its money is in: `list prices` or `your prices`.
     */
    prices: string;
    /**
     * How to restart it.
     */
    steps: RestartSteps;
    /**
     * What to show in place of the advice, while the autopilot steers, a handoff is under way or the session is not running.
     */
    standing: Signal | null;
    /**
     * A handoff is under way, so `standing` is about that.
     */
    isHandingOff?: boolean;
    /**
     * Why the autopilot, though it is on, does not look after the session.
     */
    autopilotFault: string | null;
    /**
     * Whether it is running, idle or over, where that has been looked into.
     */
    activity?: ActivityWords;
    /**
     * Whether the autopilot looks after it; null where that is not known, or it cannot.
     */
    autopilot?: SessionSteering | null;
    /**
     * How it stands against the budget in its first prompt, if that has one.
     */
    budget?: SessionBudget | null;
}

/**
 * A share of the money. Its own parts, if it has any, add up to it.
 */
export interface Part {
    /**
     * What tells it from its siblings: a fixed word, or the name of a file, command or tool.
     */
    name: string;
    /**
     * Its name for people to read.
     */
    label: string;
    /**
     * Set if it is one named file, command, tool or piece of the floor.
     */
    kind: ItemKind | null;
    /**
     * What it is or what to do about it, in a few words; empty if the label says all.
     */
    note: string;
    /**
     * Its dollars.
     */
    cost: number;
    /**
     * Its share of the whole account, from 0 to 1.
     */
    share: number;
    /**
     * How many results, segments, misses or calls it is made of; null where nothing is counted.
     */
    count: number | null;
    /**
     * The mean size of one of those, which is an estimate.
     */
    tokens: number | null;
    /**
     * The dearest first, and an unnamed rest last.
     */
    parts: Part[];
}

/**
 * A step that has resolved.
 */
export interface ResolvedStep {
    /**
     * The step's label.
     */
    name?: string;
    /**
     * `PASS`, `FIXED`, `UNRESOLVED` or `N/A`, in any case. `FAIL` means `UNRESOLVED`.
     */
    outcome?: string;
    /**
     * How often it ran; 2 when fixed, else 1.
     */
    attempts?: number | null;
    /**
     * The fix applied.
     */
    fix?: string | null;
    /**
     * What was noticed.
     */
    finding?: string | null;
    /**
     * What the estimate rests on.
     */
    basis?: string | null;
    /**
     * The paths that it changed.
     */
    changed?: string[];
    /**
     * The step's material. With none, its tokens are unknown.
     */
    sizes?: Sizes;
    /**
     * The time it took.
     */
    elapsedMs?: number | null;
    /**
     * The row is a chained leg's own.
     */
    chained?: boolean;
    /**
     * The row is written after the fact.
     */
    batch?: boolean;
    /**
     * The row replaces the one with its label.
     */
    update?: boolean;
}

/**
 * A step's material, in characters. Each piece is estimated by itself.
 */
export interface Sizes {
    /**
     * What the step newly read or wrote.
     */
    fresh?: number[];
    /**
     * What the step reused.
     */
    cached?: number[];
    /**
     * The step's tool calls that gave output.
     */
    toolCalls?: number;
}

/**
 * A subscription's fee, to set beside the list prices.
 */
export interface PlanFee {
    /**
     * US dollars a month.
     */
    monthlyFee: number;
    /**
     * The period's days. An open end stops at the first or the last call.
     */
    days: number;
    /**
     * The fee for those days.
     */
    fee: number;
}

/**
 * A thing that can be done with a context.
 */
export type Action = "carry" | "compact" | "handoff";

/**
 * All that is known to be left out of a total. Every count is 0 when the total is whole.
 */
export interface Missing {
    /**
     * Files and folders that could not be read.
     */
    unreadableFiles: number;
    /**
     * How many of the period's sessions have files that lack something.
     */
    incompleteSessions: number;
    /**
     * The ids of the first twenty of them.
     */
    incompleteSessionIds: string[];
    /**
     * What they lack, together.
     */
    gaps: Gaps;
    /**
     * Calls with no time, which are in no period that has a first day.
     */
    undated: CallsLeftOut;
    /**
     * Calls dated after today, which are in no period that ends today.
     */
    postdated: CallsLeftOut;
    /**
     * What damage to the history took.
     */
    lost: LostCalls[];
    /**
     * What saved outputs could not tell; absent where none was given.
     */
    outputs?: SavedOutputs;
    /**
     * Set when the calls come from a team's exports.
     */
    exports?: ExportsRead;
}

/**
 * All three reports on one session.
 */
export interface Report {
    /**
     * The present reading and the totals.
     */
    status: Status;
    /**
     * The reading after each call.
     */
    history: History;
    /**
     * What the context holds.
     */
    buckets: Buckets;
    /**
     * What the autopilot came to in the session; left out if it has not acted, or its records are not at hand.
     */
    receipts?: SessionReceipts;
}

/**
 * An agent whose earlier calls, if it made any, are not known.
 */
export interface LateStart {
    /**
     * Null for an agent that this release does not know.
     */
    agent: Agent | null;
    /**
     * The day of its first known call.
     */
    since: string;
}

/**
 * An alert, and the call that raised it.
 */
export interface Alert {
    /**
     * Which alert.
     */
    kind: AlertKind;
    /**
     * The call's index in the history.
     */
    call: number;
}

/**
 * An audit's sentences.
 */
export interface AuditWords {
    /**
     * What the period cost.
     */
    headline: string;
    /**
     * What the changes would have saved, or why there is none.
     */
    verdict: string;
    /**
     * What to know about the prices, a sentence or two in each.
     */
    notes: string[];
}

/**
 * An estimate of tokens, or null when nothing could be observed, which is not zero.
 */
export type Estimate = number | null;

/**
 * An item of the Findings section.
 */
export interface Finding {
    /**
     * The item's first line.
     */
    line: number;
    /**
     * The item's text, with any further lines joined on.
     */
    text: string;
}

/**
 * An update, in the order in which it is read. Its texts are the caller's own.
 */
export interface Update {
    /**
     * The outcome. Its status is `in_progress`, `needs_answer` or the readiness.
     */
    result: UpdatePart;
    /**
     * What changed since the last update.
     */
    changes: UpdatePart[];
    /**
     * The next safe step. Its status is `work`, `ask`, `close` or `done`; its text is empty if none was given.
     */
    next: UpdatePart;
}

/**
 * Calls summed by some keys. The rows add up to the total.
 */
export interface UsageReport {
    /**
     * The keys.
     */
    by: UsageKey[];
    /**
     * The first day that was asked for; none for no limit.
     */
    since: string | null;
    /**
     * The last day that was asked for; none for no limit.
     */
    until: string | null;
    /**
     * By each key in turn: times rise, and otherwise the dearest is first.
     */
    rows: (UsageSum & { [key in UsageKey | 'threadId' | 'title']?: string | null })[];
    /**
     * All rows together.
     */
    total: UsageSum;
    /**
     * The models of the calls that have no price.
     */
    unpricedModels: string[];
    /**
     * What every cost was multiplied by.
     */
    priceMultiplier: number;
    /**
     * Whether any call counts at a price from the settings.
     */
    hasOwnPrices: boolean;
    /**
     * The price table's date, and any sign that it is wrong.
     */
    priceCheck: PriceCheck;
    /**
     * The plan's fee, if the settings give one and there are calls.
     */
    plan: PlanFee | null;
    /**
     * What the total leaves out.
     */
    missing: Missing;
}

/**
 * Calls that have no price.
 */
export interface Unpriced {
    /**
     * How many there are.
     */
    calls: number;
    /**
     * Their tokens.
     */
    tokens: Tokens;
    /**
     * Their models.
     */
    models: string[];
}

/**
 * Calls that neither the history's copy nor a transcript could give back. Times are Unix milliseconds.
 */
export interface LostCalls {
    /**
     * Their session's id, if that is known.
     */
    session: string | null;
    /**
     * How many they were, if that is known.
     */
    calls: number | null;
    /**
     * None of them is earlier.
     */
    firstAt: number | null;
    /**
     * None of them is later.
     */
    lastAt: number;
}

/**
 * Cards that were left out. One card can count under several.
 */
export interface WorkExcluded {
    /**
     * With no rating.
     */
    unrated: number;
    /**
     * With rows missing.
     */
    incomplete: number;
    /**
     * With no turns that can be seen.
     */
    unmeasured: number;
}

/**
 * Changes to try on a reading.
 */
export interface Selection {
    /**
     * Whether a restart would read each file again, by its `path`. Files left out stay as they are.
     */
    files?: Record<string, boolean>;
    /**
     * Another write price over read price.
     */
    cRatio?: number | null;
}

/**
 * Context that no file holds.
 */
export interface ResidualBucket {
    /**
     * A tool's name, `conversation` or `earlier copies of files`.
     */
    name: string;
    /**
     * The tokens that it holds.
     */
    tokens: number;
    /**
     * The tool's results.
     */
    uses: number;
    /**
     * The rent paid on it so far.
     */
    rent: number | null;
}

/**
 * Counts of what could not be read. All are 0 for a session whose cost is whole.
 */
export interface Gaps {
    /**
     * Lines that are damaged, too long, or look like a call in a form that is not known.
     */
    skippedLines: number;
    /**
     * The session's files that end in the middle of a line.
     */
    cutFiles: number;
    /**
     * Subagents that it ran, some or all of whose calls are in no file that was found.
     */
    unknownChildren: number;
    /**
     * Calls that were made, and whose usage the client did not record or has deleted. There may be more.
     */
    unknownCalls: number;
}

/**
 * Event files, and the live records beside them.
 */
export interface WorkStore {
    /**
     * A file's task ids come from its rows.
     */
    files: WorkFile[];
    /**
     * When left out, nobody knows which workers run, and no open turn is counted up to now.
     */
    live?: WorkLive[];
}

/**
 * Every policy's result over a set of sessions.
 */
export interface Backtest {
    /**
     * The segments replayed.
     */
    segments: number;
    /**
     * Their calls.
     */
    calls: number;
    /**
     * The segments left out because a call has no known price.
     */
    unpricedSegments: number;
    /**
     * How often the verdict turned to a restart in the sessions as they really went.
     */
    advised: number;
    /**
     * How often it then turned back within the segment.
     */
    withdrawn: number;
    /**
     * The results: first of those that act between turns, then of those that may restart before any call.
     */
    policies: PolicyResult[];
    /**
     * Each session, in the order given.
     */
    sessions: SessionResult[];
}

/**
 * Everything that a reading depends on besides the transcript.
 */
export interface Settings {
    /**
     * The format's version; 1 when left out.
     */
    version?: 1;
    /**
     * How a segment's floor is taken from its first call.
     */
    floor?: FloorRule;
    /**
     * A fixed write price over read price, in place of the model's own.
     */
    cRatio?: number | null;
    /**
     * Above 1, a restart must pay back that many times sooner, so fewer are advised.
     */
    reluctance?: number;
    /**
     * The hook holds back one prompt that would pay more US dollars than this for a cold cache.
     */
    guard?: number | null;
    /**
     * Prices by model id. They win over the built-in table.
     */
    models?: Record<string, ModelPrice>;
    /**
     * Other names for priced models.
     */
    aliases?: Record<string, string>;
    /**
     * More folders of agents, or whole homes, whose sessions count too.
     */
    agentFolders?: string[];
    /**
     * How the statusline looks.
     */
    statusline?: StatuslineSettings;
    /**
     * Where step ledgers are kept.
     */
    ledger?: LedgerSettings;
    /**
     * What usage reports take into account.
     */
    usage?: UsageSettings;
    /**
     * The sums for a day, a week and a month that the user wants to hear about.
     */
    budget?: Budgets;
}

/**
 * Five rated merges of one lane.
 */
export interface WorkDigest {
    /**
     * The lane.
     */
    lane: string;
    /**
     * The card that merged first.
     */
    first: string;
    /**
     * The card that merged last.
     */
    last: string;
    /**
     * The end of the digest before, or else these cards' first row, in Unix milliseconds.
     */
    from: number;
    /**
     * The fifth merge.
     */
    to: number;
    /**
     * Points per active hour, over its complete and measured cards.
     */
    pace: number | null;
    /**
     * The part of the window in which the lane had a busy worker.
     */
    activeShare: number | null;
    /**
     * Over all five.
     */
    meanRating: number;
    /**
     * The points of all five over the window.
     */
    pointsPerWallHour: number | null;
    /**
     * Of the five, and of the unrated cards that merged meanwhile.
     */
    excluded: WorkExcluded;
}

/**
 * How a segment's floor is taken from its first call.
 */
export type FloorRule = "sum" | "largest";

/**
 * How a session stands, for a badge or a list.
 */
export interface ActivityWords {
    /**
     * For a program.
     */
    state: "running" | "idle" | "ended";
    /**
     * For a person: `Live`, `Idle` or `Ended`.
     */
    label: string;
}

/**
 * How closing went.
 */
export interface Ending {
    /**
     * The readiness, which stands whether or not the closure was confirmed.
     */
    readiness: Readiness;
    /**
     * `closed` once the record was read back, or else `closure_unconfirmed`.
     */
    closure: string;
    /**
     * The idempotency key: closing the same evidence always gives the same one.
     */
    key: string;
    /**
     * How often storing was tried: 0 for a task that was closed already, and 2 at most.
     */
    attempts: number;
    /**
     * Why it is unconfirmed.
     */
    limitation: string | null;
}

/**
 * How far a card has come.
 */
export type WorkStage = "working" | "idle" | "ready" | "merged";

/**
 * How far a report's prices can be trusted.
 */
export interface PriceCheck {
    /**
     * The day of the table's newest prices.
     */
    date: string;
    /**
     * The table is one that the user loaded.
     */
    isLoaded: boolean;
    /**
     * The user's table cannot be read, so the built-in one applies.
     */
    isFileDamaged: boolean;
    /**
     * Some call was made more than 60 days after that day.
     */
    isOld: boolean;
    /**
     * The largest difference first.
     */
    disagreements: PriceDisagreement[];
}

/**
 * How far a session is from its cheapest length.
 */
export type Lamp = "white" | "green" | "amber" | "red";

/**
 * How long a cache write lasts without a read.
 */
export type Lifetime = "5m" | "1h";

/**
 * How much the line says.
 */
export type Style = "line" | "plain" | "lamp";

/**
 * How near a limit is.
 */
export type Pressure = "low" | "near" | "over";

/**
 * How the segment has gone so far.
 */
export interface Habits {
    /**
     * Main-thread calls.
     */
    calls: number;
    /**
     * Those that followed a prompt.
     */
    prompts: number;
    /**
     * Those that missed the cache.
     */
    misses: number;
}

/**
 * How the statusline looks.
 */
export interface StatuslineSettings {
    /**
     * The style.
     */
    style?: Style;
    /**
     * Draw with ASCII only.
     */
    ascii?: boolean;
}

/**
 * How urgently a call was served, which changes its price.
 */
export type Tier = "standard" | "fast" | "flex" | "batch" | "ultrafast" | "unknown";

/**
 * Many sessions on one page.
 */
export interface Overview {
    /**
     * When it was made.
     */
    madeAt: number;
    /**
     * The totals, where the money went, and what to change.
     */
    audit: Audit;
    /**
     * What one bar spans: a day, a week or a month.
     */
    step: UsageKey;
    /**
     * The spend over time, the earliest first. A call with no time is in no bar.
     */
    bars: OverviewBar[];
    /**
     * The same spend by calendar month, the earliest first. A month with no call is left out.
     */
    months: OverviewMonth[];
    /**
     * The same spend split by project, model, agent, branch and pull request, and by person where calls name one.
     */
    stacks: SpendStack[];
    /**
     * The cost of each of the comparison's causes in whole cents, so that they add up to the change as it is shown.
     */
    roundedCauses: number[];
    /**
     * The dearest first.
     */
    sessions: OverviewSession[];
    /**
     * The subscription's windows as they stand now, whatever the period.
     */
    quota: QuotaLine[];
    /**
     * What the autopilot did in the period; null if it did nothing, or the host cannot know.
     */
    autopilot: AutopilotAccount | null;
    /**
     * The autopilot in each agent now. It is empty where the host cannot know, and in a shared report.
     */
    autopilotStates: AutopilotState[];
    /**
     * The settings' budgets as they stand now, whatever the period.
     */
    budgets: BudgetLine[];
    /**
     * Which prices are in force, and of what date; null for a team's exports, which bring their own costs.
     */
    priceOrigin: string | null;
    /**
     * Those of the audit's notes that say why the prices may be wrong.
     */
    priceDoubts: string[];
}

/**
 * Meter cycles in deep water.
 */
export interface Depth {
    /**
     * Cycles since the last alert.
     */
    n: number;
    /**
     * Cycles from one alert to the next.
     */
    N: number;
}

/**
 * One `.events` file.
 */
export interface WorkFile {
    lane: string;
    text: string;
}

/**
 * One action against carrying on.
 */
export interface PricedOption {
    /**
     * The action.
     */
    action: Action;
    /**
     * The context that it leaves, once the work is under way again.
     */
    context: number;
    /**
     * The tokens that each later call reads less.
     */
    shed: number;
    /**
     * What it costs once.
     */
    oneOffCost: number | null;
    /**
     * What it costs once the cache is cold, with the context that the next call then writes again.
     */
    costWhenCold: number | null;
    /**
     * What each later call saves.
     */
    savingPerCall: number | null;
    /**
     * The calls until it has paid for itself; null when it never does.
     */
    paybackCalls: number | null;
}

/**
 * One call and the reading after it.
 */
export interface CallPoint {
    /**
     * A hash that is the same in every file holding this call.
     */
    id: number | null;
    /**
     * The call's segment.
     */
    segment: number;
    /**
     * When it was made.
     */
    at: number | null;
    /**
     * The time since the previous call.
     */
    idleSeconds: number | null;
    /**
     * A person typed something since the previous call.
     */
    afterPrompt: boolean;
    /**
     * A commit was made, or a to-do finished, since the previous call.
     */
    afterMilestone: boolean;
    /**
     * A fork's parent made it, so it costs the fork nothing.
     */
    isInherited?: boolean;
    /**
     * The tokens of the project's files that its segment has read, which a handoff would read again.
     */
    filesRead?: number;
    /**
     * Set on the first call after a handoff was loaded: the context of the session that handed off.
     */
    handoffFrom: number | null;
    /**
     * The tokens that it gained from reading files that the previous segment held.
     */
    rereadTokens: number;
    /**
     * The previous call did nothing but read those.
     */
    onlyReread: boolean;
    /**
     * Its model.
     */
    model: string;
    /**
     * Its tokens.
     */
    tokens: Tokens;
    /**
     * Its prices.
     */
    rates: Rates | null;
    /**
     * The lifetime of the latest cache write.
     */
    cacheLifetime: Lifetime | null;
    /**
     * Its cost.
     */
    cost: number | null;
    /**
     * What the session has paid up to and with it. A fork pays nothing for its parent's calls.
     */
    totalCost: number | null;
    /**
     * Its whole prompt.
     */
    L: number;
    /**
     * The floor and every file and skill held.
     */
    B: number;
    /**
     * The floor and the included files.
     */
    B_default: number;
    /**
     * Mean growth per call, in tokens.
     */
    g: number;
    /**
     * Write price over read price.
     */
    cRatio: number;
    /**
     * The position: 1 at the sweet spot.
     */
    u: number;
    /**
     * The bill premium.
     */
    bp: number | null;
    /**
     * The lamp.
     */
    lamp: Lamp;
    /**
     * What to do.
     */
    verdict: Verdict;
    /**
     * The colour that goes with the verdict.
     */
    signal: Lamp;
    /**
     * The meter within its cycle.
     */
    billProgress: number;
    /**
     * The meter's whole cycles.
     */
    billCycles: number;
    /**
     * The way to the next reminder.
     */
    depth: Depth | null;
    /**
     * The alert that this call raised.
     */
    alert: AlertKind | null;
    /**
     * Set when the call missed the cache.
     */
    miss: CacheMiss | null;
}

/**
 * One cause of the difference.
 */
export interface ComparisonCause {
    /**
     * Which cause it is.
     */
    name: CauseKind;
    /**
     * What it added; negative for what it took off.
     */
    cost: number;
    /**
     * Its name for people, which tells the direction.
     */
    label: string;
    /**
     * The figures behind it, in a few words; may be empty.
     */
    note: string;
}

/**
 * One change, and what it would have saved.
 */
export interface Finding {
    /**
     * Its name for `audit apply`.
     */
    id: string;
    /**
     * The change, in one short line.
     */
    title: string;
    /**
     * What it would have saved on top of the changes that are in force, as a simulation.
     */
    saving: number;
    /**
     * What in the user's calls speaks for it.
     */
    evidence: string;
    /**
     * The exact setting or command.
     */
    action: string;
    /**
     * What it costs besides money.
     */
    givesUp: string;
    /**
     * A bare `audit apply` makes it: it is a setting, turns nothing off, and adds to what the better changes save.
     */
    canApply: boolean;
    /**
     * It turns something off, so only `audit apply ID` makes it, and the audit's total leaves it out.
     */
    isOptIn: boolean;
}

/**
 * One child's totals.
 */
export interface ChildSpend {
    /**
     * Its session id, or else the name of its file.
     */
    id: string;
    /**
     * What it was for.
     */
    kind: ThreadKind;
    /**
     * API responses.
     */
    calls: number;
    /**
     * Null when any call has no known price.
     */
    cost: number | null;
    /**
     * The cost of the calls that have a price.
     */
    pricedCost: number;
}

/**
 * One file or skill.
 */
export interface FileBucket {
    /**
     * The canonical path, or `skill:` and a name.
     */
    path: string;
    /**
     * The path within the project, or the whole path for a file outside it.
     */
    name: string;
    /**
     * It is a skill.
     */
    isSkill: boolean;
    /**
     * The tokens that it holds.
     */
    tokens: number;
    /**
     * It counts in `B_default`.
     */
    included: boolean;
    /**
     * Why it does or does not.
     */
    reason: Inclusion;
    /**
     * Reads, searches, writes and edits.
     */
    uses: number;
    /**
     * Reads of lines that were already held.
     */
    rereads: number;
    /**
     * Writes and edits.
     */
    edits: number;
    /**
     * Orders files by their latest use: larger is later.
     */
    lastUse: number;
    /**
     * The rent paid on it so far.
     */
    rent: number | null;
}

/**
 * One generated transcript.
 */
export interface Generated {
    /**
     * A name for its file.
     */
    name: string;
    /**
     * The transcript's JSON lines.
     */
    text: string;
}

/**
 * One line of an update.
 */
export interface UpdatePart {
    /**
     * `result`, `next`, or the kind of evidence.
     */
    kind: string;
    /**
     * The part's status.
     */
    status: string;
    /**
     * The caller's wording.
     */
    text: string;
    /**
     * What the part means for the user.
     */
    impact: string;
    /**
     * The entry's name; empty unless detail was asked for.
     */
    name: string;
}

/**
 * One model's totals.
 */
export interface ModelSpend {
    /**
     * The id as the transcript writes it.
     */
    model: string;
    /**
     * API responses.
     */
    calls: number;
    /**
     * Null when the model has no known price.
     */
    cost: number | null;
    /**
     * Tokens.
     */
    tokens: Tokens;
    /**
     * Its prices before any surcharge, such as that for a long context.
     */
    price?: Rates | null;
    /**
     * The prices are the user's own, not the list's.
     */
    isOwnPrice?: boolean;
}

/**
 * One of the autopilot's restarts.
 */
export interface AutopilotReceipt {
    /**
     * The lever that made it.
     */
    lever: Lever;
    /**
     * When it was made.
     */
    at: number | null;
    /**
     * Its session's id.
     */
    session: string;
    /**
     * The context before it.
     */
    before: number;
    /**
     * The context after it.
     */
    after: number;
    /**
     * What it has saved over what it cost; null with an unknown price.
     */
    net: number | null;
}

/**
 * One of the autopilot's ways to save.
 */
export interface LeverInUse {
    /**
     * Its name, as on its receipts.
     */
    name: string;
    /**
     * What it does.
     */
    words: string;
}

/**
 * One of the autopilot's ways to save.
 */
export type Lever = "floor" | "pings" | "logs" | "summaries" | "size";

/**
 * One of the settings' budgets.
 */
export interface BudgetLine {
    /**
     * Its period, as `OverviewQuery.period` takes it: `today`, `this week` or `this month`.
     */
    period: string;
    /**
     * What has been spent of how much, in a few words.
     */
    headline: string;
    /**
     * The same in the sentence that `carrycost quota` prints.
     */
    standing: string;
    /**
     * The sum that was set.
     */
    budget: number;
    /**
     * The cost so far of the calls that have a price.
     */
    pricedCost: number;
    /**
     * Whether it is nearly or wholly used up.
     */
    pressure: Pressure;
}

/**
 * One of the two periods of a comparison.
 */
export interface ComparedPeriod {
    /**
     * The first day.
     */
    since: string;
    /**
     * The last day that counts, wholly or in part.
     */
    until: string;
    /**
     * All its calls.
     */
    calls: number;
    /**
     * The calls that have no price, and are in no cause.
     */
    unpricedCalls: number;
    /**
     * Its files or the history are known to lack something, so its cost is a lower bound.
     */
    isIncomplete: boolean;
}

/**
 * One piece of evidence. A field that is empty is left out.
 */
export interface Entry {
    /**
     * What the entry records, such as `delegation`, `report` or `check`.
     */
    kind?: string;
    /**
     * What the entry is about. A later entry of the same kind and name supersedes it.
     */
    name?: string;
    /**
     * One of its kind's statuses.
     */
    status?: string;
    /**
     * The fact, in the user's language.
     */
    text?: string;
    /**
     * What the entry means for the user.
     */
    impact?: string;
    /**
     * The next safe step, as the user should read it.
     */
    next?: string;
    /**
     * The delegation whose report backs it.
     */
    source?: string;
    /**
     * What a question would change: `requirements`, `scope`, `acceptance` or `authority`.
     */
    about?: string;
    /**
     * What a delegation's worker must read and report.
     */
    contract?: string;
    /**
     * The delegations that this one needs, and `plan` for an accepted plan, separated by commas.
     */
    after?: string;
    /**
     * The host's id for a delegation's worker.
     */
    worker?: string;
    /**
     * The worker's profile, for audit only.
     */
    profile?: string;
    /**
     * The worker's model, for audit only.
     */
    model?: string;
    /**
     * The worker's reasoning effort, for audit only.
     */
    effort?: string;
    /**
     * The task's scope when it was opened.
     */
    scope?: string;
    /**
     * The project's canonical root.
     */
    root?: string;
    /**
     * The id that a server issued for the task.
     */
    anchor?: string;
    /**
     * When the entry was recorded, in RFC 3339.
     */
    at?: string;
}

/**
 * One point of a curve.
 */
export interface CurvePoint {
    /**
     * The context, in tokens.
     */
    L: number;
    /**
     * The bill premium of restarting there.
     */
    bp: number;
}

/**
 * One policy's result.
 */
export interface PolicyResult {
    /**
     * `never`, `100k`, `150k`, `200k`, `amber`, `red`, `advice`, `hindsight`, `window`, `autopilot`, `lossless` or `limit`.
     */
    name: string;
    /**
     * For `window`, the context that it restarts at; null for the others, and when no size saves anything.
     */
    size: number | null;
    /**
     * In US dollars at list price.
     */
    cost: number;
    /**
     * The dollars saved of what `never` costs.
     */
    saved: number;
    /**
     * The same as a fraction; null with nothing replayed.
     */
    saving: number | null;
    /**
     * That saving over hindsight's; null when hindsight saves nothing.
     */
    share: number | null;
    /**
     * That saving over the limit's; null when the limit saves nothing.
     */
    shareOfLimit: number | null;
    /**
     * The restarts made.
     */
    restarts: number;
    /**
     * How many of them were logs.
     */
    logs: number;
    /**
     * How many were summaries.
     */
    summaries: number;
    /**
     * The requests that only kept the cache warm.
     */
    pings: number;
    /**
     * The largest rise in one segment's cost, as a fraction.
     */
    worstSegment: number;
}

/**
 * One quota window at one moment. Times are Unix milliseconds.
 */
export interface QuotaReading {
    /**
     * When the window was read.
     */
    at: number;
    /**
     * The window's length: 300 for five hours.
     */
    windowMinutes: number;
    /**
     * How much of it is used, from 0 to 100.
     */
    usedPercent: number;
    /**
     * When the window starts afresh.
     */
    resetsAt: number | null;
}

/**
 * One quota window in words.
 */
export interface QuotaLine {
    /**
     * Whose window it is, and how full.
     */
    headline: string;
    /**
     * When it resets, and whether it will last.
     */
    outlook: string;
    /**
     * From 0 to 100.
     */
    usedPercent: number;
    /**
     * It has started afresh since it was last read, so nothing is known of it now.
     */
    hasReset: boolean;
    /**
     * Whether it is nearly or wholly used up.
     */
    pressure: Pressure;
    /**
     * The sessions that used it, largest first, and then what no session accounts for. They add up to `usedPercent`.
     */
    users: QuotaUser[];
    /**
     * What a point of it is worth, and how `users` is estimated.
     */
    notes: string[];
}

/**
 * One reason to leave a card out.
 */
export interface WorkExclusion {
    /**
     * What the card lacks.
     */
    kind: WorkExclusionKind;
    /**
     * The cause, as a sentence.
     */
    reason: string;
}

/**
 * One result that stayed in a context.
 */
export interface DearResult {
    /**
     * What it is.
     */
    kind: ItemKind;
    /**
     * Its file, command or tool.
     */
    name: string;
    /**
     * Its name for people to read.
     */
    label: string;
    /**
     * Its size, which is an estimate.
     */
    tokens: number;
    /**
     * Its session's id.
     */
    session: string;
    /**
     * The first call that held it, counted from 1.
     */
    call: number;
    /**
     * When that was.
     */
    at: number | null;
    /**
     * How many calls read it again.
     */
    carriedOver: number;
    /**
     * What they paid for that.
     */
    rent: number;
}

/**
 * One run's totals.
 */
export interface TrendRun {
    /**
     * The report's file name.
     */
    name: string;
    /**
     * The run's id.
     */
    runId: string | null;
    /**
     * What was tried.
     */
    testee: string | null;
    /**
     * In Unix milliseconds.
     */
    startedAt: number | null;
    /**
     * Estimated new tokens.
     */
    fresh: number | null;
    /**
     * Estimated reused tokens.
     */
    cached: number | null;
    /**
     * The estimated reuse share, in percent.
     */
    share: number | null;
    /**
     * The steps that are in none of these figures.
     */
    unknownRows: number;
}

/**
 * One session's part in the result.
 */
export interface SessionResult {
    /**
     * Its transcript, where the caller has named it.
     */
    file: string | null;
    /**
     * Its id, where its transcript is gone.
     */
    id?: string;
    /**
     * What the calls that were replayed in it cost, in US dollars at list price.
     */
    cost: number;
    /**
     * Under the advice.
     */
    advice: Saving;
    /**
     * Under the autopilot.
     */
    autopilot: Saving;
}

/**
 * One session's part of a window, with its children's.
 */
export interface SessionShare {
    /**
     * The agent's id for it.
     */
    sessionId: string;
    /**
     * Its part of the whole window, by estimate.
     */
    usedPercent: number;
    /**
     * The calls that this is for.
     */
    calls: number;
    /**
     * The list cost of those that have a price.
     */
    pricedCost: number;
    /**
     * How many have none.
     */
    unpricedCalls: number;
    /**
     * Its repository or folder, where the caller knows it.
     */
    project: string | null;
    /**
     * The client's title for it, likewise.
     */
    title: string | null;
}

/**
 * One session, as far as the query asks for its calls.
 */
export interface OverviewSession {
    /**
     * The agent's id for it.
     */
    id: string;
    /**
     * Its title, or else its short id.
     */
    name: string;
    /**
     * The name of its project's folder.
     */
    project: string | null;
    /**
     * The git branch of its latest call.
     */
    branch: string | null;
    /**
     * Who wrote it.
     */
    agent: Agent | null;
    /**
     * Its latest call.
     */
    lastAt: number | null;
    /**
     * Its calls, with its children's.
     */
    calls: number;
    /**
     * The cost of those that have a price.
     */
    pricedCost: number;
    /**
     * How many have none.
     */
    unpricedCalls: number;
    /**
     * Whether its files lack some of its calls, so that its cost is a lower bound.
     */
    isIncomplete: boolean;
    /**
     * Its part of the audit's simulated saving, which may be a loss; null where nothing could be simulated.
     */
    saving: number | null;
    /**
     * What the autopilot alone would have saved in it, as in the backtest; null likewise.
     */
    autopilotSaving: number | null;
    /**
     * Its calls by where they were made, the latest first. They add up to its own figures.
     */
    parts: SessionPart[];
}

/**
 * One step, as a button that copies some text.
 */
export interface CopiedStep {
    /**
     * The button's words.
     */
    button: string;
    /**
     * What it copies.
     */
    text: string;
    /**
     * What to do with that.
     */
    usage: string;
}

/**
 * One task of a card.
 */
export interface WorkTask {
    /**
     * The task's name.
     */
    id: string;
    /**
     * The task's turns.
     */
    turns: WorkTurn[];
}

/**
 * One thing to do now.
 */
export interface NextStep {
    /**
     * What to do.
     */
    action: NextAction;
    /**
     * The delegation, check or question; empty for the task as a whole.
     */
    name: string;
    /**
     * The host's id for the worker; empty when none was recorded.
     */
    worker: string;
    /**
     * The longest wait before recording what happened; null for a step with no wait.
     */
    waitSeconds: number | null;
    /**
     * The step in English, for the coordinator and not for the user.
     */
    text: string;
}

/**
 * One turn of a worker, in Unix milliseconds.
 */
export interface WorkTurn {
    /**
     * When the turn began.
     */
    from: number;
    /**
     * When the turn ended. An open turn reaches to now while its worker is live, and otherwise to its last row.
     */
    to: number;
    /**
     * No row has closed it.
     */
    open: boolean;
}

/**
 * One way to group calls.
 */
export type UsageKey = "day" | "week" | "month" | "project" | "branch" | "model" | "agent" | "session" | "thread" | "card" | "pr" | "person";

/**
 * One window of one agent's plan, since its latest reset. Times are Unix milliseconds.
 */
export interface QuotaWindow {
    /**
     * Whose plan it belongs to.
     */
    agent: Agent;
    /**
     * What tells its account from the agent's others, such as its folder; null where there is only one.
     */
    account: string | null;
    /**
     * Its length: 300 for five hours.
     */
    windowMinutes: number;
    /**
     * How much of it was used at `readAt`, from 0 to 100.
     */
    usedPercent: number;
    /**
     * When that was read.
     */
    readAt: number;
    /**
     * When it starts afresh.
     */
    resetsAt: number | null;
    /**
     * It has started afresh since, so these figures are those of the period that ended.
     */
    hasReset: boolean;
    /**
     * How it fills; null when it has reset, has only just begun, or has no reset time.
     */
    pace: QuotaPace | null;
    /**
     * The sessions that used it, by estimate, largest first.
     */
    sessions: SessionShare[];
    /**
     * What it rose by while this machine made no call.
     */
    elsewherePercent: number;
    /**
     * What was used already at the first reading. With the sessions and `elsewherePercent` it makes `usedPercent`.
     */
    beforeReadingsPercent: number;
    /**
     * How much of it a dollar at list price takes, by estimate; null until there are enough readings.
     */
    percentPerDollar: number | null;
}

/**
 * Runs in order, and how their reuse share moved.
 */
export interface Trend {
    /**
     * Oldest first. Runs with no start time come before the others, by name.
     */
    runs: TrendRun[];
    /**
     * Percentage points from the first known share to the last; null with fewer than two.
     */
    change: number | null;
    /**
     * The change in words, marked as an estimate.
     */
    label: string;
}

/**
 * Some calls that are known, and are not in the total.
 */
export interface CallsLeftOut {
    /**
     * How many there are.
     */
    calls: number;
    /**
     * The US dollars of those that have a price.
     */
    pricedCost: number;
}

/**
 * The account of a restart that was advised and not made. Every figure is an estimate.
 */
export interface Overstay {
    /**
     * The calls since the segment's verdict first asked for a restart.
     */
    calls: number;
    /**
     * What that restart would have saved by now, less its price, in dollars. Below 0 until it would have paid back.
     */
    loss: number | null;
    /**
     * How often the loss has doubled, starting from the restart's price.
     */
    reminders: number;
}

/**
 * The account of the handoff that a session loaded, against carrying the old context on. An estimate.
 */
export interface Receipt {
    /**
     * The handoff's token.
     */
    loadToken: string;
    /**
     * The context of the session that handed off.
     */
    previousContext: number;
    /**
     * The context with the package loaded, and the kept files that were read again.
     */
    freshContext: number;
    /**
     * The files that the package kept.
     */
    keptFiles: number;
    /**
     * The kept files read again so far.
     */
    rereadFiles: number;
    /**
     * Their tokens.
     */
    rereadTokens: number;
    /**
     * Calls since the load.
     */
    calls: number;
    /**
     * The calls that wrote the note, and writing the fresh context to cache.
     */
    cost: number | null;
    /**
     * The rent not paid since.
     */
    saved: number | null;
    /**
     * The call at which the saving overtook the cost; null while it has not.
     */
    paidBackAfter: number | null;
    /**
     * All of it in words.
     */
    summary: string;
}

/**
 * The autopilot in one agent, as it is now.
 */
export interface AutopilotState {
    /**
     * Which agent it is.
     */
    agent: Agent;
    /**
     * As in `carrycost autopilot status --json`.
     */
    state: "off" | "on" | "idle" | "broken";
    /**
     * Since when and with which levers, or what keeps it from acting.
     */
    words: string;
    /**
     * The levers that are set up.
     */
    levers: Lever[];
}

/**
 * The autopilot's receipts in one session. They are estimates, against the same work without it.
 */
export interface SessionReceipts {
    /**
     * All of them in a sentence.
     */
    summary: string;
    /**
     * One for each lever that has acted.
     */
    levers: ReceiptLine[];
    /**
     * One for each restart, the newest first.
     */
    restarts: ReceiptLine[];
}

/**
 * The bill premium of restarting at each context. The four bounds are contexts, in tokens.
 */
export interface Curve {
    /**
     * In ascending order, from a premium of 100% to past both `red` and the present context.
     */
    points: CurvePoint[];
    /**
     * Where the lamp turns green.
     */
    early: number;
    /**
     * The sweet spot.
     */
    sweet: number;
    /**
     * Where the lamp turns amber.
     */
    amber: number;
    /**
     * Where the lamp turns red.
     */
    red: number;
}

/**
 * The binary that goes with this package.
 */
export interface Binary {
    /**
     * The version that it must have.
     */
    version: string;
    /**
     * Where `carrycost install` has told the agents that it is. It may have moved since.
     */
    installed: string[];
}

/**
 * The calls that a fork's parent made and pays for.
 */
export interface Inherited {
    /**
     * API responses.
     */
    calls: number;
    /**
     * Null when any call has no known price.
     */
    cost: number | null;
    /**
     * Neither the fork's file nor the parent's, which was not found, shows where the fork's own calls begin.
     */
    isUncertain: boolean;
}

/**
 * The coding agent that wrote a transcript.
 */
export type Agent = "claude" | "codex" | "pi" | "opencode" | "gemini" | "copilot";

/**
 * The exports that a team's report was made from.
 */
export interface ExportsRead {
    /**
     * How many files count.
     */
    files: number;
    /**
     * The rows that were left out because another holds the same call, whatever their dates.
     */
    repeatedRows: number;
    /**
     * The files with a call that counts, and that cannot tell pull requests, floors or cache misses.
     */
    version1Files: number;
}

/**
 * The four measurements that the geometry follows from. All are positive.
 */
export interface Position {
    /**
     * The context, in tokens.
     */
    L: number;
    /**
     * What a restart would have to write again, in tokens.
     */
    B_default: number;
    /**
     * Mean growth per call, in tokens.
     */
    g: number;
    /**
     * The price of a cache write over that of a cache read.
     */
    cRatio: number;
}

/**
 * The free parameters of the advice and the autopilot.
 */
export interface Tuning {
    /**
     * Scales the calls within which a restart must pay back to be advised.
     */
    horizon: number;
    /**
     * Scales them for the autopilot's log. It is longer, since the next chance comes only at the next prompt.
     */
    logHorizon?: number;
    /**
     * Scales them for the autopilot's summary. It is shorter, since the user waits for one, and a log may come soon.
     */
    summaryHorizon?: number;
    /**
     * The share of a usual turn that the advice adds to those calls, since a user's next chance comes only at its end.
     */
    turnShare: number;
    /**
     * A restart must shed at least this many tokens.
     */
    leastShed: number;
}

/**
 * The main thread's spend.
 */
export interface MainSpend extends Spend {
    /**
     * The largest L so far.
     */
    peakContext: number;
}

/**
 * The present segment's context, by where it came from.
 */
export interface Buckets {
    /**
     * The project's root.
     */
    project: string | null;
    /**
     * The segment's first prompt; null before its first call.
     */
    floor: number | null;
    /**
     * The rent paid on the floor.
     */
    floorRent: number | null;
    /**
     * The rent paid on the whole context in this segment, at the cache-read price.
     */
    rent: number | null;
    /**
     * Files and skills, largest first.
     */
    files: FileBucket[];
    /**
     * The rest, by tool, largest first. It sums to `L − B`.
     */
    residual: ResidualBucket[];
}

/**
 * The sessions that were given as saved outputs. All but the first two counts are of those in `alone`.
 */
export interface SavedOutputs {
    /**
     * Those whose transcript was found, and counts in the output's place.
     */
    withTranscript: number;
    /**
     * Those of which there is only the output.
     */
    alone: number;
    /**
     * They have sums by model, each of which counts as one call.
     */
    summed: number;
    /**
     * They have no time.
     */
    undated: number;
    /**
     * They name no model.
     */
    withoutModel: number;
    /**
     * They end before all their usage is told, or never tell it.
     */
    cut: number;
    /**
     * They leave out subagents that ran.
     */
    withoutSubagents: number;
    /**
     * They have a sum in which a prompt may have been long enough for a higher price.
     */
    withoutPromptSizes: number;
    /**
     * The US dollars that outputs show beyond their transcripts, which are not in the total.
     */
    unrecordedCost: number;
}

/**
 * The spend of a calendar month, as far as it lies in the period.
 */
export interface OverviewMonth {
    /**
     * Its first day in the period.
     */
    since: string;
    /**
     * Its last day in the period, which may be still to come.
     */
    until: string;
    /**
     * The period leaves out none of its days.
     */
    isWhole: boolean;
    /**
     * Its calls.
     */
    calls: number;
    /**
     * The cost of those that have a price.
     */
    pricedCost: number;
    /**
     * How many have none.
     */
    unpricedCalls: number;
}

/**
 * The spend of some days in a row.
 */
export interface OverviewBar {
    /**
     * The first day.
     */
    since: string;
    /**
     * The last day.
     */
    until: string;
    /**
     * The cost of the calls that have a price.
     */
    pricedCost: number;
    /**
     * How many have none.
     */
    unpricedCalls: number;
}

/**
 * The spend, split one way.
 */
export interface SpendStack {
    /**
     * What it is split by.
     */
    by: UsageKey;
    /**
     * The dearest first.
     */
    shares: SpendShare[];
    /**
     * How many of them have a layer of their own. Any others make one more together.
     */
    named: number;
    /**
     * For each bar, the cost of each layer.
     */
    layers: number[][];
}

/**
 * The sums for all sessions on this machine together.
 */
export interface Budgets {
    /**
     * For each calendar day.
     */
    daily?: number | null;
    /**
     * For each week, from Monday.
     */
    weekly?: number | null;
    /**
     * For each calendar month.
     */
    monthly?: number | null;
}

/**
 * The texts of a task's `.busy-gen` and `.busy-state` files.
 */
export interface WorkLive {
    lane: string;
    id: string;
    gen: string | null;
    state: string | null;
}

/**
 * The two alerts.
 */
export type AlertKind = "gate" | "backstop";

/**
 * The verdict, and the choices behind it. Every figure is an estimate.
 */
export interface Advice {
    /**
     * What to do.
     */
    verdict: Verdict;
    /**
     * The restart to make, while the verdict asks for one.
     */
    restart: Action | null;
    /**
     * The verdict in a few words.
     */
    headline: string;
    /**
     * Why, in a sentence or two.
     */
    reason: string;
    /**
     * The colour, words and notice to show while the cache is warm. `away` has those for a cold one.
     */
    signal: Signal;
    /**
     * What waiting has cost, once this segment has been advised to restart.
     */
    overstay: Overstay | null;
    /**
     * Carry, compact and handoff, in that order; empty with no reading.
     */
    options: PricedOption[];
    /**
     * What a break would cost.
     */
    away: Away | null;
    /**
     * What the verdict rests on besides the reading.
     */
    habits: Habits;
    /**
     * The policy's parameters.
     */
    tuning: Tuning;
    /**
     * What the options' sizes and prices are worked out from.
     */
    basis?: Basis;
}

/**
 * The ways to restart one session.
 */
export interface RestartSteps {
    /**
     * The agent summarises its context.
     */
    compact: CopiedStep;
    /**
     * The agent writes a handoff. The files to keep may follow the text.
     */
    handoff: CopiedStep;
    /**
     * The command drafts a handoff with no model call, for a surface that cannot draft one itself.
     */
    draft: CopiedStep;
    /**
     * What to do with a drafted handoff that was copied as text.
     */
    draftUsage: string;
}

/**
 * The whole ledger at one moment.
 */
export interface WorkBoard {
    /**
     * What a point is expected to take.
     */
    median: WorkMedian;
    /**
     * The cards, those in flight first, then by latest activity.
     */
    cards: WorkCard[];
    /**
     * One for every five rated merges, by lane and oldest first.
     */
    digests: WorkDigest[];
    /**
     * Over all cards.
     */
    excluded: WorkExcluded;
    /**
     * Lines that are no row, or that have no line end yet.
     */
    skippedLines: number;
}

/**
 * Token counts. The five never overlap.
 */
export interface Tokens {
    /**
     * Prompt tokens that did not touch the cache.
     */
    input: number;
    /**
     * Prompt tokens read from the cache.
     */
    cacheRead: number;
    /**
     * Prompt tokens cached for five minutes, or for no stated time.
     */
    cacheWrite5m: number;
    /**
     * Prompt tokens cached for an hour.
     */
    cacheWrite1h: number;
    /**
     * Tokens that the model wrote.
     */
    output: number;
}

/**
 * Totals over calls.
 */
export interface Spend {
    /**
     * API responses.
     */
    calls: number;
    /**
     * Null when any call has no known price.
     */
    cost: number | null;
    /**
     * The cost of the calls that have a price.
     */
    pricedCost: number;
    /**
     * The calls that have none.
     */
    unpricedCalls: number;
    /**
     * The calls that have no list price, and count at the cost that the client recorded.
     */
    clientPricedCalls?: number;
    /**
     * Tokens.
     */
    tokens: Tokens;
    /**
     * The spend of each model.
     */
    models: ModelSpend[];
}

/**
 * Totals over the main thread's compactions, cache pings and asides.
 */
export interface SideSpend {
    /**
     * API responses.
     */
    calls: number;
    /**
     * The cost of the calls that have a price.
     */
    pricedCost: number;
    /**
     * The calls that have none.
     */
    unpricedCalls: number;
    /**
     * Tokens.
     */
    tokens: Tokens;
}

/**
 * US dollars per million tokens.
 */
export interface Rates {
    /**
     * Uncached input.
     */
    input: number;
    /**
     * A cache read.
     */
    cacheRead: number;
    /**
     * A five-minute cache write.
     */
    cacheWrite5m: number;
    /**
     * A one-hour cache write.
     */
    cacheWrite1h: number;
    /**
     * Output.
     */
    output: number;
}

/**
 * What a card lacks.
 */
export type WorkExclusionKind = "unrated" | "incomplete" | "unmeasured";

/**
 * What a lever, or one use of it, has come to.
 */
export interface ReceiptLine {
    /**
     * The lever's name.
     */
    name: string;
    /**
     * What it did.
     */
    words: string;
    /**
     * When, if it is one restart.
     */
    at: number | null;
    /**
     * What it has saved over what it cost; null with an unknown price.
     */
    net: number | null;
}

/**
 * What a line of calls is for. Only a main thread's calls carry the user's context.
 */
export type ThreadKind = "main" | "subagent" | "review" | "compaction" | "cache_warming" | "aside";

/**
 * What a point is expected to take.
 */
export interface WorkMedian {
    /**
     * A budget is this times the card's rating.
     */
    minutesPerPoint: number;
    /**
     * Where the figure comes from.
     */
    source: WorkMedianSource;
    /**
     * The ledger's rated, complete and merged cards. From 13 on, the median is theirs.
     */
    cards: number;
}

/**
 * What a policy would have saved in one session. A loss is negative.
 */
export interface Saving {
    /**
     * In US dollars.
     */
    saved: number;
    /**
     * As a fraction of the session's cost; null with nothing replayed.
     */
    saving: number | null;
    /**
     * The restarts made.
     */
    restarts: number;
}

/**
 * What a row records.
 */
export type StepKind = "step" | "chained" | "drift" | "not_applicable";

/**
 * What a title says of its card. Nothing else of the title is kept.
 */
export interface Title {
    /**
     * The difficulty in points, as a decimal number above 0.
     */
    rating: string | null;
    /**
     * Who rated it.
     */
    rater: string | null;
    /**
     * Whether they had not seen the work.
     */
    blind: string | null;
    /**
     * When they rated it.
     */
    ratedAt: string | null;
    /**
     * The card that it is part of.
     */
    parent: string | null;
    /**
     * The title has a rating field, but no number in it.
     */
    isRatingInvalid: boolean;
}

/**
 * What a transcript gave to a `Usage`.
 */
export interface AddedSession {
    /**
     * The id of the session that pays for its calls.
     */
    id: string;
    /**
     * The paths of the children's files that were read with it.
     */
    children: string[];
    /**
     * Why its cost may be too low, in words that follow its file's name.
     */
    gaps: string[];
    /**
     * It started subagents whose files were not found.
     */
    lacksChildren?: boolean;
}

/**
 * What every surface shows of the verdict, so that colour, words and notices cannot disagree.
 */
export interface Signal {
    /**
     * White with no reading, green with nothing to do, amber when a step pays, red when waiting has become dear.
     */
    lamp: Lamp;
    /**
     * What to do, in a few words.
     */
    headline: string;
    /**
     * Why, in a sentence or three.
     */
    reason: string;
    /**
     * Tell the user once for each number in a segment: 0 when the verdict turns, and the next when the loss has doubled.
     */
    notice: number | null;
}

/**
 * What is known when a run starts.
 */
export interface Opening {
    /**
     * The run's id.
     */
    runId?: string;
    /**
     * What is under test.
     */
    testee?: string;
    /**
     * What kind of thing that is.
     */
    classification?: string | null;
    /**
     * Whether the driver may fix what fails.
     */
    fix?: boolean;
    /**
     * How often a step may be retried; 2 when fixing, else 0.
     */
    maxRetry?: number | null;
    /**
     * The agent that runs the testee.
     */
    testeeAgent?: string | null;
    /**
     * An RFC 3339 time.
     */
    startedAt?: string;
    /**
     * The live file.
     */
    livePath?: string;
    /**
     * The run's mirror.
     */
    reportPath?: string;
    /**
     * How many rows the run must have.
     */
    steps?: number | null;
}

/**
 * What is wrong with a report, and the figures that follow from its rows.
 */
export interface Check {
    /**
     * Whether the report has no error.
     */
    ok: boolean;
    /**
     * The report's errors, up to 100 with each code.
     */
    errors: Violation[];
    /**
     * The ledger's rows, drift included.
     */
    rows: number;
    /**
     * The steps whose cost was not observed. They are in no sum.
     */
    unknownRows: number;
    /**
     * Estimated new tokens; null when no row is observable.
     */
    fresh: number | null;
    /**
     * Estimated reused tokens; null when no row is observable.
     */
    cached: number | null;
    /**
     * The estimated reuse share, in percent.
     */
    share: number | null;
}

/**
 * What one check has to say.
 */
export interface WorkSweep {
    /**
     * The new edges. Show them only once the cursor is stored.
     */
    lines: string[];
    /**
     * The text to give to the next sweep.
     */
    cursor: string;
}

/**
 * What one client's compaction does. Sizes are in tokens.
 */
export interface Compaction {
    /**
     * The summary that the model writes: about the median of real ones.
     */
    summary: number;
    /**
     * Whether the call that writes it reads the context from cache. If not, it pays the input price.
     */
    readsCache: boolean;
    /**
     * Where it does not, the share of the messages to summarise that it sends. A client may cut tools' results.
     */
    sentShare?: number;
    /**
     * The start of the prompt, such as tools and system text, that is still cached afterwards.
     */
    staysCached: number;
    /**
     * The latest messages, which are kept word for word beside the summary.
     */
    kept: number;
    /**
     * The context from which the client can be made to compact at all.
     */
    earliest: number;
}

/**
 * What one compaction cost. Both costs are in the parts already.
 */
export interface CompactionCost {
    /**
     * Its session's id.
     */
    session: string;
    /**
     * The segment that it started.
     */
    segment: number;
    /**
     * That segment's first call, counted from 1.
     */
    call: number;
    /**
     * When that was.
     */
    at: number | null;
    /**
     * The context before it.
     */
    before: number;
    /**
     * The context after it.
     */
    after: number;
    /**
     * The call that wrote the summary; null if the client did not record it, or it has no price.
     */
    summaryCost: number | null;
    /**
     * Writing the new context to the cache; null without a price.
     */
    rewriteCost: number | null;
    /**
     * The sizes and the costs, in words.
     */
    words: string;
}

/**
 * What one of the autopilot's levers has come to.
 */
export interface AutopilotLever {
    /**
     * Which one it is.
     */
    lever: Lever;
    /**
     * Its name.
     */
    name: string;
    /**
     * What it did, and how often.
     */
    words: string;
    /**
     * What it has saved over what it cost; null with an unknown price.
     */
    net: number | null;
}

/**
 * What one project, model, agent, branch, pull request or person cost.
 */
export interface SpendShare {
    /**
     * What narrows a query to it; empty where the calls do not tell.
     */
    key: string;
    /**
     * The same for people.
     */
    label: string;
    /**
     * Whether a query can be narrowed to it.
     */
    canNarrow: boolean;
    /**
     * The whole path of a branch's project, to which a query for the branch is narrowed too.
     */
    project: string | null;
    /**
     * That project's name for people.
     */
    projectLabel: string | null;
    /**
     * Its calls.
     */
    calls: number;
    /**
     * The cost of those that have a price.
     */
    pricedCost: number;
    /**
     * How many have none.
     */
    unpricedCalls: number;
}

/**
 * What some calls come to. Costs are US dollars.
 */
export interface UsageSum {
    /**
     * How many there are.
     */
    calls: number;
    /**
     * Their tokens.
     */
    tokens: Tokens;
    /**
     * None if any has no price.
     */
    cost: number | null;
    /**
     * The cost of those that have one.
     */
    pricedCost: number;
    /**
     * How many have none.
     */
    unpricedCalls: number;
}

/**
 * What started a segment. The store goes by their order, so a new one comes last.
 */
export type SegmentCause = "start" | "compaction" | "new_root" | "context_fell" | "log";

/**
 * What stepping away costs.
 */
export interface Away {
    /**
     * When the cache goes cold, counted from the last call; null when no write has shown its lifetime.
     */
    expiresAt: number | null;
    /**
     * What the first call after that pays to write the context again.
     */
    resumeCost: number | null;
    /**
     * How much more that is than the same call pays while the cache is warm.
     */
    atRisk: number | null;
    /**
     * What a handoff now, and the fresh start later, cost instead.
     */
    handoffCost: number | null;
    /**
     * What a fresh start from a drafted note costs once the cache is cold.
     */
    draftCost: number | null;
    /**
     * The context of that fresh start.
     */
    draftContext: number;
    /**
     * Whether to take it.
     */
    advisesDraft: boolean;
    /**
     * The advice while the cache is warm, in words.
     */
    whileWarm: string;
    /**
     * The advice once it is cold.
     */
    onceCold: string;
    /**
     * The colour and words to show once it is cold.
     */
    signal: Signal;
}

/**
 * What the autopilot's levers have come to, by estimate.
 */
export interface AutopilotAccount {
    /**
     * All of them in a sentence.
     */
    summary: string;
    /**
     * One for each lever that has acted.
     */
    levers: AutopilotLever[];
    /**
     * Its restarts, the newest first.
     */
    receipts: AutopilotReceipt[];
}

/**
 * What the quota query needs to know of a call.
 */
export interface QuotaCall {
    /**
     * When it was made, in Unix milliseconds.
     */
    at: number;
    /**
     * The session that pays for it.
     */
    sessionId: string;
    /**
     * Its list cost; null if it has none.
     */
    cost: number | null;
}

/**
 * What the size and price of a restart are worked out from, in tokens.
 */
export interface Basis {
    /**
     * The smallest context that any segment of the session began with.
     */
    floor: number;
    /**
     * The context that this segment began with.
     */
    opening: number;
    /**
     * How far above the floor a restarted context stands once the work is under way again.
     */
    allowance: number;
    /**
     * The context that a log would leave, once the work is under way again.
     */
    afterLog?: number;
    /**
     * How the client compacts.
     */
    compaction: Compaction;
}

/**
 * What to do.
 */
export type Verdict = "not_enough_data" | "keep_going" | "hand_off";

/**
 * What usage reports take into account.
 */
export interface UsageSettings {
    /**
     * What the user pays over the list price: 0.8 for a fifth off.
     */
    priceMultiplier?: number | null;
    /**
     * A subscription's US dollars a month.
     */
    planFee?: number | null;
}

/**
 * Where a median comes from.
 */
export type WorkMedianSource = "inherited" | "ledger";

/**
 * Where a part of a prompt came from. The store goes by their order, so a new one comes last.
 */
export type ItemKind = "system_prompt" | "tools" | "instructions" | "skill" | "agent" | "deferred_tools" | "mcp_server" | "hook" | "notes" | "prompt" | "file" | "skill_text" | "command" | "output" | "built_in_tool";

/**
 * Where a period's money went, and what to change. Money is in US dollars.
 */
export interface Audit extends Account {
    /**
     * The first day that was asked for; none for no limit.
     */
    since: string | null;
    /**
     * The last day that was asked for; none for no limit.
     */
    until: string | null;
    /**
     * How many sessions have a call in the period.
     */
    sessions: number;
    /**
     * What every cost was multiplied by.
     */
    priceMultiplier: number;
    /**
     * Whether any call counts at a price from the settings.
     */
    hasOwnPrices: boolean;
    /**
     * The price table's date, and any sign that it is wrong.
     */
    priceCheck: PriceCheck;
    /**
     * There are enough priced calls to look for changes. If not, there is no finding and no saving.
     */
    isEnough: boolean;
    /**
     * The changes, the best first.
     */
    findings: Finding[];
    /**
     * What all the changes together would have saved, as a simulation.
     */
    saving: number;
    /**
     * What has come of each change that `audit apply` made.
     */
    applied: FollowUp[];
    /**
     * The period beside the one before it; null if it has no first day, or has not begun.
     */
    comparison: Comparison | null;
    /**
     * What the total leaves out.
     */
    missing: Missing;
    /**
     * The same in sentences.
     */
    words: AuditWords;
}

/**
 * Where a position lies on the cost curve.
 */
export interface Geometry {
    /**
     * The context in baselines.
     */
    x: number;
    /**
     * The growth, in baselines, after which a restart is cheapest.
     */
    dhat: number;
    /**
     * The cheapest context to restart at, in baselines.
     */
    xSweet: number;
    /**
     * The position: 0 at the baseline, 1 at the sweet spot.
     */
    u: number;
    /**
     * The penalty for restarting here rather than at the sweet spot; null at the baseline.
     */
    pp: number | null;
    /**
     * The share of the bill that timing can move.
     */
    mf: number;
    /**
     * The bill premium, `mf · pp`.
     */
    bp: number | null;
    /**
     * Avoidable rent per call, in restarts.
     */
    rentRate: number;
    /**
     * The context, in baselines, at which one call's rent equals a restart.
     */
    wallP: number;
    /**
     * The lamp.
     */
    lamp: Lamp;
}

/**
 * Where a window is heading, if it goes on filling as it has on average since its start.
 */
export interface QuotaPace {
    /**
     * That average.
     */
    percentPerHour: number;
    /**
     * Its use at the reset, which may be above 100.
     */
    percentAtReset: number;
    /**
     * When it is full; null if it lasts until the reset.
     */
    fullAt: number | null;
}

/**
 * Where one agent keeps its sessions.
 */
export interface AgentPlaces {
    agent: Agent;
    /**
     * The usual one first.
     */
    folders: string[];
}

/**
 * Where step ledgers are kept. A relative path starts in the project.
 */
export interface LedgerSettings {
    /**
     * The live files.
     */
    liveDir?: string;
    /**
     * The reports that mirror them.
     */
    reportDir?: string;
}

/**
 * Where the money of some calls went.
 */
export interface Account {
    /**
     * What the calls that have a price cost. The parts add up to it.
     */
    pricedCost: number;
    /**
     * How many calls have a price.
     */
    pricedCalls: number;
    /**
     * The main thread's cache reads over all segments: the parts `floor` and `carried` together.
     */
    rent: number;
    /**
     * `floor`, `carried`, `misses`, `written`, `output`, `subagents` and `fees`; then `side_calls` and
     * `unsplit`, if there are any.
     */
    parts: Part[];
    /**
     * The single results that paid the most rent, the dearest first.
     */
    results: DearResult[];
    /**
     * Each compaction, the earliest first.
     */
    compactions: CompactionCost[];
    /**
     * The calls that have no price, and are in no part.
     */
    unpriced: Unpriced;
}

/**
 * Whether a restart would carry a file.
 */
export type Choice = "include" | "exclude";

/**
 * Whether the autopilot looks after one session.
 */
export interface SessionSteering {
    /**
     * A word or three, such as `At work` or `Off`.
     */
    label: string;
    /**
     * What that means, with the next step.
     */
    words: string;
    /**
     * The levers that it uses here; none unless it is at work.
     */
    levers: LeverInUse[];
}

/**
 * Whether the outcome can be relied on.
 */
export type Readiness = "ready" | "ready_with_risks" | "not_ready";

/**
 * Which calls an overview is about. What is left out does not narrow it.
 */
export interface OverviewQuery {
    /**
     * A date as `carrycost usage` takes it, such as `2026-07` or `7d`.
     */
    since?: string | null;
    /**
     * The last day, likewise.
     */
    until?: string | null;
    /**
     * One whole period in place of `since` and `until`, such as `last week` or `2026-07`.
     */
    period?: string | null;
    /**
     * A project's whole path.
     */
    project?: string | null;
    /**
     * A model, as the transcripts write it.
     */
    model?: string | null;
    /**
     * An agent's key.
     */
    agent?: string | null;
    /**
     * A git branch's whole name.
     */
    branch?: string | null;
    /**
     * A pull request, such as `42` or `owner/name#42`.
     */
    pr?: string | null;
    /**
     * A person's name in a team's exports.
     */
    person?: string | null;
}

/**
 * Which calls to sum, and by what.
 */
export interface UsageQuery {
    /**
     * By day when left out.
     */
    by?: UsageKey[] | null;
    /**
     * A date as `carrycost usage` takes it, such as `2026-07` or `7d`.
     */
    since?: string | null;
    until?: string | null;
    /**
     * One whole period in place of `since` and `until`, such as `last week`.
     */
    period?: string | null;
    agent?: Agent | null;
    /**
     * Whole paths, as a report by project gives them.
     */
    projects?: string[] | null;
    /**
     * These three as `carrycost usage` takes them.
     */
    branch?: string | null;
    pr?: string | null;
    model?: string | null;
    /**
     * Each session's card, by the session's id.
     */
    cards?: Record<string, string>;
}

/**
 * Why a call missed the cache: the first of these that holds. The store goes by their order, so a new one comes last.
 */
export type MissCause = "uncached" | "pause" | "model" | "effort" | "speed" | "tools" | "system" | "rewind" | "edited" | "unknown";

/**
 * Why a cost changed.
 */
export type CauseKind = "calls" | "context" | "mix" | "prices" | "misses" | "output" | "subagents" | "side_calls" | "fees" | "unsplit";

/**
 * Why a file is, or is not, part of `B_default`.
 */
export type Inclusion = "in_project" | "outside_project" | "gitignored" | "user_included" | "user_excluded" | "siblings_included" | "siblings_excluded";

/**
 * Why the lamp is white.
 */
export type Reason = "no_transcript" | "insufficient_data" | "low_pressure";


/**
 * The sessions in some folders of a host. A file is looked into again only when it has changed.
 */
export class Catalogue {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * The paths of the files that are a second copy of a session, which `sessions` leaves out.
     */
    copies(): string[];
    /**
     * The sessions that were at work in the hour before `nowMs`, and are not known to have ended.
     */
    live(nowMs: number): string[];
    /**
     * Finds the sessions in and below `folders`, or else in the agents' own and those that the settings list.
     */
    constructor(host: Host, folders?: string[]);
    /**
     * The path of the transcript of the session with exactly this id.
     */
    pathOf(id: string): string | undefined;
    /**
     * The paths of the sessions that are nobody's child, the latest at work first.
     */
    sessions(): string[];
    /**
     * Looks again at a file or folder that has changed. One that has nothing to do with its folders is passed over.
     */
    update(changed: string): void;
}

/**
 * Tells which sessions of a catalogue have to be read again.
 */
export class Changes {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Notes how the catalogue's files stand now.
     */
    constructor(catalogue: Catalogue);
    /**
     * The paths of the sessions that are new or have changed since the last time, also by a subagent or a child.
     */
    take(catalogue: Catalogue): string[];
}

/**
 * One session, kept in step with its files: its transcript, its children's, and its ignore rules and overrides.
 */
export class Follower {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * The paths of the children's files, whose spend is part of the session's.
     */
    children(): string[];
    /**
     * The checkout's overrides file as it is now, with these files included or excluded. A folder ends in `/`.
     * Hold a claim in `Places.overridesClaims` from before this call until you have written it.
     */
    choose(paths: string[], included: boolean): StoredFile;
    /**
     * A handoff made of the last requests, open to-dos and latest files; null if there are none.
     */
    draft(): HandoffRequest | null;
    /**
     * A follower of the transcript at `path` that has read nothing yet. Throws on a bad setting.
     */
    constructor(host: Host, path: string, settings?: Settings);
    /**
     * The gate or backstop alert on show, in words, with the advice.
     */
    notice(): string | null;
    /**
     * Why the overrides could not be used.
     */
    problem(): string | null;
    /**
     * Reads what is new, and tells whether anything was. Relatives are looked for in `catalogue`, and `onBytes`
     * hears how many more bytes of the transcript were read. Throws if a file cannot be read.
     */
    refresh(catalogue: Catalogue, onBytes?: (count: number) => void): boolean;
    /**
     * The status, history and buckets together, with the autopilot's receipts.
     */
    report(): Report;
    /**
     * The present reading and the totals.
     */
    status(): Status;
    /**
     * The words, with whether the session is running, idle or over at `nowMs`. One that is not running gets no advice.
     */
    wordsAt(catalogue: Catalogue, nowMs: number): SessionWords;
    /**
     * The session's name, origin and cost in words, with what the autopilot or a handoff under way says in place of the advice.
     */
    words(catalogue: Catalogue): SessionWords;
}

/**
 * One task's record. Store `text()` after each change.
 */
export class Progress {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Closes the task. `store` saves the text and returns what it then reads back. It is called once more
     * if that differs, or if it throws an error whose `transient` is true.
     */
    close(store: (text: string) => string): Ending;
    /**
     * Reads a stored record. Throws with the line that is damaged.
     */
    constructor(text: string);
    /**
     * What the coordinator should do now.
     */
    next(): NextStep[];
    /**
     * Starts a task from its `name`, its outcome as `text`, its `root`, and any `scope` and `anchor`.
     */
    static open(opening: Entry): Progress;
    /**
     * What the evidence supports now.
     */
    readiness(): Readiness;
    /**
     * Adds evidence. Throws, and changes nothing, if it breaks a rule or holds what is private.
     */
    record(entry: Entry): void;
    /**
     * The text to store.
     */
    text(): string;
    /**
     * The update that is due, now noted as sent; null if nothing changed for the user.
     */
    update(detail?: boolean | null): Update | null;
}

/**
 * One transcript, with its subagents' files, read so far.
 */
export class Session {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * What the context holds, largest first.
     */
    buckets(): Buckets;
    /**
     * The project's overrides file with these files included or excluded. A new session will follow it.
     */
    choose(paths: string[], included: boolean): StoredFile;
    /**
     * A handoff made of the last requests, open to-dos and latest files; null if there are none.
     */
    draft(): HandoffRequest | null;
    /**
     * The reading after each main-thread call.
     */
    history(): History;
    /**
     * An empty session, which follows the ignore rules and overrides on `disk` if given one.
     * Throws on a setting that is unknown or out of range.
     */
    constructor(settings?: Settings, disk?: Disk);
    /**
     * The gate or backstop alert on show, in words, with the advice.
     */
    notice(): string | null;
    /**
     * The position and geometry with other files carried over, or another `cRatio`; null while the status
     * is not reliable. The session stays as it is.
     */
    preview(selection: Selection): Preview | null;
    /**
     * Why the overrides on the disk could not be used.
     */
    problem(): string | null;
    /**
     * Reads the next bytes of the subagent file called `name`.
     */
    pushSubagent(name: string, bytes: Uint8Array): void;
    /**
     * Reads the next bytes of the transcript. A chunk may end anywhere.
     */
    push(bytes: Uint8Array): void;
    /**
     * The status, history and buckets together.
     */
    report(): Report;
    /**
     * The present reading and the totals.
     */
    status(): Status;
    /**
     * The statusline, without colour, in `style` or else that of the settings.
     */
    statusline(style?: Style): string;
    /**
     * The session's name, origin and cost, in words.
     */
    words(): SessionWords;
}

/**
 * The calls of many sessions, each counted once, to sum as `carrycost usage` does, or to audit.
 */
export class Usage {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Reads every session of the catalogue, and returns a message for each file that could not be read.
     */
    addAll(catalogue: Catalogue): string[];
    /**
     * Reads one transcript with its children, or a child with its parent; null if it is none. It may be read again after it has grown.
     * `onBytes` hears how many more of its bytes were read. Throws if a file cannot be read, or is a run's saved output.
     */
    addSession(catalogue: Catalogue, path: string, onBytes?: (count: number) => void): AddedSession | null;
    /**
     * Takes in one whole file, a session's or a subagent's, and tells whether it is a transcript.
     */
    add(bytes: Uint8Array): boolean;
    /**
     * Where the money went, what changed and what to change, as `carrycost audit` tells it. The arguments are those of `report`,
     * whose `by` and `cards` do not matter here.
     */
    audit(query: UsageQuery, nowMs: number, offsetAt?: (atMs: number) => number): Audit;
    /**
     * No calls yet. Throws on a bad setting.
     */
    constructor(settings?: Settings);
    /**
     * The spend over time, the audit, the quota, the budgets and a row for each session. The zone is as for `report`.
     */
    overview(query: OverviewQuery, nowMs: number, offsetAt?: (atMs: number) => number): Overview;
    /**
     * The path of the transcript of the session with this id, or else that of a child of it.
     */
    pathOf(id: string): string | undefined;
    /**
     * Takes out the calls of the session with this id.
     */
    remove(id: string): void;
    /**
     * The sums. Days are local, unless `offsetAt` tells how many minutes a zone is ahead of UTC at a moment.
     * Throws on a date that is unknown or could be read two ways.
     */
    report(query: UsageQuery, nowMs: number, offsetAt?: (atMs: number) => number): UsageReport;
    /**
     * Prices the same calls by other settings from now on. Throws on a bad setting.
     */
    reprice(settings: Settings): void;
}

/**
 * Chooses the session to show for some open folders. It moves on to a successor, or once its own session is
 * idle or over, to the only one that runs. Time alone can move it, so ask again every few seconds.
 */
export class Watch {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * A watch over the sessions in and below `folders`, and in any worktree of their repositories.
     */
    constructor(host: Host, folders: string[]);
    /**
     * The live sessions that are not shown, to offer in place of the one that is.
     */
    others(catalogue: Catalogue, nowMs: number): string[];
    /**
     * The paths of the folders' sessions, the best to show first. None is a child.
     */
    sessions(catalogue: Catalogue): string[];
    /**
     * The path of the session to show now, even if its file has gone; null until there has been one.
     */
    update(catalogue: Catalogue, nowMs: number): string | null;
}

/**
 * The report with one more row. Throws if the row would break a rule.
 */
export function addStep(report: string, step: ResolvedStep): string;

/**
 * The advice if the session stood at another position, such as one from `preview`.
 */
export function adviseAt(status: Status, position: Position): Advice;

/**
 * The context that each call would have had under the advice; null in a segment with an unknown price.
 */
export function advisedContexts(history: History, tuning?: Tuning): (number | null)[];

/**
 * The product's name for a status's `agent`; empty for null.
 */
export function agentName(agent: Agent | null): string;

/**
 * The names of the agents that can be read here as in a sentence, with `conjunction` before the last.
 */
export function agentNames(conjunction: string): string;

/**
 * What each restart policy would have cost on these sessions, in a simulation that holds the work constant.
 * `tuning` is that of a status's advice.
 */
export function backtest(histories: History[], tuning?: Tuning): Backtest;

/**
 * What the user's own settings tell of the binary. A project's settings are not read.
 */
export function binaryOn(host: Host): Binary;

/**
 * The rules that a step report breaks, and the figures that follow from its rows.
 */
export function checkReport(text: string): Check;

/**
 * The cost curve that a position lies on. Throws unless its four numbers are positive.
 */
export function curve(position: Position): Curve;

/**
 * Says which agents cannot be read here, and what to use for them.
 */
export function databaseNote(): string;

/**
 * A generated Claude Code transcript that ends at `endMs`, in Unix milliseconds.
 */
export function demo(endMs: number): string;

/**
 * A month of generated Claude Code and Codex transcripts, of which the last is [`demo`]'s.
 */
export function demoMonth(endMs: number): Generated[];

/**
 * The rules that `text` breaks if it is meant as a step report; none for other text, such as a test plan.
 */
export function errorsIfReport(text: string): Violation[];

/**
 * The step ledger's estimate of the tokens in `text`, to the nearest 100.
 */
export function estimateTokens(text: string): number;

/**
 * The report with its summary, cost and footer: `complete`, or `aborted` with the checks that it failed.
 */
export function finalizeStepReport(report: string, finishedAt: string): string;

/**
 * The difference of two amounts as they are shown, with its sign: `+$1.50`, `-$0.04`.
 */
export function formatChange(before: number, after: number): string;

/**
 * A session's cost, which may lack some calls: `$1.20`, `$1.20 + 3 unpriced calls` or `3 unpriced calls`.
 */
export function formatCost(status: Pick<Status, "pricedCost" | "unpricedCalls">): string;

/**
 * A whole count with its thousands set apart: `19,981`.
 */
export function formatCount(count: number): string;

/**
 * US dollars, with enough digits that a small amount does not read as nothing; `unknown` for null.
 */
export function formatDollars(amount?: number | null): string;

/**
 * A span in its two largest units at most: `45s`, `12m`, `3h 5m`, `2d`.
 */
export function formatDuration(seconds: number): string;

/**
 * A fraction as a whole percentage, rounded down.
 */
export function formatPercent(fraction: number): string;

/**
 * A session's cost where room is short: `$1.20`, `$1.20+?` or `unknown`.
 */
export function formatShortCost(status: Pick<Status, "pricedCost" | "unpricedCalls">): string;

/**
 * A token count in about three digits: `950`, `1.1k`, `167k`, `1.2M`.
 */
export function formatTokens(count: number): string;

/**
 * Where a position lies on the cost curve. Throws unless its four numbers are positive.
 */
export function geometry(position: Position): Geometry;

/**
 * Whether a handoff that keeps this many files, with this many tokens, is still the one that the advice prices.
 */
export function handoffCanKeep(files: number, tokens: number): boolean;

/**
 * A handoff, such as a session's draft, as Markdown to paste into a fresh session.
 */
export function handoffMarkdown(handoff: HandoffRequest): string;

/**
 * A step report's check, steps and findings; null for text that is no report and has no ledger table.
 */
export function inspectReport(text: string): Inspection | null;

/**
 * Whether `text` is meant as a step report, unlike a test plan that only has a table of steps.
 */
export function isStepReport(text: string): boolean;

/**
 * Checks a worker's message against the limits of its kind.
 */
export function lintMessage(kind: "checkpoint" | "final", message: string): Lint;

/**
 * Two content words of `nextTask` and a random word, such as `refactor-baseline-elk`.
 */
export function loadToken(nextTask: string): string;

/**
 * A running step report with an empty ledger.
 */
export function openStepReport(opening: Opening): string;

/**
 * Where carrycost and the agents keep their files. Throws if that takes a home folder, and the host has none.
 */
export function places(host: Host): Places;

/**
 * The position with other files carried over, or another `cRatio`; null while the status is not reliable.
 */
export function preview(status: Status, buckets: Buckets, selection: Selection): Position | null;

/**
 * The main worktree of the repository that holds `directory`, or else that folder, as a status's `project` is.
 */
export function projectOf(directory: string, disk: Disk): string;

/**
 * One agent's quota windows at `nowMs`, from its readings and each of its calls once, both in any order.
 */
export function quota(agent: Agent, readings: QuotaReading[], calls: QuotaCall[], nowMs: number): QuotaWindow[];

/**
 * The estimated reuse share across step reports, with each run once. Files that are no report are left out.
 */
export function reportTrend(files: { name: string; text: string }[]): Trend;

/**
 * What could be better in a step report, though it is valid with it.
 */
export function reportWarnings(text: string): Violation[];

/**
 * Every card with its minutes and budget, and the digests, at `nowMs`.
 */
export function workBoard(store: WorkStore, nowMs: number): WorkBoard;

/**
 * A first sweep for a reader that joins late: the digests that are due count as told.
 */
export function workCatchUp(store: WorkStore, nowMs: number): WorkSweep;

/**
 * As `workSweep`, in plain words for a person. A null `cursor` starts as `workCatchUp` does.
 */
export function workNotices(store: WorkStore, cursor: string | null, nowMs: number): WorkSweep;

/**
 * One line of an event file. Throws if `id` is no task id.
 */
export function workRow(id: string, kind: string, fields: [key: string, value: string][], nowMs: number): string;

/**
 * The edges that `cursor` has not seen, and the cursor to store before showing them. Start with null.
 */
export function workSweep(store: WorkStore, cursor: string | null, nowMs: number): WorkSweep;

/**
 * The rating and the parent that a title names.
 */
export function workTitle(text: string): Title;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_catalogue_free: (a: number, b: number) => void;
    readonly __wbg_changes_free: (a: number, b: number) => void;
    readonly __wbg_follower_free: (a: number, b: number) => void;
    readonly __wbg_progress_free: (a: number, b: number) => void;
    readonly __wbg_session_free: (a: number, b: number) => void;
    readonly __wbg_usage_free: (a: number, b: number) => void;
    readonly __wbg_watch_free: (a: number, b: number) => void;
    readonly addStep: (a: number, b: number, c: any) => [number, number, number, number];
    readonly adviseAt: (a: any, b: any) => [number, number, number];
    readonly advisedContexts: (a: any, b: number) => [number, number, number];
    readonly agentName: (a: any) => [number, number];
    readonly agentNames: (a: any) => [number, number, number, number];
    readonly backtest: (a: any, b: number) => [number, number, number];
    readonly binaryOn: (a: any) => [number, number, number];
    readonly catalogue_copies: (a: number) => [number, number];
    readonly catalogue_live: (a: number, b: number) => [number, number, number, number];
    readonly catalogue_new: (a: any, b: number) => [number, number, number];
    readonly catalogue_pathOf: (a: number, b: any) => [number, number, number, number];
    readonly catalogue_sessions: (a: number) => [number, number];
    readonly catalogue_update: (a: number, b: any) => [number, number];
    readonly changes_new: (a: number) => number;
    readonly changes_take: (a: number, b: number) => [number, number];
    readonly checkReport: (a: any) => [number, number, number];
    readonly curve: (a: any) => [number, number, number];
    readonly databaseNote: () => [number, number];
    readonly demo: (a: number) => [number, number, number, number];
    readonly demoMonth: (a: number) => [number, number, number];
    readonly errorsIfReport: (a: any) => [number, number, number];
    readonly estimateTokens: (a: any) => [number, number, number];
    readonly finalizeStepReport: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly follower_children: (a: number) => [number, number];
    readonly follower_choose: (a: number, b: any, c: number) => [number, number, number];
    readonly follower_draft: (a: number) => [number, number, number];
    readonly follower_new: (a: any, b: any, c: number) => [number, number, number];
    readonly follower_notice: (a: number) => any;
    readonly follower_problem: (a: number) => any;
    readonly follower_refresh: (a: number, b: number, c: number) => [number, number, number];
    readonly follower_report: (a: number) => [number, number, number];
    readonly follower_status: (a: number) => [number, number, number];
    readonly follower_words: (a: number, b: number) => [number, number, number];
    readonly follower_wordsAt: (a: number, b: number, c: number) => [number, number, number];
    readonly formatChange: (a: number, b: number) => [number, number];
    readonly formatCost: (a: any) => [number, number, number, number];
    readonly formatCount: (a: number) => [number, number];
    readonly formatDollars: (a: number, b: number) => [number, number];
    readonly formatDuration: (a: number) => [number, number];
    readonly formatPercent: (a: number) => [number, number];
    readonly formatShortCost: (a: any) => [number, number, number, number];
    readonly formatTokens: (a: number) => [number, number];
    readonly geometry: (a: any) => [number, number, number];
    readonly handoffCanKeep: (a: number, b: number) => number;
    readonly handoffMarkdown: (a: any) => [number, number, number, number];
    readonly inspectReport: (a: any) => [number, number, number];
    readonly isStepReport: (a: any) => [number, number, number];
    readonly lintMessage: (a: any, b: any) => [number, number, number];
    readonly loadToken: (a: any) => [number, number, number, number];
    readonly openStepReport: (a: any) => [number, number, number, number];
    readonly places: (a: any) => [number, number, number];
    readonly preview: (a: any, b: any, c: any) => [number, number, number];
    readonly progress_close: (a: number, b: any) => [number, number, number];
    readonly progress_new: (a: any) => [number, number, number];
    readonly progress_next: (a: number) => [number, number, number];
    readonly progress_open: (a: any) => [number, number, number];
    readonly progress_readiness: (a: number) => [number, number];
    readonly progress_record: (a: number, b: any) => [number, number];
    readonly progress_text: (a: number) => [number, number];
    readonly progress_update: (a: number, b: number) => [number, number, number];
    readonly projectOf: (a: any, b: any) => [number, number, number, number];
    readonly quota: (a: any, b: any, c: any, d: number) => [number, number, number];
    readonly reportTrend: (a: any) => [number, number, number];
    readonly reportWarnings: (a: any) => [number, number, number];
    readonly session_buckets: (a: number) => [number, number, number];
    readonly session_choose: (a: number, b: any, c: number) => [number, number, number];
    readonly session_draft: (a: number) => [number, number, number];
    readonly session_history: (a: number) => [number, number, number];
    readonly session_new: (a: number, b: number) => [number, number, number];
    readonly session_notice: (a: number) => any;
    readonly session_preview: (a: number, b: any) => [number, number, number];
    readonly session_problem: (a: number) => any;
    readonly session_push: (a: number, b: any) => [number, number];
    readonly session_pushSubagent: (a: number, b: any, c: any) => [number, number];
    readonly session_report: (a: number) => [number, number, number];
    readonly session_status: (a: number) => [number, number, number];
    readonly session_statusline: (a: number, b: number) => [number, number, number, number];
    readonly session_words: (a: number) => [number, number, number];
    readonly usage_add: (a: number, b: any) => [number, number, number];
    readonly usage_addAll: (a: number, b: number) => [number, number];
    readonly usage_addSession: (a: number, b: number, c: any, d: number) => [number, number, number];
    readonly usage_audit: (a: number, b: any, c: number, d: number) => [number, number, number];
    readonly usage_new: (a: number) => [number, number, number];
    readonly usage_overview: (a: number, b: any, c: number, d: number) => [number, number, number];
    readonly usage_pathOf: (a: number, b: any) => [number, number, number, number];
    readonly usage_remove: (a: number, b: any) => [number, number];
    readonly usage_report: (a: number, b: any, c: number, d: number) => [number, number, number];
    readonly usage_reprice: (a: number, b: any) => [number, number];
    readonly watch_new: (a: any, b: any) => [number, number, number];
    readonly watch_others: (a: number, b: number, c: number) => [number, number, number, number];
    readonly watch_sessions: (a: number, b: number) => [number, number];
    readonly watch_update: (a: number, b: number, c: number) => [number, number, number];
    readonly workBoard: (a: any, b: number) => [number, number, number];
    readonly workCatchUp: (a: any, b: number) => [number, number, number];
    readonly workNotices: (a: any, b: any, c: number) => [number, number, number];
    readonly workRow: (a: number, b: number, c: number, d: number, e: any, f: number) => [number, number, number, number];
    readonly workSweep: (a: any, b: any, c: number) => [number, number, number];
    readonly workTitle: (a: number, b: number) => [number, number, number];
    readonly wasm_bindgen__convert__closures_____invoke__h6b0aa8d2c58b8b60: (a: number, b: number, c: any, d: any) => any;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __wbindgen_destroy_closure: (a: number, b: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
