import type { Report, SessionWords } from "../../../pkg/carrycost.js";
import type { OverviewSource } from "../components/overview/source.ts";

/** A session in full. */
export interface NamedReport {
  id: string;
  name: string;
  words: SessionWords;
  report: Report;
  /** Why its cost may be too low. */
  gaps?: Problem[];
  /** Its drafted handoff, as Markdown. */
  draft?: string | null;
}

/** Many sessions: their overview, and each in full. */
export interface HistorySource extends OverviewSource {
  session(id: string): Promise<NamedReport>;
}

/** A file that the user gave, with its path from the folder that they chose, or else its name. */
export interface Entry {
  path: string;
  file: File;
}

/** A ledger's file, kept as text. Its name is its path, so a namesake from another folder is another file. */
export interface Ledger {
  kind: "steps" | "work";
  name: string;
  text: string;
}

/** What is wrong with a file, in words that follow its name. */
export interface Problem {
  path: string;
  cause: string;
  /** What is said of each of many such files, where their causes differ only in detail. */
  kind?: string;
}

export interface Progress {
  path: string;
  bytesRead: number;
  bytesInAll: number;
}

/** What the open files hold. Only `ids` is about all of them; the rest is about those that came last. */
export interface Holdings {
  ids: string[];
  freshIds: string[];
  documents: Ledger[];
  problems: Problem[];
  gaps: Problem[];
  /** The files whose session is taken from another file. */
  copies: Problem[];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
