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
import type { EncodedView, Head, Opened, Reading, Snapshot, Wishes } from "../protocol.ts";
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
  /** The session last chosen in the overview. It stays open, so that its new calls cost little to add. */
  private opened: string | null = null;
  /** The workspace's other live sessions that have written since the window opened. */
  private atWork: string[] = [];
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
  refresh(changed: string[], { pinned, isShown, cursor, muted }: Wishes): Snapshot {
    const { catalogue, watch, open, work } = this;
    for (const path of changed) catalogue.update(path);
    const now = Date.now();
    const [own, live] = [watch.update(catalogue, now), catalogue.live(now)];
    const [path, others] = [pinned ?? own, watch.others(catalogue, now)];
    open.keep([path, isShown ? this.opened : null, ...live]);
    if (changed.some((file) => isWithin(file, join(this.places.data, "autopilot")))) open.dropReports();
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
      muted,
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
        followed = this.shown = { path, status, words: follower.wordsAt(catalogue, now) };
        const fault = followed.words.autopilotFault;
        if (fault !== null) head.problems.push(`The autopilot is on, but not at work: ${fault}`);
      }
    } catch (error) {
      head.problems.push(`The session could not be read: ${messageOf(error)}`);
    }
    const hasWritten = (other: string): boolean =>
      this.atWork.includes(other) || changed.some((file) => isWithin(file, other));
    this.atWork = others.filter(hasWritten);
    const alerting = this.readings(live.filter((session) => [path, own, ...this.atWork].includes(session)));
    const view: EncodedView | null = isShown
      ? {
          head: JSON.stringify(head),
          words: JSON.stringify(followed?.words ?? null),
          report,
          live: JSON.stringify(this.readings(live).filter(({ status }) => status.reliable)),
          work: work.board(),
          hasSeveral: JSON.stringify(this.hasSeveral()),
        }
      : null;
    return { head, followed, alerting, grown: open.takeGrown(), isTimely: live.length > 0, sweep, view };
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

  /** An `Opened` as JSON, or null if no transcript has this id. The followed session stays as it is. */
  session(id: string): string {
    const path = this.catalogue.pathOf(id);
    if (path === undefined || !statOf(path)) return "null";
    this.opened = path;
    const { follower } = this.open.current(path);
    const opened: Opened = {
      path,
      words: follower.wordsAt(this.catalogue, Date.now()),
      report: follower.report(),
    };
    return JSON.stringify(opened);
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

  private hasSeveral(): boolean {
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
        return [{ path, status, words: follower.wordsAt(this.catalogue, Date.now()) }];
      } catch {
        // It has gone, or it gets its message when it is followed.
        return [];
      }
    });
  }
}
