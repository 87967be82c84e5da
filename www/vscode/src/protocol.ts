// What the reader's thread, the editor and the webviews say to each other.

import type { Report, SessionWords, Status, WorkBoard } from "../../../pkg/carrycost.js";

export type Environment = Record<string, string | undefined>;

export interface Wishes {
  /** The transcript that the user chose to stay with. */
  pinned: string | null;
  /** Whether a webview is on screen. Without one, only the followed session is read. */
  isShown: boolean;
  /** What the work ledger's earlier sweeps have told. */
  cursor: string | null;
}

export interface Followed {
  path: string;
  status: Status;
  words: SessionWords;
  /** Only a live session brings notifications. */
  isLive: boolean;
}

/** Which session is on show, and what stands in the way. */
export interface Head {
  path: string | null;
  isPinned: boolean;
  /** The session's name, once its transcript is gone. */
  gone: string | null;
  /** How many other sessions of the workspace are live. */
  others: number;
  problems: string[];
}

export interface Snapshot {
  head: Head;
  followed: Followed | null;
  /** The work ledger's new edges, and the cursor to store before showing them. */
  sweep: { lines: string[]; cursor: string } | null;
  view: EncodedView | null;
}

export interface ListedSession {
  path: string;
  name: string;
  status: Status;
}

export interface View {
  head: Head;
  words: SessionWords | null;
  report: Report | null;
  live: ListedSession[];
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
