import type { Report, SessionWords, Settings } from "../../../pkg/carrycost.js";

/** A session as the page lists it. */
export interface NamedReport {
  id: string;
  name: string;
  words: SessionWords;
  report: Report;
}

/** A file that the user gave, with its path from the folder that they chose, or else its name. */
export interface Entry {
  path: string;
  file: File;
}

/** What a file turned out to be. `place` tells a session's file from the others that were opened with it. */
export type Content = { kind: "session"; session: NamedReport; place: string } | Ledger;

/** A ledger's file, kept as text. Its name is its path, so a namesake from another folder is another file. */
export interface Ledger {
  kind: "steps" | "work";
  name: string;
  text: string;
}

/** A file that could not be shown, and why, in words that follow its name. */
export interface Problem {
  path: string;
  cause: string;
}

export interface Progress {
  path: string;
  bytesRead: number;
  bytesInAll: number;
}

export interface ReadRequest {
  wasm: Uint8Array<ArrayBuffer>;
  entries: Entry[];
  /** The places of the sessions to read again; null for all that the files hold. */
  only: string[] | null;
  settings: Settings;
}

export type ReadEvent =
  | { type: "progress"; progress: Progress }
  | { type: "content"; content: Content }
  | { type: "problem"; problem: Problem };

export type WorkerReply = ReadEvent | { type: "done" } | { type: "failed"; message: string };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
