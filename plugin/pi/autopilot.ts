// carrycost's autopilot for Pi: it restarts the conversation, from a log or a summary, when that pays.
// `carrycost autopilot on` writes this file anew, and `carrycost autopilot off` removes it.
//
// It holds no rule and changes no setting. It asks the program, and with no sound answer it does nothing.

import { execFile } from "node:child_process";
import {
  type CompactionEntryDraft,
  compact,
  type ExtensionAPI,
  type ExtensionContext,
  findCutPoint,
  getLatestCompactionEntry,
  type ProjectedSessionEntry,
  prepareBranchEntries,
  SettingsManager,
  type TurnEndEvent,
} from "@earendil-works/pi-coding-agent";

const SETUP = { command: "carrycost" };

const PATIENCE_MS = 5_000;
const WHOLE_LOG = /^<carrycost-log>\n.*<\/carrycost-log>\s*$/s;

interface Restart {
  kind: "log" | "summary";
  /** The log itself, or the instructions for the summary. */
  text: string;
  shown: string;
}

type Preparation = Parameters<typeof compact>[0];

/** What the program prints. Rejects if it cannot be run, fails or takes too long. */
function ask(ctx: ExtensionContext, moment: string, fields: object): Promise<string> {
  const usage = ctx.getContextUsage();
  const question = {
    agent: "pi",
    session_id: ctx.sessionManager.getSessionId(),
    transcript_path: ctx.sessionManager.getSessionFile(),
    cwd: ctx.cwd,
    model: ctx.model?.id,
    context: usage?.tokens ?? undefined,
    window: usage?.contextWindow,
    moment,
    ...fields,
  };
  const limits = { timeout: PATIENCE_MS, killSignal: "SIGKILL" } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(SETUP.command, ["autopilot", "ask"], limits, (error, output) =>
      error ? reject(error) : resolve(output),
    );
    child.stdin?.on("error", () => {}).end(JSON.stringify(question));
  });
}

function restartIn(answer: string, wanted: Restart["kind"]): Restart | undefined {
  const { kind, text, shown } = JSON.parse(answer).restart ?? {};
  if (kind !== wanted || typeof text !== "string" || typeof shown !== "string") return;
  if (kind === "log" && !WHOLE_LOG.test(text)) return;
  return { kind, text, shown };
}

/** The time since the last request, or since Pi last warmed its cache. */
function idleSeconds(ctx: ExtensionContext): number | null {
  const since = (time: number) => Math.max(0, Math.round((Date.now() - time) / 1000));
  for (const entry of ctx.sessionManager.getBranch().toReversed()) {
    if (entry.type === "usage" && entry.kind === "cache_warm") return since(Date.parse(entry.timestamp));
    if (entry.type === "message" && entry.message.role === "assistant") return since(entry.message.timestamp);
  }
  return null;
}

/** The conversation, divided as Pi divides it for a summary. Nothing if Pi would keep all of it. */
function divide(ctx: ExtensionContext, settings: Preparation["settings"]): Preparation | undefined {
  const { entries } = ctx.sessionManager.buildSessionProjection();
  const sources = entries.map(({ sourceEntry }) => sourceEntry);
  const previous = sources[0]?.type === "compaction" ? sources[0] : undefined;
  const start = previous ? 1 : 0;
  const cut = findCutPoint(sources, start, sources.length, settings.keepRecentTokens);
  const kept = cut.firstKeptEntryIndex;
  const turnStart = cut.isSplitTurn ? cut.turnStartIndex : kept;
  const said = (part: ProjectedSessionEntry[]) =>
    part.flatMap(({ messages }) => messages).filter(({ role }) => role !== "system");
  const firstKept = sources[kept];
  if (!firstKept || said(entries.slice(start, kept)).length === 0) return;
  return {
    firstKeptEntryId: firstKept.id,
    messagesToSummarize: said(entries.slice(start, turnStart)),
    turnPrefixMessages: said(entries.slice(turnStart, kept)),
    isSplitTurn: cut.isSplitTurn,
    tokensBefore: ctx.getContextUsage()?.tokens ?? 0,
    ...(previous && { previousSummary: previous.summary }),
    fileOps: prepareBranchEntries(sources.slice(start, kept)).fileOps,
    settings,
  };
}

/** Takes a handler's error, which Pi would print into the conversation. */
const doNothing = () => undefined;

