// Keeps the latest snapshot, and asks the reader for another whenever something changes.

import { join } from "node:path";
import * as vscode from "vscode";
import { places } from "../../../../pkg/carrycost.js";
import { messageOf } from "../../../src/sources/types.ts";
import { NodeHost } from "../host.ts";
import type { Head, Snapshot } from "../protocol.ts";
import { isWithin } from "../reader/files.ts";
import type { Reader } from "../reader/reader.ts";
import { environment, workspaceFolders } from "./environment.ts";
import { Mute } from "./mute.ts";
import { ReaderThread } from "./thread.ts";
import { bearsOnSpend, sessionFolders, watchFile, watchPlaces } from "./watch.ts";

/** A reply is written as several rows; this lets them land as one change. */
const SETTLE_MS = 100;
/** A session goes idle, an agent is killed, and a mute ends, with no file changing. */
const LOOK_AGAIN_MS = 30_000;
/** A watcher can miss the files in a folder that was made a moment after its parent, as a subagent's is. */
const LOOK_WHILE_SHOWN_MS = 12_000;
/** The core gives an ended session's successor a few seconds to show itself, and only then moves on. */
const LOOK_AFTER_CHANGE_MS = 4_000;

export class Monitor implements vscode.Disposable {
  private readonly emitter = new vscode.EventEmitter<Snapshot>();
  readonly onSnapshot = this.emitter.event;
  private readonly changes = new vscode.EventEmitter<string>();
  /** A file or folder that the overview rests on may have changed. */
  readonly onSpendChange = this.changes.event;
  private readonly restarts = new vscode.EventEmitter<void>();
  /** The folders have moved, so what was read before no longer holds. */
  readonly onRestart = this.restarts.event;
  snapshot: Snapshot | null = null;

  private places = places(new NodeHost(environment()));
  private thread: ReaderThread<Reader> | undefined;
  private watchers = watchPlaces(this.places, (path) => this.refresh(path));
  private fileWatcher: vscode.Disposable | undefined;
  private readonly changed = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private clock: NodeJS.Timeout | undefined;
  private readonly mute: Mute;
  private isDue = false;
  private isShown = false;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.mute = new Mute(context.globalState);
    const moves = (change: vscode.ConfigurationChangeEvent): boolean =>
      ["carrycost.environment", "claudeCode.environmentVariables"].some((key) =>
        change.affectsConfiguration(key),
      );
    context.subscriptions.push(
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (moves(change)) this.restart();
        else if (change.affectsConfiguration("carrycost")) this.refresh();
      }),
      // A watcher can miss a change, as on a network drive.
      vscode.window.onDidChangeWindowState(
        ({ focused }) => focused && this.refresh(...sessionFolders(this.places)),
      ),
    );
    this.refresh();
  }

  get reader(): ReaderThread<Reader> {
    if (!this.thread) {
      this.thread = new ReaderThread({
        kind: "workspace",
        environment: environment(),
        folders: workspaceFolders(),
      });
      this.refresh(join(this.places.workHome, "state"));
    }
    return this.thread;
  }

  /** With null, it goes back to the workspace's own session. */
  async pin(path: string | null): Promise<void> {
    await this.context.workspaceState.update("pinned", path ?? undefined);
    this.refresh();
  }

  /** Takes up the workspace's newest session, and goes on to that one's successors. */
  async followNewest(): Promise<void> {
    await this.reader.ask((reader) => reader.startOver());
    await this.pin(null);
  }

  async setMuted(isMuted: boolean): Promise<void> {
    await (isMuted ? this.mute.start() : this.mute.stop());
    this.refresh();
  }

  show(isShown: boolean): void {
    this.isShown = isShown;
    if (isShown) this.refresh();
  }

  refresh(...changed: string[]): void {
    for (const path of changed) {
      this.changed.add(path);
      if (bearsOnSpend(path, this.places)) this.changes.fire(path);
    }
    this.isDue = true;
    this.timer ??= setTimeout(async () => {
      try {
        await this.takeSnapshot();
      } finally {
        this.timer = undefined;
        if (this.isDue) this.refresh();
      }
    }, SETTLE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    clearTimeout(this.clock);
    this.isDue = false;
    for (const part of [this.thread, this.watchers, this.fileWatcher]) part?.dispose();
    this.thread = undefined;
  }

  private restart(): void {
    this.watchers.dispose();
    this.restarts.fire();
    this.thread?.dispose();
    this.thread = undefined;
    this.places = places(new NodeHost(environment()));
    this.watchers = watchPlaces(this.places, (path) => this.refresh(path));
    this.refresh();
  }

  private listsOtherFolders(): boolean {
    return String(places(new NodeHost(environment())).listedFolders) !== String(this.places.listedFolders);
  }

  private async takeSnapshot(): Promise<void> {
    const { reader, context } = this;
    const [changed, cursorKey] = [[...this.changed], `cursor:${this.places.workHome}`];
    this.changed.clear();
    this.isDue = false;
    if (changed.some((path) => isWithin(this.places.settings, path)) && this.listsOtherFolders()) {
      return this.restart();
    }
    const wishes = {
      pinned: context.workspaceState.get<string>("pinned") ?? null,
      isShown: this.isShown,
      cursor: context.globalState.get<string>(cursorKey) ?? null,
      muted: this.mute.inWords(Date.now()),
    };
    const snapshot = await reader
      .ask((it) => it.refresh(changed, wishes))
      .catch((error) => this.giveUp(reader, error));
    if (!snapshot) return;
    const { followed, sweep } = snapshot;
    if (sweep && sweep.cursor !== wishes.cursor) await context.globalState.update(cursorKey, sweep.cursor);
    if (followed?.path !== this.snapshot?.followed?.path) {
      this.fileWatcher?.dispose();
      this.fileWatcher = followed ? watchFile(followed.path, (path) => this.refresh(path)) : undefined;
    }
    for (const path of snapshot.grown) this.changes.fire(path);
    clearTimeout(this.clock);
    if (snapshot.isTimely || this.mute.endAfter(Date.now()) !== null) {
      const usualMs = this.isShown ? LOOK_WHILE_SHOWN_MS : LOOK_AGAIN_MS;
      this.clock = setTimeout(() => this.refresh(), changed.length > 0 ? LOOK_AFTER_CHANGE_MS : usualMs);
    }
    this.snapshot = snapshot;
    this.emitter.fire(snapshot);
  }

  /** The next change starts a new reader. One that has been replaced already has nothing to say. */
  private giveUp(reader: ReaderThread<Reader>, error: unknown): Snapshot | null {
    if (reader !== this.thread) return null;
    reader.dispose();
    this.thread = undefined;
    const problems = [`The reader stopped: ${messageOf(error)}`];
    const head: Head = {
      path: null,
      isPinned: false,
      isElsewhere: false,
      gone: null,
      others: 0,
      muted: null,
      problems,
    };
    const view = {
      head: JSON.stringify(head),
      words: "null",
      report: "null",
      live: "[]",
      work: "null",
      hasSeveral: "false",
    };
    return { head, followed: null, alerting: [], grown: [], isTimely: false, sweep: null, view };
  }
}
