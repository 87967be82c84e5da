// The session that `carrycost view` follows.
//
// The page asks every second whether the session on show has changed, which costs a few hundred bytes. It holds
// no stream open, because a browser gives all the tabs of one server only six connections.

import type { ActivityWords, ModelPrice, Report, SessionWords, WorkBoard } from "../../../pkg/carrycost.js";
import type { ReportFile } from "../components/steps/StepReports.tsx";
import { Store } from "./store.ts";

const POLL_MS = 1_000;
const LEDGER_POLL_MS = 5_000;
/** For what only a badge or a tab shows. */
const BACKGROUND_POLL_MS = 10_000;
/** The server answers a poll from memory, so a longer silence means that it is suspended. */
const SILENCE_MS = 3_000;
const ANSWER_WITHIN_MS = 30_000;
const NO_ANSWER = "carrycost view does not answer.";

/** `refused`: the server answers, but not to this page's token. */
export type Connection = "connecting" | "live" | "offline" | "refused";

/** A session of the project that the user may pick. */
export interface Offered {
  source: string;
  name: string;
  branch: string | null;
  beganAt: number | null;
  isOtherLive: boolean;
  activity: ActivityWords;
}

export interface Snapshot {
  name: string;
  source: string | null;
  problem: string | null;
  isGone: boolean;
  words: SessionWords | null;
  autopilotFault: string | null;
  offered: Offered[];
  /** The models whose prices are being tried. */
  trial: { models: string[]; words: string } | null;
  report: Report | null;
}

export interface LiveState {
  connection: Connection;
  snapshot: Snapshot | null;
  /** The work ledger, or why it could not be read. */
  work: WorkBoard | { error: string } | null;
  /** The project's step reports, or why they could not be listed. */
  steps: { files: ReportFile[]; problems: string[] } | { error: string } | null;
}

export class LiveSource extends Store<LiveState> {
  private readonly etags = new Map<string, string>();
  private running: Promise<void> = Promise.resolve();
  private waiting: Promise<void> | null = null;
  private shown: string | undefined;

  constructor(private readonly token: string) {
    super({ connection: "connecting", snapshot: null, work: null, steps: null });
  }

  start(): void {
    document.addEventListener("visibilitychange", () => document.hidden || void this.refresh());
    void this.refresh().then(() => {
      void this.repeat("live", POLL_MS, () => this.refresh());
      void this.repeat("work", LEDGER_POLL_MS, () => this.fetchLedger("work"));
      void this.repeat("steps", LEDGER_POLL_MS, () => this.fetchLedger("steps"));
    });
  }

  /** Tells which tab is on show. The others' data is asked for seldom, which keeps an idle page cheap. */
  show(tab: string | undefined): void {
    this.shown = tab;
    void this.refresh();
  }

  readonly choose = async (paths: string[], included: boolean): Promise<void> => {
    await this.post("/api/overrides", { paths, choice: included ? "include" : "exclude" });
  };

  readonly setPrice = async (model: string, price: ModelPrice | null): Promise<void> => {
    await this.post("/api/prices", { model, price });
  };

  readonly endTrial = async (): Promise<void> => {
    for (const model of this.state.snapshot?.trial?.models ?? []) await this.setPrice(model, null);
  };

  readonly follow = async (source: string): Promise<void> => {
    await this.post("/api/follow", { source });
  };

  /** The drafted handoff of the session on show, as Markdown. */
  readonly draft = async (): Promise<string> => {
    const response = await this.post("/api/draft", { source: this.state.snapshot?.source });
    return ((await response.json()) as { markdown: string }).markdown;
  };

  /** A hidden tab asks for nothing, and catches up when it is shown. */
  private async repeat(tab: string, pause: number, job: () => Promise<void>): Promise<void> {
    for (let doneAt = -Infinity; ; ) {
      const isUrgent = this.shown === tab || this.state.connection !== "live";
      if (!document.hidden && (isUrgent || performance.now() - doneAt >= BACKGROUND_POLL_MS)) {
        await job();
        doneAt = performance.now();
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  /** One request at a time, and at most one waiting, so that an old answer never overwrites a new one. */
  refresh(): Promise<void> {
    this.waiting ??= this.running.then(() => {
      this.waiting = null;
      this.running = this.fetchSnapshot();
      return this.running;
    });
    return this.waiting;
  }

  private async fetchSnapshot(): Promise<void> {
    const show = (connection: Connection): void => {
      if (connection !== this.state.connection) this.update({ connection });
    };
    const silence = setTimeout(() => show("offline"), SILENCE_MS);
    try {
      const response = await this.requestIfChanged("/api/report").finally(() => clearTimeout(silence));
      if (response.status === 401 || response.status === 403) return show("refused");
      if (!response.ok) return show(response.status === 304 ? "live" : "offline");
      this.update({ snapshot: await this.bodyOf<Snapshot>("/api/report", response), connection: "live" });
    } catch {
      show("offline");
    }
  }

  private async fetchLedger(ledger: "work" | "steps"): Promise<void> {
    if (this.state.connection !== "live") return;
    try {
      const response = await this.requestIfChanged(`/api/${ledger}`);
      if (response.ok || response.status === 400) {
        this.update({ [ledger]: await this.bodyOf(`/api/${ledger}`, response) });
      }
    } catch {
      // A lost connection has its own notice, and what came last stays.
    }
  }

  private requestIfChanged(route: string): Promise<Response> {
    const etag = this.etags.get(route);
    return this.request(route, etag ? { "If-None-Match": etag } : {});
  }

  /** The tag counts only once the whole body has come. */
  private async bodyOf<Body>(route: string, response: Response): Promise<Body> {
    const body = (await response.json()) as Body;
    this.etags.set(route, response.headers.get("ETag") ?? "");
    return body;
  }

  private async post(route: string, body: object): Promise<Response> {
    // A suspended server would keep the request, and carry it out long after the page had taken it back.
    if (this.state.connection === "offline") throw new Error(NO_ANSWER);
    const headers = { "Content-Type": "application/json" };
    const response = await this.request(route, headers, JSON.stringify(body)).catch(() => {
      throw new Error(NO_ANSWER);
    });
    if (!response.ok) throw new Error(((await response.json()) as { error: string }).error);
    await this.refresh();
    return response;
  }

  request(
    route: string,
    headers: Record<string, string> = {},
    body?: string,
    withinMs = ANSWER_WITHIN_MS,
  ): Promise<Response> {
    return fetch(route, {
      method: body === undefined ? "GET" : "POST",
      headers: { ...headers, Authorization: `Bearer ${this.token}` },
      body,
      cache: "no-store",
      signal: AbortSignal.timeout(withinMs),
    });
  }
}