export default function (pi: ExtensionAPI): void {
  /** The log for the compaction that this extension has just started. */
  let logToGive: string | undefined;
  /** A restart that Pi was handed. Another extension may still overrule it. */
  let handedOver: { restart: Restart; summary: string } | undefined;
  /** Keeps a program that hangs, or a summary that fails, from delaying every further step of a run. */
  let failedInThisRun = false;
  let stopListening: (() => void) | undefined;

  const settings = () => SettingsManager.inMemory(pi.getSettings());

  function mayRestart({ sessionManager }: ExtensionContext): boolean {
    // After /tree, the transcript ends on another branch until something is added to this one.
    const transcriptIsCurrent = sessionManager.getLeafId() === sessionManager.getEntries().at(-1)?.id;
    return settings().getCompactionEnabled() && !!sessionManager.getSessionFile() && transcriptIsCurrent;
  }

  async function askForLog(ctx: ExtensionContext): Promise<Restart | undefined> {
    const leaf = ctx.sessionManager.getLeafId();
    const answer = await ask(ctx, "prompt", { idle_seconds: idleSeconds(ctx) });
    // The log would lack whatever was added meanwhile.
    return leaf === ctx.sessionManager.getLeafId() ? restartIn(answer, "log") : undefined;
  }

  /** `ctx.compact` would end the run, so this calls the function that writes Pi's summaries. */
  async function summarise(
    ctx: ExtensionContext,
    restart: Restart,
  ): Promise<CompactionEntryDraft | undefined> {
    const { model, signal, thinkingLevel, modelRegistry } = ctx;
    const preparation = divide(ctx, settings().getCompactionSettings(model));
    if (!model || !preparation) return;
    ctx.ui.setWorkingMessage("carrycost: summarising the conversation");
    const { summary, firstKeptEntryId, details, usage } = await compact(
      preparation,
      model,
      undefined,
      undefined,
      restart.text,
      signal,
      thinkingLevel,
      (...request) => modelRegistry.streamSimple(...request),
      undefined,
      settings().getRetrySettings(),
    ).finally(() => ctx.ui.setWorkingMessage());
    // An interrupted summary comes back as far as it got.
    signal?.throwIfAborted();
    handedOver = { restart, summary };
    return { type: "compaction", summary, firstKeptEntryId, details, ...(usage && { usage }) };
  }

  async function summaryAtStep(ctx: ExtensionContext): Promise<CompactionEntryDraft | undefined> {
    if (failedInThisRun) return;
    try {
      const restart = restartIn(await ask(ctx, "step", {}), "summary");
      return restart && (await summarise(ctx, restart));
    } catch {
      failedInThisRun = true;
      return;
    }
  }

  async function logBeforeQueuedPrompt(ctx: ExtensionContext): Promise<CompactionEntryDraft | undefined> {
    const restart = ctx.hasPendingMessages() ? await askForLog(ctx) : undefined;
    if (!restart) return;
    handedOver = { restart, summary: restart.text };
    return { type: "compaction", summary: restart.text, firstKeptEntryId: null };
  }

  async function reportRestart(ctx: ExtensionContext): Promise<void> {
    if (!handedOver) return;
    const { restart, summary } = handedOver;
    handedOver = undefined;
    if (getLatestCompactionEntry(ctx.sessionManager.getBranch())?.summary !== summary) return;
    ctx.ui.notify(restart.shown, "info");
    await ask(ctx, "restarted", { kind: restart.kind });
  }

  async function logBeforePrompt(ctx: ExtensionContext): Promise<void> {
    if (!ctx.isIdle() || !mayRestart(ctx)) return;
    const restart = await askForLog(ctx);
    // Pi would abort a run that has begun meanwhile, and show an error if it finds nothing to compact.
    if (!restart || !ctx.isIdle() || !divide(ctx, settings().getCompactionSettings(ctx.model))) return;
    logToGive = restart.text;
    handedOver = { restart, summary: restart.text };
    await new Promise((done) => ctx.compact({ onComplete: done, onError: done }));
    logToGive = undefined;
    await reportRestart(ctx);
  }

  async function restartInRun(ctx: ExtensionContext, { outcome, toolResults, entries }: TurnEndEvent) {
    // The program has not seen the entries that another extension is about to add.
    const edited = entries.some(({ type }) => type !== "custom");
    if (outcome !== "completed" || edited || !mayRestart(ctx)) return;
    const compaction = await (toolResults.length > 0 ? summaryAtStep(ctx) : logBeforeQueuedPrompt(ctx));
    return compaction && { entries: [...entries, compaction] };
  }

  // `input` is the last event of a prompt at which Pi is idle, and so can compact.
  pi.on("input", (_event, ctx) => logBeforePrompt(ctx).catch(doNothing));
  // If anything listens to the `turn_end` before a pause, Pi stops warming the cache of a compacted conversation.
  pi.on("message_end", ({ message }, ctx) => {
    if (message.role !== "assistant") return;
    stopListening?.();
    const runGoesOn = message.content.some(({ type }) => type === "toolCall") || ctx.hasPendingMessages();
    if (!runGoesOn) return;
    stopListening = pi.on("turn_end", (event, ctx) => restartInRun(ctx, event).catch(doNothing));
  });
  pi.on("turn_start", (_event, ctx) => reportRestart(ctx).catch(doNothing));
  pi.on("agent_settled", (_event, ctx) => {
    failedInThisRun = false;
    return reportRestart(ctx).catch(doNothing);
  });

  pi.on("session_before_compact", ({ preparation }, { sessionManager }) => {
    if (!logToGive) return;
    // A compaction names the first entry that it keeps. The model never sees this one.
    pi.appendEntry("carrycost-log");
    const firstKeptEntryId = sessionManager.getLeafId() ?? "";
    return { compaction: { summary: logToGive, firstKeptEntryId, tokensBefore: preparation.tokensBefore } };
  });
}
