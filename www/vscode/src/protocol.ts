// What the reader's thread, the editor and the webviews say to each other.

import type {
  Overview,
  OverviewQuery,
  Report,
  SessionWords,
  Status,
  WorkBoard,
} from "../../../pkg/carrycost.js";

export type Environment = Record<string, string | undefined>;

/** What a thread is started for. */
export type Job = { environment: Environment } & (
  | { kind: "workspace"; folders: string[] }
  | { kind: "history" }
);

export interface Wishes {
  /** The transcript that the user chose to stay with. */
  pinned: string | null;
  /** Whether a webview is on screen. Without one, no other project's session is read. */
  isShown: boolean;
  /** What the work ledger's earlier sweeps have told. */
  cursor: string | null;
  /** As in `Head`. */
  muted: string | null;
}

export interface Reading {
  path: string;
  status: Status;
  words: SessionWords;
}

/** Which session is on show, and what stands in the way. */
export interface Head {
  path: string | null;
  isPinned: boolean;
  /** The pinned session is not one of the workspace's. */
  isElsewhere: boolean;
  /** The session's name, once its transcript is gone. */
  gone: string | null;
  /** How many other sessions of the workspace are live. */
  others: number;
  /** That notifications are held back, and until when, in a sentence. */
  muted: string | null;
  problems: string[];
}

export interface Snapshot {
  head: Head;
  followed: Reading | null;
  /** The live sessions that may bring a notification: the one on show, and the workspace's that have been at work. */
  alerting: Reading[];
  /** The sessions that were found to have changed, whether or not a watcher told of it. */
  grown: string[];
  /** Whether it can go out of date by time alone. */
  isTimely: boolean;
  /** The work ledger's new edges, and the cursor to store before showing them. */
  sweep: { lines: string[]; cursor: string } | null;
  view: EncodedView | null;
}

export interface View {
  head: Head;
  words: SessionWords | null;
  report: Report | null;
  live: Reading[];
  work: WorkBoard | null;
  /** The machine has more than one session, so the overview is the first page. */
  hasSeveral: boolean;
}

/** The overview, and a message for each file that it had to leave out. */
export interface Summary {
  overview: Overview;
  skipped: string[];
  /** Why it lacks the stored history, in words that follow "The carrycost command". */
  obstacle?: string | undefined;
}

/** A session that was chosen in the overview. */
export interface Opened {
  path: string;
  words: SessionWords;
  report: Report;
}

/** Each part as JSON, so that the editor's thread only compares and forwards text. */
export type EncodedView = Record<keyof View, string>;

export type Tab = "overview" | "session" | "work";

export type Request =
  | { type: "ready" }
  | { type: "open"; path: string }
  | { type: "unmute" }
  | { type: "pin"; path: string }
  | { type: "unpin" }
  | { type: "followNewest" }
  | { type: "pick" }
  | { type: "call"; id: number; call: Call };

/** A request that is answered, with text. */
export type Call =
  | { type: "draft"; session: string }
  | { type: "choose"; session: string; paths: string[]; included: boolean }
  | { type: "session"; id: string }
  | { type: "summary"; query: OverviewQuery };

export type Reply =
  | { type: "view"; parts: Partial<EncodedView> }
  | { type: "tab"; tab: Tab }
  | { type: "outdated" }
  | { type: "answer"; id: number; text: string; hasFailed: boolean };
