// Which session a Claude Code subagent's file belongs to. The rules are those of the binary.

import type { Entry } from "./types.ts";

export const SUBAGENT_FILE = /^(agent-.*\.jsonl|calls\.jsonl\.record)$/;
const FIRST_ROW_BYTES = 1 << 20;

export function isSubagentFile({ file }: Entry): boolean {
  return SUBAGENT_FILE.test(file.name);
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

async function sessionNamedBy({ file }: Entry): Promise<string | undefined> {
  // An unreadable file stays unclaimed, and gets its message when it is opened on its own.
  const head = await file
    .slice(0, FIRST_ROW_BYTES)
    .text()
    .catch(() => "");
  return /"sessionId"\s*:\s*"([^"]+)"/.exec(head)?.[1];
}

/** The subagent files that no session has taken yet. */
export class SubagentFiles {
  private readonly named = new Map<Entry, string | undefined>();
  readonly unclaimed: Set<Entry>;

  constructor(entries: Entry[]) {
    this.unclaimed = new Set(entries.filter(isSubagentFile).sort((a, b) => (a.path < b.path ? -1 : 1)));
  }

  /** Takes those in the folder named after the transcript, then those beside it that name its session. */
  async claim(transcript: Entry, sessionId: string | null | undefined): Promise<Entry[]> {
    if (isSubagentFile(transcript)) return [];
    const ownFolder = `${transcript.path.replace(/\.[^./]*$/, "")}/`;
    const nested: Entry[] = [];
    const beside: Entry[] = [];
    for (const entry of this.unclaimed) {
      if (entry.path.startsWith(ownFolder)) {
        nested.push(entry);
      } else if (sessionId && folderOf(entry.path) === folderOf(transcript.path)) {
        if (!this.named.has(entry)) this.named.set(entry, await sessionNamedBy(entry));
        if (this.named.get(entry) === sessionId) beside.push(entry);
      }
    }
    const claimed = [...nested, ...beside];
    for (const entry of claimed) this.unclaimed.delete(entry);
    return claimed;
  }
}
