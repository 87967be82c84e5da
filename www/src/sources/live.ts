// The session that `carrycost view` follows.

import type { ModelPrice, Report, SessionWords, WorkBoard } from "../../../pkg/carrycost.js";
import { Store } from "./store.ts";

const POLL_MS = 2_000;
const WORK_POLL_MS = 5_000;
/** Three of the server's ticks, and a margin. */
const SILENCE_MS = 10_000;
const ANSWER_WITHIN_MS = 30_000;

/** `refused`: the server answers, but not to this page's token. */
export type Connection = "connecting" | "live" | "polling" | "offline" | "refused";

export interface Snapshot {
  name: string | null;
  problem: string | null;
  words: SessionWords | null;
  report: Report | null;
}

export interface LiveState {
  connection: Connection;
  snapshot: Snapshot | null;
  /** The work ledger, or why it could not be read. */
  work: WorkBoard | { error: string } | null;
}

export class LiveSource extends Store<LiveState> {
  private events: EventSource | null = null;
  private etag: string | null = null;
  private running: Promise<void> = Promise.resolve();
  private waiting: Promise<void> | null = null;

  constructor(private readonly token: string) {
    super({ connection: "connecting", snapshot: null, work: null });
  }

  start(): void {
    this.listen();
    void this.poll();
    void this.pollWork();
  }

  readonly choose = (paths: string[], included: boolean): Promise<void> => {
    return this.save("/api/overrides", { paths, choice: included ? "include" : "exclude" });
  };

  readonly setPrice = (model: string, price: ModelPrice | null): Promise<void> => {
    return this.save("/api/prices", { model, price });
  };

  private get isStreaming(): boolean {
    return this.events?.readyState === EventSource.OPEN;
  }

  private listen(): void {
    const events = new EventSource(`/api/events?token=${encodeURIComponent(this.token)}`);
    this.events = events;
    // The browser's own retries end for good at the first error status, so `poll` does the retrying.
    const giveUp = (): void => {
      clearTimeout(silence);
      events.close();
      this.events = null;
      void this.refresh();
    };
    // A connection can die without an error, as when a laptop sleeps.
    let silence = setTimeout(giveUp, SILENCE_MS);
    events.addEventListener("tick", () => {
      clearTimeout(silence);
      silence = setTimeout(giveUp, SILENCE_MS);
    });
    events.addEventListener("scan", () => void this.refresh());
    events.addEventListener("error", giveUp);
  }

  private async poll(): Promise<void> {
    if (this.state.connection !== "live") {
      await this.refresh();
      if (!this.events && this.state.connection === "polling") this.listen();
    }
    setTimeout(() => void this.poll(), POLL_MS);
  }

  private async pollWork(): Promise<void> {
    // A lost connection has its own notice, and the last cards stay.
    if (!document.hidden && !["offline", "refused"].includes(this.state.connection)) {
      await this.request("/api/work", {})
        .then(async (response) => {
          if (response.ok || response.status === 400) this.update({ work: await response.json() });
        })
        .catch(() => {});
    }
    setTimeout(() => void this.pollWork(), WORK_POLL_MS);
  }

  /** One request at a time, and at most one waiting, so that an old answer never overwrites a new one. */
  private refresh(): Promise<void> {
    this.waiting ??= this.running.then(() => {
      this.waiting = null;
      this.running = this.fetchSnapshot();
      return this.running;
    });
    return this.waiting;
  }

  private async fetchSnapshot(): Promise<void> {
    try {
      const response = await this.request("/api/report", this.etag ? { "If-None-Match": this.etag } : {});
      if (response.status === 401 || response.status === 403) return this.update({ connection: "refused" });
      if (!response.ok && response.status !== 304) return this.update({ connection: "offline" });
      const snapshot = response.ok ? ((await response.json()) as Snapshot) : this.state.snapshot;
      if (response.ok) this.etag = response.headers.get("ETag");
      this.update({ snapshot, connection: this.isStreaming ? "live" : "polling" });
    } catch {
      this.update({ connection: "offline" });
    }
  }

  private async save(route: string, change: object): Promise<void> {
    const headers = { "Content-Type": "application/json" };
    const response = await this.request(route, headers, JSON.stringify(change)).catch(() => {
      throw new Error("carrycost view does not answer.");
    });
    if (!response.ok) throw new Error(((await response.json()) as { error: string }).error);
    await this.refresh();
  }

  private request(route: string, headers: Record<string, string>, body?: string): Promise<Response> {
    return fetch(route, {
      method: body === undefined ? "GET" : "POST",
      headers: { ...headers, Authorization: `Bearer ${this.token}` },
      body,
      cache: "no-store",
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    });
  }
}
