// The files in which Claude Code keeps a session's subagents. The rules are those of the binary.

import { basename, dirname, join } from "node:path";
import { SUBAGENT_FILE } from "../../../src/sources/subagents.ts";
import { bytesOf, entriesOf } from "./files.ts";

const FIRST_ROW_BYTES = 1 << 20;

function filesIn(folder: string, depth: number): string[] {
  return entriesOf(folder)
    .sort((one, other) => (one.name < other.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && depth > 1) return filesIn(path, depth - 1);
      return entry.isFile() && SUBAGENT_FILE.test(entry.name) ? [path] : [];
    });
}

export class Subagents {
  private readonly isOurs = new Map<string, boolean>();

  constructor(private readonly transcript: string) {}

  /** Those in the folder named after the transcript, and those that older versions put beside it. */
  files(sessionId: string | null): string[] {
    const folder = dirname(this.transcript);
    const beside = sessionId ? filesIn(folder, 1).filter((file) => this.firstRowNames(file, sessionId)) : [];
    return [...filesIn(join(folder, basename(this.transcript, ".jsonl")), 5), ...beside];
  }

  private firstRowNames(file: string, sessionId: string): boolean {
    if (!this.isOurs.has(file)) {
      const head = bytesOf(file, 0, FIRST_ROW_BYTES);
      const end = head.indexOf("\n");
      if (end < 0) return head.includes(`"${sessionId}"`);
      this.isOurs.set(file, head.subarray(0, end).includes(`"${sessionId}"`));
    }
    return this.isOurs.get(file) === true;
  }
}
