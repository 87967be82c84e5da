// Asks the history's thread, which runs only once somebody has looked at the overview.

import * as vscode from "vscode";
import type { OverviewQuery } from "../../../../pkg/carrycost.js";
import type { History } from "../reader/history.ts";
import { environment } from "./environment.ts";
import type { Monitor } from "./monitor.ts";
import { ReaderThread } from "./thread.ts";

/** This long after the last question, the thread ends and gives its memory back. */
const KEPT_FOR_MS = 3_600_000;

export class OverviewReader implements vscode.Disposable {
  private thread: ReaderThread<History> | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Since the last question. Nothing is read until the next. */
  private readonly changed = new Set<string>();
  private readonly listeners: vscode.Disposable;

  constructor(monitor: Monitor) {
    this.listeners = vscode.Disposable.from(
      monitor.onChange((path) => this.thread && this.changed.add(path)),
      monitor.onRestart(() => this.stop()),
    );
  }

  /** A `Summary`, as JSON. */
  summary(query: OverviewQuery): Promise<string> {
    const changed = [...this.changed];
    this.changed.clear();
    return this.running().ask((history) => history.summary(changed, query));
  }

  pathOf(sessionId: string): Promise<string | undefined> {
    return this.running().ask((history) => history.pathOf(sessionId));
  }

  dispose(): void {
    this.listeners.dispose();
    this.stop();
  }

  private running(): ReaderThread<History> {
    if (this.thread?.hasEnded) this.stop();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stop(), KEPT_FOR_MS);
    this.thread ??= new ReaderThread({ kind: "history", environment: environment() });
    return this.thread;
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.thread?.dispose();
    this.thread = undefined;
    this.changed.clear();
  }
}
