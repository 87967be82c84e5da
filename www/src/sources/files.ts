// Sessions from files that the user opens in the page.

import { proxy } from "comlink";
import type { ModelPrice } from "../../../pkg/carrycost.js";
import { notReplacedBy } from "./entries.ts";
import { Store } from "./store.ts";
import { Thread } from "./thread.ts";
import {
  type Entry,
  type HistorySource,
  type Holdings,
  type Ledger,
  messageOf,
  type Problem,
  type Progress,
} from "./types.ts";

export interface FilesState {
  /** The ids of the open sessions, and what answers for them. */
  ids: string[];
  history: HistorySource | null;
  documents: Ledger[];
  /** What was opened last. */
  opened: Holdings | null;
  isDemo: boolean;
  problems: Problem[];
  gaps: Problem[];
  copies: Problem[];
  /** What stopped a whole batch. */
  failure: string | null;
  isReading: boolean;
  progress: Progress | null;
}

/** The page waits for the disk once for each file that it hands to a worker. */
const FILES_AT_ONCE = 20;
const NO_NOTICES = { problems: [], gaps: [], copies: [], failure: null };
const NOTHING_OPEN = { ids: [], history: null, documents: [], opened: null, isDemo: false, ...NO_NOTICES };
const NOTHING_KEPT = { before: [], closed: [], models: {} };

export class FilesSource extends Store<FilesState> {
  private entries: Entry[] = [];
  private closed: string[] = [];
  private models: Record<string, ModelPrice> = {};
  /** The worker that holds what is open. */
  private thread: Thread | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private abort = new AbortController();

  constructor() {
    super({ ...NOTHING_OPEN, isReading: false, progress: null });
  }

  /** Adds files to those already open, or puts them in the demo's place. If none can be opened, nothing changes. */
  readonly open = (listing: Promise<Entry[]>, onOpened: () => void): void => {
    // A listing that fails while it waits its turn must not count as unhandled.
    listing.catch(() => {});
    this.readInTurn(() => listing, false, onOpened);
  };

  readonly openDemo = (): void => {
    this.readInTurn((thread) => thread.ask((remote) => remote.demo(Date.now())), true);
  };

  readonly setPrice = (model: string, price: ModelPrice | null): Promise<void> => {
    return this.inTurn(async () => {
      const { [model]: _, ...others } = this.models;
      const models = price ? { ...others, [model]: price } : others;
      await this.thread?.ask(({ library }) => library.reprice({ models }));
      this.models = models;
      this.update({ history: this.history() });
    });
  };

  readonly close = (id: string): void => {
    void this.inTurn(async () => {
      await this.thread?.ask(({ library }) => library.close(id));
      this.closed.push(id);
      const ids = this.state.ids.filter((open) => open !== id);
      this.update({ ids, history: this.history(), ...NO_NOTICES });
    });
  };

  readonly closeAll = (): void => {
    this.stop();
    this.forget();
  };

  readonly leaveDemo = (): void => {
    if (this.state.isDemo) this.forget();
  };

  /** Gives up the files that are being read. What was open before stays. */
  readonly stop = (): void => {
    this.abort.abort();
    this.abort = new AbortController();
  };

  readonly dismiss = (): void => {
    this.update({ problems: [], failure: null });
  };

  readonly dismissCopies = (): void => {
    this.update({ copies: [] });
  };

  readonly dismissGaps = (): void => {
    this.update({ gaps: [] });
  };

  private forget(): void {
    this.thread?.stop();
    [this.thread, this.entries, this.closed, this.models] = [null, [], [], {}];
    this.update(NOTHING_OPEN);
  }

  private history(): HistorySource | null {
    const { thread } = this;
    return (
      thread && {
        overview: (query) => thread.ask(({ library }) => library.overview(query)),
        session: (id) => thread.ask(({ library }) => library.session(id)),
      }
    );
  }

  private inTurn(job: () => Promise<void>): Promise<void> {
    const turn = this.queue.then(job);
    this.queue = Promise.allSettled([turn]);
    return turn;
  }

  /** A new worker reads, while the old one goes on answering. */
  private readInTurn(
    list: (thread: Thread) => Promise<Entry[]>,
    isDemo: boolean,
    onOpened?: () => void,
  ): void {
    const { signal } = this.abort;
    void this.inTurn(async () => {
      if (signal.aborted) return;
      const thread = new Thread();
      const stop = () => thread.stop();
      signal.addEventListener("abort", stop);
      this.update({ isReading: true, ...NO_NOTICES });
      try {
        await this.read(await list(thread), thread, isDemo, onOpened);
      } catch (error) {
        stop();
        if (!signal.aborted) this.update({ failure: messageOf(error) });
      } finally {
        signal.removeEventListener("abort", stop);
        this.update({ isReading: false, progress: null });
      }
    });
  }

  private async read(fresh: Entry[], thread: Thread, isDemo: boolean, onOpened?: () => void): Promise<void> {
    if (fresh.length === 0) throw new Error("There is no file in that folder.");
    const { entries: before, closed, models } = this;
    const kept = this.state.isDemo ? NOTHING_KEPT : { before, closed, models };
    const known = await notReplacedBy(fresh, kept.before);
    const entries = [...known, ...fresh];
    for (let start = 0; start < entries.length; start += FILES_AT_ONCE) {
      await thread.ask(({ library }) => library.receive(entries.slice(start, start + FILES_AT_ONCE)));
    }
    const request = { known: known.length, closed: kept.closed, settings: { models: kept.models } };
    const onProgress = proxy((progress: Progress) => this.update({ progress }));
    const opened = await thread.ask(({ library }) => library.read(request, onProgress));
    const { ids, freshIds, problems, gaps, copies } = opened;
    if (freshIds.length + opened.documents.length === 0) {
      thread.stop();
      return this.update({ problems });
    }
    onOpened?.();
    this.thread?.stop();
    [this.thread, this.entries, this.models] = [thread, entries, kept.models];
    this.closed = kept.closed.filter((id) => !freshIds.includes(id));
    const byName = new Map([...this.state.documents, ...opened.documents].map((file) => [file.name, file]));
    this.update({
      ids,
      history: this.history(),
      documents: [...byName.values()],
      opened,
      isDemo,
      problems,
      gaps,
      copies,
    });
  }
}
