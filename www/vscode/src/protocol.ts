// What the reader's thread, the editor and the webviews say to each other.

import type { Report, Status, WorkBoard } from "../../../pkg/carrycost.js";

export type Environment = Record<string, string | undefined>;

export interface Wishes {
  /** The transcript that the user chose over the newest. */
  pinned: string | null;
  /** Whether a webview is on screen. Without one, only the followed session is read. */
  isShown: boolean;
  /** What the work ledger's earlier sweeps have told. */
  cursor: string | null;
}

export interface Followed {
  path: string;
  status: Status;
  /** Null unless the session has been written lately. */
  notice: string | null;
}

export interface Snapshot {
  followed: Followed | null;
  problems: string[];
  /** The work ledger's new edges, and the cursor to store before showing them. */
  sweep: { lines: string[]; cursor: string } | null;
  view: EncodedView | null;
}

export interface LiveSession {
  path: string;
  status: Status;
}

export interface View {
  head: { path: string | null; isPinned: boolean; problems: string[] };
  report: Report | null;
  live: LiveSession[];
  work: WorkBoard | null;
}

/** Each part as JSON, so that the editor's thread only compares and forwards text. */
export type EncodedView = Record<keyof View, string>;

export type Request =
  | { type: "ready" }
  | { type: "open"; path: string }
  | { type: "pin"; path: string | null }
  | { type: "pick" }
  | { type: "copyHandoff" }
  | { type: "choose"; paths: string[]; included: boolean };

export type Reply =
  { type: "view"; parts: Partial<EncodedView> } | { type: "chosen"; failure: string | null };
