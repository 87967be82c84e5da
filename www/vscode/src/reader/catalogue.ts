// The agents' transcripts, and which of them belong to the workspace.

import { existsSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { projectOf, Session } from "../../../../pkg/carrycost.js";
import { SUBAGENT_FILE } from "../../../src/sources/subagents.ts";
import type { Places } from "../places.ts";
import { NotingDisk } from "./disk.ts";
import { chunksOf, entriesOf, isWithin, spelling, stampOf, statOf } from "./files.ts";

/** How much of a transcript is read to learn its project. */
const PEEK_BYTES = 1 << 20;
/** Deeper than any agent files its sessions; it also ends a circle of links. */
const MAX_DEPTH = 6;

export interface Transcript {
  path: string;
  stats: Stats;
  /** Absent until it is asked for, and null if the first rows name none. */
  project?: string | null | undefined;
}

export class Catalogue {
  private byPath = new Map<string, Transcript>();
  private readonly folders: string[];

  constructor(
    private readonly places: Places,
    folders: string[],
  ) {
    // An agent records where a link leads, and the editor shows the link.
    this.folders = folders.filter(existsSync).flatMap((folder) => [folder, realpathSync(folder)]);
  }

  /** Looks again at a file or folder that has changed, or at all the agents' folders within it. */
  update(changed: string): void {
    for (const root of this.places.transcripts) {
      if (isWithin(root, changed)) this.replace(root, 0);
      else if (isWithin(changed, root)) {
        const steps = relative(root, changed).split(sep);
        if (!steps.includes("subagents")) this.replace(join(root, ...steps), steps.length);
      }
    }
  }

  newestFirst(): Transcript[] {
    return [...this.byPath.values()].sort((one, other) => other.stats.mtimeMs - one.stats.mtimeMs);
  }

  /** The workspace's transcripts, newest first. Each is opened only when it is reached. */
  *ofWorkspace(): Generator<Transcript> {
    const disk = new NotingDisk(this.places);
    const projects = this.folders.map((folder) => projectOf(folder, disk));
    // Claude Code's folder name loses punctuation, so it decides only when the rows name no folder on this machine.
    const folderNames = projects.map((project) => project.replace(/[^a-z0-9]/giu, "-"));
    const isOurs = (named: string): boolean =>
      projects.some((project) => spelling(project) === spelling(named)) ||
      this.folders.some((folder) => isWithin(named, folder));
    for (const transcript of this.newestFirst()) {
      if (transcript.project === undefined) transcript.project = this.peekProject(transcript.path);
      const { path, project } = transcript;
      const isFiledHere = folderNames.includes(basename(dirname(path))) && !(project && disk.exists(project));
      if (isFiledHere || (project && isOurs(project))) yield transcript;
    }
  }

  private replace(top: string, depth: number): void {
    const found = [...transcriptsAt(top, depth)];
    for (const transcript of found) {
      const before = this.byPath.get(transcript.path);
      const { ino, size } = transcript.stats;
      const hasGrown = before?.project && before.stats.ino === ino && before.stats.size < size;
      if (hasGrown || stampOf(before?.stats) === stampOf(transcript.stats))
        transcript.project = before?.project;
    }
    for (const path of this.byPath.keys()) if (isWithin(path, top)) this.byPath.delete(path);
    for (const transcript of found) this.byPath.set(transcript.path, transcript);
  }

  private peekProject(path: string): string | null {
    const session = new Session({}, new NotingDisk(this.places));
    try {
      for (const chunk of chunksOf(path, 0, PEEK_BYTES, 16 << 10)) {
        session.push(chunk);
        const { project } = session.status();
        if (project !== null) return project;
      }
    } catch {
      // A file that cannot be read names no project, and gets its message if it is followed.
    } finally {
      session.free();
    }
    return null;
  }
}

function* transcriptsAt(path: string, depth: number): Generator<Transcript> {
  const [name, stats] = [basename(path), statOf(path)];
  if (stats?.isDirectory() && name !== "subagents" && depth < MAX_DEPTH) {
    for (const entry of entriesOf(path)) yield* transcriptsAt(join(path, entry.name), depth + 1);
  } else if (stats?.isFile() && stats.size > 0 && name.endsWith(".jsonl") && !SUBAGENT_FILE.test(name)) {
    yield { path, stats };
  }
}
