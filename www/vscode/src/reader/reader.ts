// Everything that the editor asks of the disk and the core. It runs on its own thread.

import { basename, join } from "node:path";
import {
  Catalogue,
  errorsIfReport,
  type Host,
  handoffMarkdown,
  type Places,
  places,
  type SessionWords,
  type Violation,
  Watch,
} from "../../../../pkg/carrycost.js";
import { messageOf } from "../../../src/sources/types.ts";
import type { EncodedView, Head, Reading, Snapshot, Wishes } from "../protocol.ts";
import { isWithin, statOf } from "./files.ts";
import { OpenSessions } from "./open.ts";
import { changeOverrides } from "./overrides.ts";
import { Work } from "./work.ts";

const MOST_LISTED = 30;

export class Reader {
  private readonly places: Places;
  private readonly catalogue: Catalogue;
  private readonly open: OpenSessions;
  private readonly work: Work;
  private watch: Watch;
  /** The session last shown, to name it if its file goes. */
  private shown: Reading | null = null;
  private hadSeveral = false;

  constructor(
    private readonly host: Host,
    private readonly folders: string[],
  ) {
    this.places = places(host);
    this.catalogue = new Catalogue(host);
    this.watch = new Watch(host, folders);
    this.open = new OpenSessions(host, this.catalogue, this.places);
    this.work = new Work(this.places.workHome);
  }

  /** Takes in the files and folders that have changed, and tells how things stand. */
  refresh(changed: string[], { pinned, isShown, cursor }: Wishes): Snapshot {
    const { catalogue, watch, open, work } = this;
    for (const path of changed) catalogue.update(path);
    const now = Date.now();
    const [own, live] = [watch.update(catalogue, now), catalogue.live(now)];
    const [path, others] = [pinned ?? own, watch.others(catalogue, now)];
    open.keep([path, ...live]);
    // Every tool call touches a `.busy-seen` file, which says nothing about the cards.
    const isOfLedger = (file: string): boolean =>
      !file.endsWith(".busy-seen") &&
      ["state", "data"].some((part) => isWithin(file, join(this.places.workHome, part)));
    const sweep = work.sweep(changed.some(isOfLedger), cursor);

    const head: Head = {
      path,
      isPinned: pinned !== null,
      isElsewhere: pinned !== null && !watch.sessions(catalogue).includes(pinned),
      gone: path !== null && !statOf(path) ? this.lastNameOf(path) : null,
      // Who has pinned a session has chosen among them.
      others: pinned === null ? others.length : 0,
      problems: [open.settingsProblem, work.problem].filter((problem) => problem !== null),
    };
    let [followed, report]: [Reading | null, string] = [null, "null"];
    try {
      if (path !== null && head.gone === null) {
        const session = open.current(path);
        const { follower, status } = session;
        const problem = follower.problem();
        if (problem !== null) head.problems.push(problem);
        if (isShown) report = session.report ??= JSON.stringify(follower.report());
        followed = this.shown = { path, status, words: follower.words(catalogue) };
        const fault = followed.words.autopilotFault;
        if (fault !== null) head.problems.push(`The autopilot is on, but not at work: ${fault}`);
      }
    } catch (error) {
      head.problems.push(`The session could not be read: ${messageOf(error)}`);
    }
    const atWork = others.filter((other) => changed.some((file) => isWithin(file, other)));
    const alerting = this.readings(live.filter((session) => [path, own, ...atWork].includes(session)));
    const view: EncodedView | null = isShown
      ? {
          head: JSON.stringify(head),
          words: JSON.stringify(followed?.words ?? null),
          report,
          live: JSON.stringify(this.readings(live).filter(({ status }) => status.reliable)),
          work: work.board(),
          history: JSON.stringify(this.hasHistory() ? { settingsStamp: open.settingsStamp } : null),
        }
      : null;
    return { head, followed, alerting, sweep, view };
  }

  /** Lets go of the session on show, so that the next refresh takes the newest. */
  startOver(): void {
    this.watch.free();
    this.watch = new Watch(this.host, this.folders);
  }

  /** The workspace's latest sessions. */
  sessions(): Reading[] {
    return this.readings(this.watch.sessions(this.catalogue).slice(0, MOST_LISTED));
  }

  /** A handoff drafted from the transcript, with the session's words. */
  draft(path: string): { words: SessionWords; text: string } | null {
    const { follower } = this.open.current(path);
    const draft = follower.draft();
    return draft && { words: follower.words(this.catalogue), text: handoffMarkdown(draft) };
  }

  choose(path: string, files: string[], included: boolean): void {
    const { follower } = this.open.current(path);
    changeOverrides(this.places, () => follower.choose(files, included));
  }

  violations(text: string): Violation[] {
    return errorsIfReport(text);
  }

  private hasHistory(): boolean {
    this.hadSeveral ||= this.catalogue.sessions().length > 1;
    return this.hadSeveral;
  }

  private lastNameOf(path: string): string {
    return (this.shown?.path === path && this.shown.words.name) || basename(path);
  }

  private readings(paths: string[]): Reading[] {
    return paths.flatMap((path) => {
      try {
        const { follower, status } = this.open.current(path);
        return [{ path, status, words: follower.words(this.catalogue) }];
      } catch {
        // It has gone, or it gets its message when it is followed.
        return [];
      }
    });
  }
}
