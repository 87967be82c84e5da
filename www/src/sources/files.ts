// Sessions from files that the user opens in the page.

import { demo, type ModelPrice } from "../../../pkg/carrycost.js";
import { readInWorker } from "./read.ts";
import { Store } from "./store.ts";
import {
  type Content,
  type Entry,
  type Ledger,
  messageOf,
  type NamedReport,
  type Problem,
  type Progress,
  type ReadEvent,
} from "./types.ts";

export interface FilesState {
  sessions: NamedReport[];
  documents: Ledger[];
  /** The first of the files opened last. */
  openedId: string | null;
  problems: Problem[];
  /** What stopped a whole batch. */
  failure: string | null;
  isReading: boolean;
  progress: Progress | null;
}

function idOf(content: Content): string {
  return content.kind === "session" ? content.session.id : content.name;
}

export class FilesSource extends Store<FilesState> {
  private readonly contents = new Map<string, Content>();
  /** The files that each content was opened with, among which its relatives are. */
  private readonly batches = new WeakMap<Content, Entry[]>();
  private models: Record<string, ModelPrice> = {};
  private queue: Promise<unknown> = Promise.resolve();
  private abort = new AbortController();

  constructor() {
    super({
      sessions: [],
      documents: [],
      openedId: null,
      problems: [],
      failure: null,
      isReading: false,
      progress: null,
    });
  }

  /** Adds files to those already open. */
  readonly open = (listing: Promise<Entry[]>): void => {
    // A listing that fails while it waits its turn must not count as unhandled.
    listing.catch(() => {});
    this.inTurn(async (signal) => {
      const entries = await listing;
      if (entries.length === 0) throw new Error("There is no file in that folder.");
      let openedId: string | undefined;
      await this.read(entries, null, this.models, signal, (content) => {
        openedId ??= idOf(content);
        this.keep([content]);
        this.update({ openedId });
      });
    }).catch((error: unknown) => this.update({ failure: messageOf(error) }));
  };

  readonly openDemo = (): void => {
    const file = new File([demo(Date.now())], "demo.jsonl");
    this.open(Promise.resolve([{ path: file.name, file }]));
  };

  /** Reads everything again at the new price. All sessions change or none, so that they stay comparable. */
  readonly setPrice = (model: string, price: ModelPrice | null): Promise<void> => {
    return this.inTurn(async (signal) => {
      const { [model]: _, ...others } = this.models;
      const models = price ? { ...others, [model]: price } : others;
      const sessions = [...this.contents.values()].filter((content) => content.kind === "session");
      const repriced: Content[] = [];
      for (const batch of new Set(sessions.map((session) => this.batches.get(session) ?? []))) {
        const places = sessions
          .filter((session) => this.batches.get(session) === batch)
          .map(({ place }) => place);
        await this.read(batch, places, models, signal, (content) => repriced.push(content));
      }
      if (repriced.length < sessions.length) {
        const [problem] = this.state.problems;
        throw new Error(problem ? `${problem.path} ${problem.cause}` : "Reading was stopped.");
      }
      this.models = models;
      this.keep(repriced);
    });
  };

  /** Ends the reading. What has been read stays. */
  readonly stop = (): void => {
    this.abort.abort();
    this.abort = new AbortController();
  };

  readonly dismiss = (): void => {
    this.update({ problems: [], failure: null });
  };

  private keep(contents: Content[]): void {
    for (const content of contents) this.contents.set(idOf(content), content);
    const all = [...this.contents.values()];
    this.update({
      sessions: all.flatMap((content) => (content.kind === "session" ? [content.session] : [])),
      documents: all.filter((content) => content.kind !== "session"),
    });
  }

  private inTurn(job: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const { signal } = this.abort;
    const turn = this.queue
      .then(() => {
        this.update({ isReading: true, problems: [], failure: null });
        return job(signal);
      })
      .finally(() => this.update({ isReading: false, progress: null }));
    this.queue = Promise.allSettled([turn]);
    return turn;
  }

  private read(
    entries: Entry[],
    only: string[] | null,
    models: Record<string, ModelPrice>,
    signal: AbortSignal,
    onContent: (content: Content) => void,
  ): Promise<void> {
    return readInWorker({ entries, only, settings: { models } }, signal, (event: ReadEvent) => {
      if (event.type === "progress") this.update({ progress: event.progress });
      else if (event.type === "problem") this.update({ problems: [...this.state.problems, event.problem] });
      else {
        this.batches.set(event.content, entries);
        onContent(event.content);
      }
    });
  }
}
