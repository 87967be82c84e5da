// Which of the sessions' signals to tell, and for how long. It knows nothing of the editor.

import { signalOf } from "../../../src/signal.ts";
import type { Reading } from "../protocol.ts";
import { shortened } from "./plain.ts";

const MOST_REMEMBERED = 200;

/** What has been told, which outlasts the window. */
export interface Told {
  get(): string[];
  set(told: string[]): void;
}

/** A notification that can be changed and taken back. */
export interface Toast {
  /** False once the user has answered or closed it. */
  readonly isOpen: boolean;
  say(text: string, session: Reading): void;
  close(): void;
}

export class Alerts {
  /** By the session's path. */
  private readonly toasts = new Map<string, Toast>();

  constructor(
    private readonly told: Told,
    private readonly open: () => Toast,
  ) {}

  /** Tells each notice once. A session has at most one toast, which says what holds now and goes when its advice does. */
  update(sessions: Reading[], now: number): void {
    const advised = sessions.filter((session) => signalOf(session, now).notice !== null);
    for (const [path, toast] of this.toasts) {
      if (toast.isOpen && advised.some((session) => session.path === path)) continue;
      toast.close();
      this.toasts.delete(path);
    }
    for (const session of advised) {
      const { path, status, words } = session;
      const { notice, headline, reason } = signalOf(session, now);
      const alert = `${status.segment}.${notice} ${path}`;
      if (!this.told.get().includes(alert)) {
        this.told.set([alert, ...this.told.get()].slice(0, MOST_REMEMBERED));
        if (!this.toasts.has(path)) this.toasts.set(path, this.open());
      }
      this.toasts.get(path)?.say(`${headline}: “${shortened(words.name, 60)}”. ${reason}`, session);
    }
  }
}
