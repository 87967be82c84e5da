// Everything that the editor asks of the disk and the core. It runs on its own thread.

import { mkdirSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { handoffMarkdown, inspectReport, type Violation } from "../../../../pkg/carrycost.js";
import { messageOf } from "../../../src/sources/types.ts";
import type { Places } from "../places.ts";
import type { EncodedView, Followed, LiveSession, Snapshot, View, Wishes } from "../protocol.ts";
import { Catalogue } from "./catalogue.ts";
import { isWithin, statOf } from "./files.ts";
import { Followers } from "./followers.ts";
import { Work } from "./work.ts";

/** The longest that a prompt cache lasts. A session that has been silent for longer is not live. */
const LIVE_FOR_MS = 3_600_000;
const MOST_LISTED = 30;

function isLive(writtenAt: number | undefined): boolean {
  return writtenAt !== undefined && Date.now() - writtenAt < LIVE_FOR_MS;
}

export class Reader {
  private readonly catalogue: Catalogue;
  private readonly followers: Followers;
  private readonly work: Work;

  constructor(
    private readonly places: Places,
    folders: string[],
  ) {
    this.catalogue = new Catalogue(places, folders);
    this.followers = new Followers(places);
    this.work = new Work(places.workHome);
  }

  /** Takes in the files and folders that have changed, and tells how things stand. */
  refresh(changed: string[], { pinned, isShown, cursor }: Wishes): Snapshot {
    for (const path of changed) this.catalogue.update(path);
    const isPinned = pinned !== null && statOf(pinned)?.isFile() === true;
    const path = isPinned ? pinned : (this.catalogue.ofWorkspace().next().value?.path ?? null);
    this.followers.keep((known) => known === path || isLive(statOf(known)?.mtimeMs));
    const isOfLedger = (file: string): boolean =>
      ["state", "data"].some((part) => isWithin(file, join(this.places.workHome, part)));
    const sweep = this.work.sweep(changed.some(isOfLedger), cursor);

    const problems = [this.followers.settingsProblem, this.work.problem].filter(
      (problem) => problem !== null,
    );
    if (pinned !== null && !isPinned) problems.push(`The pinned transcript is gone: ${pinned}`);
    const { followed, report } = this.follow(path, isShown, problems);
    const head: View["head"] = { path, isPinned, problems };
    const view: EncodedView | null = isShown
      ? { head: JSON.stringify(head), report, live: JSON.stringify(this.live()), work: this.work.board() }
      : null;
    return { followed, problems, sweep, view };
  }

  /** The workspace's latest sessions. */
  sessions(): LiveSession[] {
    const paths: string[] = [];
    for (const { path } of this.catalogue.ofWorkspace()) if (paths.push(path) === MOST_LISTED) break;
    return this.statuses(paths);
  }

  draft(path: string): string | null {
    const draft = this.followers.current(path).session.draft();
    return draft && handoffMarkdown(draft);
  }

  /** Saves includes or excludes where the binary keeps them, so that a crash leaves the old file or the new. */
  choose(path: string, files: string[], included: boolean): void {
    const { name, text } = this.followers.current(path).session.choose(files, included);
    const named = join(this.places.data, name);
    mkdirSync(dirname(named), { recursive: true, mode: 0o700 });
    const target = statOf(named) ? realpathSync(named) : named;
    const draft = `${target}.${process.pid}.tmp`;
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    renameSync(draft, target);
  }

  /** The rules that a step report breaks; none for other text. */
  violations(text: string): Violation[] {
    const check = inspectReport(text)?.check;
    // Any test plan may have a table of steps and outcomes.
    return check && (check.fresh !== null || /dogfood/i.test(text)) ? check.errors : [];
  }

  private follow(
    path: string | null,
    isShown: boolean,
    problems: string[],
  ): { followed: Followed | null; report: string } {
    try {
      if (path !== null) {
        const follower = this.followers.current(path);
        const notice = isLive(statOf(path)?.mtimeMs) ? follower.session.notice() : null;
        const problem = follower.session.problem();
        if (problem !== null) problems.push(problem);
        return {
          followed: { path, status: follower.status(), notice },
          report: isShown ? follower.report() : "null",
        };
      }
    } catch (error) {
      problems.push(`The session could not be read: ${messageOf(error)}`);
    }
    return { followed: null, report: "null" };
  }

  private live(): LiveSession[] {
    const written = this.catalogue.newestFirst().filter(({ stats }) => isLive(stats.mtimeMs));
    return this.statuses(written.map(({ path }) => path)).filter(({ status }) => status.reliable);
  }

  private statuses(paths: string[]): LiveSession[] {
    return paths.flatMap((path) => {
      try {
        return [{ path, status: this.followers.current(path).status() }];
      } catch {
        // It has gone, or it gets its message when it is followed.
        return [];
      }
    });
  }
}
