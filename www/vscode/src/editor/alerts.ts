// Which of the sessions' signals to tell. It knows nothing of the editor.

import { signalOf } from "../../../src/signal.ts";
import type { Reading } from "../protocol.ts";

const MOST_REMEMBERED = 200;
/** An extension cannot withdraw a notification, so a session's next one waits this long for an answer to its last. */
const PATIENCE_MS = 30 * 60_000;

/** What has been told, which outlasts the window. */
export interface Told {
  get(): string[];
  set(told: string[]): void;
}

export class Alerts {
  /** When each session's unanswered notification was shown. */
  private readonly unanswered = new Map<string, number>();

  constructor(
    private readonly told: Told,
    /** Resolves when the user has answered or closed it. */
    private readonly show: (text: string, session: Reading) => Promise<void>,
  ) {}

  /** Tells each notice of the signal once, and never piles one on another. */
  consider(session: Reading, now: number): void {
    const { path, status, words } = session;
    const { notice, headline, reason } = signalOf(session, now);
    const alert = `${status.segment}.${notice} ${path}`;
    if (notice === null || this.told.get().includes(alert)) return;
    this.told.set([alert, ...this.told.get()].slice(0, MOST_REMEMBERED));
    if (now - (this.unanswered.get(path) ?? 0) < PATIENCE_MS) return;
    this.unanswered.set(path, now);
    void this.show(`${words.name}: ${headline}. ${reason}`, session).finally(() => {
      if (this.unanswered.get(path) === now) this.unanswered.delete(path);
    });
  }
}
