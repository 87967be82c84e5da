// The history that `carrycost view` serves, kept up to date while it is on show.

import type { LiveSource } from "./live.ts";
import { Store } from "./store.ts";
import type { HistorySource, NamedReport } from "./types.ts";

/** The first answer waits until every transcript has been read into the history. */
const ANSWER_WITHIN_MS = 600_000;
const POLL_MS = 3_000;
/** While the history changes, the pause after an answer lasts this many times as long as the answer took. */
const PAUSE_WHILE_BUSY = 3;
/** Words such as "resets in 2h" age while nothing changes. This pause keeps renewing them to 0.1% of the time. */
const PAUSE_WHILE_IDLE = 1_000;
const LEAST_IDLE_PAUSE_MS = 60_000;
/** A slower answer has read a whole history, and says nothing of the next. */
const SLOWEST_USUAL_MS = 3_000;

interface Question {
  route: string;
  body?: string;
}

interface Asked extends Question {
  answer: Promise<unknown>;
}

async function ask<Answer>(server: LiveSource, { route, body }: Question): Promise<Answer> {
  const headers = { "Content-Type": "application/json" };
  const response = await server.request(route, headers, body, ANSWER_WITHIN_MS).catch(async () => {
    await server.refresh();
    throw new Error("carrycost view does not answer.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error((answer as { error: string }).error);
  return answer as Answer;
}

/** Its source is replaced once a newer answer to the page's question is at hand, so the page never waits for one. */
export class FollowedHistory extends Store<{ source: HistorySource | null }> {
  /** What the page asked last. */
  private latest: Asked | null = null;
  /** The server's revision before that was answered, or null if it did not tell. */
  private revision: string | null = null;
  private answered = { at: 0, tookMs: 0 };

  constructor(private readonly server: LiveSource) {
    super({ source: null });
  }

  /** Follows the history until the function that it returns is called. */
  start(): () => void {
    let isStopped = false;
    const follow = async (): Promise<void> => {
      this.revision = await this.askRevision();
      this.update({ source: this.source() });
      while (!isStopped) {
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        if (!isStopped && !document.hidden && this.server.state.connection === "live")
          await this.renewIfDue();
      }
    };
    void follow();
    return () => {
      isStopped = true;
    };
  }

  private async askRevision(): Promise<string | null> {
    const answer = await ask<{ revision: string }>(this.server, { route: "/api/revision" }).catch(() => null);
    return answer?.revision ?? null;
  }

  private async renewIfDue(): Promise<void> {
    await this.latest?.answer.catch(() => {});
    const [revision, { at, tookMs }] = [await this.askRevision(), this.answered];
    if (revision === null || this.latest === null) return;
    const pause =
      revision !== this.revision
        ? Math.min(tookMs, SLOWEST_USUAL_MS) * PAUSE_WHILE_BUSY
        : Math.max(Math.min(tookMs, SLOWEST_USUAL_MS) * PAUSE_WHILE_IDLE, LEAST_IDLE_PAUSE_MS);
    if (performance.now() < at + pause) return;
    this.revision = revision;
    const renewed = this.send(this.latest);
    await renewed.answer.catch(() => {});
    // With the connection lost, the last figures stay, and are asked for again when it is back.
    if (this.server.state.connection !== "live") this.revision = null;
    else if (this.latest === renewed) this.update({ source: this.source(renewed) });
  }

  private send({ route, body }: Question): Asked {
    const start = performance.now();
    const answer = ask(this.server, { route, body });
    const note = (): void => {
      this.answered = { at: performance.now(), tookMs: performance.now() - start };
    };
    answer.then(note, note);
    this.latest = { route, body, answer };
    return this.latest;
  }

  private source(ready?: Asked): HistorySource {
    const answerTo = <Answer>(route: string, body?: string): Promise<Answer> => {
      const isReady = ready === this.latest && ready.route === route && ready.body === body;
      return (isReady ? ready : this.send({ route, body })).answer as Promise<Answer>;
    };
    return {
      usualSince: "30d",
      overview: (query) => answerTo("/api/overview", JSON.stringify(query)),
      session: async (id) => ({
        ...(await answerTo<NamedReport>(`/api/sessions/${encodeURIComponent(id)}`)),
        id,
      }),
    };
  }
}

/** The view that the page starts with, where its address names none. */
export async function firstView(server: LiveSource): Promise<string> {
  return (await ask<{ view: string }>(server, { route: "/api/start" })).view;
}
