// Reads one batch of files off the main thread.

import init, { agentNames, Catalogue } from "../../../pkg/carrycost.js";
import { FilesHost } from "./host.ts";
import { MAX_LEDGER_MEGABYTES, type Reading, readContent } from "./readers.ts";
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
  return !path.includes("/") || /\.(jsonl(\.zst)?|events)$/i.test(path);
}

function whyUnrecognised({ file }: Entry): string {
  return file.size === 0
    ? "is empty."
    : `is not a transcript of ${agentNames("or")}, nor a ledger of up to ${MAX_LEDGER_MEGABYTES} MB.`;
}

/** Whether the file gave something to show. */
async function open(entry: Entry, place: string, reading: Reading & { host: FilesHost }): Promise<boolean> {
  const { refusals } = reading.host;
  try {
    const content = await readContent(entry, place, reading);
    if (content) reply({ type: "content", content });
    else if (wasMeant(entry)) refuse(entry.path, whyUnrecognised(entry));
    return content !== null;
  } catch (error) {
    const wasRefused = error instanceof DOMException || reading.host.refusals > refusals;
    if (wasRefused) refuse(entry.path, "could not be read. If it has changed or moved, open it again.");
    else refuse(entry.path, `could not be read: ${messageOf(error)}`);
    return false;
  } finally {
    reading.reached(entry, entry.file.size);
  }
}

async function readAll({ wasm, entries, only, settings }: ReadRequest): Promise<void> {
  await init({ module_or_path: wasm });
  const host = new FilesHost(entries);
  const catalogue = new Catalogue(host, [""]);
  // The newest session is the one that the page shows while the rest load. The other files come last, so that a
  // child opens on its own only if no session has taken it.
  const others = [...host.entries].sort(([, a], [, b]) => b.file.lastModified - a.file.lastModified);
  const waiting = new Set(only ?? [...catalogue.sessions(), ...others.map(([place]) => place)]);
  const entryAt = (place: string): Entry => host.entries.get(place) as Entry;
  const wanted = [...waiting].map(entryAt);
  const reached = progressOver(wanted);
  const took = (place: string): void => {
    if (!only && waiting.delete(place)) reached(entryAt(place), entryAt(place).file.size);
  };
  const topFolder = ({ path }: Entry): string => path.slice(0, path.indexOf("/") + 1);
  const barren = new Set(wanted.map(topFolder).filter(Boolean));
  for (const place of waiting) {
    const entry = entryAt(place);
    if (await open(entry, place, { settings, host, catalogue, reached, took }))
      barren.delete(topFolder(entry));
  }
  for (const folder of barren) refuse(folder, "holds no transcript.");
}

self.onmessage = ({ data }: MessageEvent<ReadRequest>) => {
  readAll(data).then(
    () => reply({ type: "done" }),
    (error: unknown) => reply({ type: "failed", message: messageOf(error) }),
  );
};
