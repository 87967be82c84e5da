// Reads one batch of files off the main thread.

import init from "../../../pkg/carrycost.js";
import { type Reading, readContent, UNRECOGNISED } from "./readers.ts";
import { isSubagentFile, SubagentFiles } from "./subagents.ts";
import { type Entry, messageOf, type ReadRequest, type WorkerReply } from "./types.ts";

const reply = (message: WorkerReply): void => self.postMessage(message);
const refuse = (path: string, cause: string): void => reply({ type: "problem", problem: { path, cause } });

function progressOver(entries: Entry[]): Reading["reached"] {
  const bytesInAll = entries.reduce((sum, { file }) => sum + file.size, 0);
  const offsets = new Map<Entry, number>();
  let bytesRead = 0;
  return (entry, offset) => {
    const before = offsets.get(entry) ?? 0;
    if (offset <= before) return;
    offsets.set(entry, offset);
    bytesRead += offset - before;
    reply({ type: "progress", progress: { path: entry.path, bytesRead, bytesInAll } });
  };
}

/** A folder holds much besides transcripts, and only what was meant as one is worth a message. */
function wasMeant({ path }: Entry): boolean {
  return !path.includes("/") || /\.(jsonl|events)$/i.test(path);
}

function causeOf(error: unknown): string {
  return error instanceof DOMException
    ? "could not be read. If it has changed or moved, open it again."
    : `could not be read: ${messageOf(error)}`;
}

/** Whether the file gave something to show. */
async function open(entry: Entry, reading: Reading): Promise<boolean> {
  try {
    const content = await readContent(entry, reading);
    if (content) reply({ type: "content", content });
    else if (wasMeant(entry)) refuse(entry.path, entry.file.size === 0 ? "is empty." : UNRECOGNISED);
    return content !== null;
  } catch (error) {
    refuse(entry.path, causeOf(error));
    return false;
  } finally {
    reading.reached(entry, entry.file.size);
  }
}

async function readAll({ wasm, entries, settings }: ReadRequest): Promise<void> {
  await init({ module_or_path: wasm });
  // The newest is the one that the page shows while the rest load.
  entries.sort((a, b) => b.file.lastModified - a.file.lastModified);
  const subagents = new SubagentFiles(entries);
  const reading = { settings, subagents, reached: progressOver(entries) };
  const topFolder = ({ path }: Entry): string => path.slice(0, path.indexOf("/") + 1);
  const barren = new Set(entries.map(topFolder).filter(Boolean));
  // Subagent files that no transcript claims are left in the set, and open on their own.
  for (const group of [entries.filter((entry) => !isSubagentFile(entry)), subagents.unclaimed]) {
    for (const entry of group) {
      if (await open(entry, reading)) barren.delete(topFolder(entry));
    }
  }
  for (const folder of barren) refuse(folder, "holds no transcript.");
}

self.onmessage = ({ data }: MessageEvent<ReadRequest>) => {
  readAll(data).then(
    () => reply({ type: "done" }),
    (error: unknown) => reply({ type: "failed", message: messageOf(error) }),
  );
};
