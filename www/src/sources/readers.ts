// Decides by content what a file is. A new kind of file is one more entry in READERS.

import { inspectReport, Session, type Settings, workBoard } from "../../../pkg/carrycost.js";
import type { SubagentFiles } from "./subagents.ts";
import type { Content, Entry } from "./types.ts";

const CHUNK_BYTES = 1 << 20;
const MAX_LEDGER_BYTES = 16 << 20;
const RECOGNISE_WITHIN_BYTES = 4 << 20;

export interface Reading {
  settings: Settings;
  subagents: SubagentFiles;
  /** Hears how far into a file the reader has come. */
  reached(entry: Entry, offset: number): void;
}

/** Gives null for a file that is not of its kind. */
type Reader = (entry: Entry, reading: Reading) => Promise<Content | null>;

async function* chunks(entry: Entry, reading: Reading, from = 0, to = entry.file.size) {
  for (let offset = from; offset < to; offset += CHUNK_BYTES) {
    const end = Math.min(offset + CHUNK_BYTES, to);
    yield new Uint8Array(await entry.file.slice(offset, end).arrayBuffer());
    reading.reached(entry, end);
  }
}

const readTranscript: Reader = async (entry, reading) => {
  const session = new Session(reading.settings);
  try {
    const head = Math.min(RECOGNISE_WITHIN_BYTES, entry.file.size);
    for await (const chunk of chunks(entry, reading, 0, head)) session.push(chunk);
    if (!session.status().agent) return null;
    for await (const chunk of chunks(entry, reading, head)) session.push(chunk);

    const { sessionId } = session.status();
    const subagents = await reading.subagents.claim(entry, sessionId);
    for (const subagent of subagents) {
      for await (const chunk of chunks(subagent, reading)) session.pushSubagent(subagent.path, chunk);
    }
    // The same file opened again replaces its older reading; a namesake from elsewhere does not.
    const id = `${sessionId ?? ""}/${entry.path}`;
    return {
      kind: "session",
      session: { id, name: entry.file.name, report: session.report() },
      entries: [entry, ...subagents],
    };
  } finally {
    session.free();
  }
};

const readLedger: Reader = async ({ path, file }) => {
  if (file.size > MAX_LEDGER_BYTES) return null;
  const text = await file.text();
  if (inspectReport(text)) return { kind: "steps", name: path, text };
  const { cards } = workBoard({ files: [{ lane: "@primary", text }] }, Date.now());
  return cards.length > 0 ? { kind: "work", name: path, text } : null;
};

const READERS: Reader[] = [readTranscript, readLedger];

export const UNRECOGNISED = "is not a transcript of Claude Code, Codex or Pi, nor a ledger of up to 16 MB.";

export async function readContent(entry: Entry, reading: Reading): Promise<Content | null> {
  for (const read of READERS) {
    const content = await read(entry, reading);
    if (content) return content;
  }
  return null;
}
