// Decides by content what a file is. A new kind of file is one more entry in READERS.

import {
  type Catalogue,
  Follower,
  type Host,
  isStepReport,
  type Settings,
  workBoard,
} from "../../../pkg/carrycost.js";
import type { Content, Entry } from "./types.ts";

export const MAX_LEDGER_MEGABYTES = 16;

export interface Reading {
  settings: Settings;
  host: Host;
  catalogue: Catalogue;
  /** Hears how far into a file the reader has come. */
  reached(entry: Entry, offset: number): void;
  /** Hears of a file that was read as a part of a session. */
  took(place: string): void;
}

/** Gives null for a file that is not of its kind. `place` is the file's path on the host. */
type Reader = (entry: Entry, place: string, reading: Reading) => Promise<Content | null>;

const readTranscript: Reader = async (entry, place, { settings, host, catalogue, reached, took }) => {
  const follower = new Follower(host, place, settings);
  try {
    let offset = 0;
    follower.refresh(catalogue, (count) => {
      offset += count;
      reached(entry, offset);
    });
    const report = follower.report();
    if (!report.status.agent) return null;
    follower.children().forEach(took);
    // The same file opened again replaces its older reading; a namesake from elsewhere does not.
    const id = `${report.status.sessionId ?? ""}/${entry.path}`;
    const session = { id, name: entry.file.name, words: follower.words(catalogue), report };
    return { kind: "session", session, place };
  } finally {
    follower.free();
  }
};

const readLedger: Reader = async ({ path, file }) => {
  if (file.size > MAX_LEDGER_MEGABYTES << 20) return null;
  const text = await file.text();
  if (isStepReport(text)) return { kind: "steps", name: path, text };
  const { cards } = workBoard({ files: [{ lane: "@primary", text }] }, Date.now());
  return cards.length > 0 ? { kind: "work", name: path, text } : null;
};

const READERS: Reader[] = [readTranscript, readLedger];

export async function readContent(entry: Entry, place: string, reading: Reading): Promise<Content | null> {
  for (const read of READERS) {
    const content = await read(entry, place, reading);
    if (content) return content;
  }
  return null;
}
