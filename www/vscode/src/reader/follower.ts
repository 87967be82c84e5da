// Keeps a session in step with its files: it reads what is new, and starts over when the past changed.

import { type Stats, statSync } from "node:fs";
import { Session, type Settings, type Status } from "../../../../pkg/carrycost.js";
import type { Places } from "../places.ts";
import { NotingDisk } from "./disk.ts";
import { bytesOf, chunksOf, stampOf } from "./files.ts";
import { Subagents } from "./subagents.ts";

/** Comparing both ends of what was read finds a rewrite without reading the file again. */
const SAMPLE_BYTES = 2_048;

interface Mark {
  stats: Stats;
  ends: Buffer;
}

function endsOf(path: string, end: number): Buffer {
  const length = Math.min(end, SAMPLE_BYTES);
  return Buffer.concat([bytesOf(path, 0, length), bytesOf(path, end - length, end)]);
}

function hasOnlyGrown(path: string, now: Stats, { stats, ends }: Mark): boolean {
  return now.ino === stats.ino && now.size > stats.size && endsOf(path, stats.size).equals(ends);
}

export class Follower {
  readonly session: Session;
  private readonly disk: NotingDisk;
  private readonly subagents: Subagents;
  private readonly marks = new Map<string, Mark>();
  private known: { status?: Status; report?: string } = {};

  constructor(
    private readonly path: string,
    settings: Settings,
    places: Places,
  ) {
    this.disk = new NotingDisk(places);
    this.session = new Session(settings, this.disk);
    this.subagents = new Subagents(path);
  }

  /** False when what was read no longer holds, and a new follower must take over. */
  readOn(): boolean {
    if (this.disk.hasChanged() || !this.readFile(this.path)) return false;
    const { agent, sessionId } = this.status();
    const files = agent === "claude" ? this.subagents.files(sessionId) : [];
    const isStillThere = (marked: string): boolean => marked === this.path || files.includes(marked);
    return [...this.marks.keys()].every(isStillThere) && files.every((file) => this.readFile(file));
  }

  status(): Status {
    this.known.status ??= this.session.status();
    return this.known.status;
  }

  /** As JSON. */
  report(): string {
    this.known.report ??= JSON.stringify(this.session.report());
    return this.known.report;
  }

  private readFile(path: string): boolean {
    const [stats, mark] = [statSync(path), this.marks.get(path)];
    if (mark && stampOf(mark.stats) === stampOf(stats)) return true;
    if (mark && !hasOnlyGrown(path, stats, mark)) return false;
    // Taken first, so that a rewrite during a long read is noticed by the next.
    this.marks.set(path, { stats, ends: endsOf(path, stats.size) });
    this.known = {};
    for (const chunk of chunksOf(path, mark?.stats.size ?? 0, stats.size)) {
      if (path === this.path) this.session.push(chunk);
      else this.session.pushSubagent(path, chunk);
    }
    return true;
  }
}
