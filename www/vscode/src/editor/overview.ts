// The overview: the carrycost command's where that answers, and else one from the transcripts, on a thread of its own.

import * as vscode from "vscode";
import type { OverviewQuery } from "../../../../pkg/carrycost.js";
import { NodeHost } from "../host.ts";
import type { History } from "../reader/history.ts";
import { askBinary } from "./binary.ts";
import { environment, workspaceFolders } from "./environment.ts";
import type { Monitor } from "./monitor.ts";
import { Renewal } from "./renewal.ts";
import { ReaderThread } from "./thread.ts";

/** This long after the last question, the thread ends and gives its memory back. */
const KEPT_FOR_MS = 3_600_000;

export class OverviewReader implements vscode.Disposable {
  private readonly outdatings = new vscode.EventEmitter<void>();
  /** A page that shows the overview should ask for it again. */
  readonly onOutdated = this.outdatings.event;
  private readonly renewal = new Renewal(() => this.outdatings.fire());
  private readonly ending = new AbortController();
  private thread: ReaderThread<History> | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Since the thread's last question. Nothing is read until the next. */
  private readonly changed = new Set<string>();
  private readonly listeners: vscode.Disposable;

  constructor(monitor: Monitor) {
    this.listeners = vscode.Disposable.from(
      monitor.onSpendChange((path) => {
        if (this.thread) this.changed.add(path);
        this.renewal.noteChange();
      }),
      monitor.onRestart(() => {
        this.stopThread();
        this.renewal.noteChange();
      }),
    );
  }

  /** A `Summary`, as JSON. */
  summary(query: OverviewQuery): Promise<string> {
    return this.renewal.during(async () => {
      const variables = environment();
      const around = { host: new NodeHost(variables), environment: variables, folders: workspaceFolders() };
      const stored = await askBinary(around, query, this.ending.signal);
      if ("summary" in stored) return stored.summary;
      const changed = [...this.changed];
      this.changed.clear();
      return this.runningThread().ask((history) => history.summary(changed, query, stored.obstacle));
    });
  }

  dispose(): void {
    this.ending.abort();
    this.listeners.dispose();
    this.renewal.dispose();
    this.stopThread();
  }

  private runningThread(): ReaderThread<History> {
    if (this.thread?.hasEnded) this.stopThread();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stopThread(), KEPT_FOR_MS);
    this.thread ??= new ReaderThread({ kind: "history", environment: environment() });
    return this.thread;
  }

  private stopThread(): void {
    clearTimeout(this.timer);
    this.thread?.dispose();
    this.thread = undefined;
    this.changed.clear();
  }
}
