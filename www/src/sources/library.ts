// The open files, as the worker keeps them: the calls of all sessions, and one session in full at a time.

import {
  type AddedSession,
  agentNames,
  Catalogue,
  Follower,
  handoffMarkdown,
  type Overview,
  type OverviewQuery,
  type Settings,
  Usage,
} from "../../../pkg/carrycost.js";
import { FileBytes } from "./bytes.ts";
import { FilesHost } from "./host.ts";
import { progressOver } from "./progress.ts";
import { MAX_LEDGER_MEGABYTES, readLedger } from "./readers.ts";
import {
  type Entry,
  type Holdings,
  type Ledger,
  messageOf,
  type NamedReport,
  type Problem,
  type Progress,
} from "./types.ts";

const FIRST_ROW_BYTES = 1 << 20;

export interface Request {
  /** How many of the files were open before. The others have just come. */
  known: number;
  /** The ids of sessions that stay closed, unless a fresh file is theirs. */
  closed: string[];
  settings: Settings;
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

const topFolder = ({ path }: Entry): string => path.slice(0, path.indexOf("/") + 1);

/** A file that came in a folder has brought all that lay beside it, so there is nothing more to ask for. */
function gapsIn({ path }: Entry, { gaps, lacksChildren }: AddedSession): Problem[] {
  const step =
    lacksChildren && !path.includes("/") ? " Open its subagents' files too, if it has a folder of them." : "";
  const kind = lacksChildren
    ? "may have cost more: it started subagents whose transcripts were not found."
    : "may have cost more than is shown.";
  return gaps.map((cause, index) => (index === 0 ? { path, cause: cause + step, kind } : { path, cause }));
}

/** The files that a catalogue looks into, as a scan tells that is given no bytes. */
function candidatesAmong(entries: Entry[]): File[] {
  const asked = new Set<File>();
  const note = (file: File): Uint8Array => {
    asked.add(file);
    return new Uint8Array();
  };
  new Catalogue(new FilesHost(entries, note), [""]).free();
  return [...asked];
}

export class Library {
  private readonly entries: Entry[] = [];
  private readonly bytes = new FileBytes();
  private host!: FilesHost;
  private catalogue!: Catalogue;
  private usage!: Usage;
  private settings!: Settings;
  /** What each transcript lacks, by its place. */
  private readonly gaps = new Map<string, Problem[]>();
  private shown: NamedReport | undefined;

  receive(entries: Entry[]): void {
    this.entries.push(...entries);
  }

  /** Reads all the files together, since any of them may be another's parent, child or copy. */
  async read(request: Request, onProgress: (progress: Progress) => void): Promise<Holdings> {
    this.settings = request.settings;
    this.host = new FilesHost(this.entries, (...range) => this.bytes.read(...range));
    const scan = () => new Catalogue(this.host, [""]);
    this.catalogue = await this.bytes.withEnds(candidatesAmong(this.entries), scan);
    this.usage = new Usage(this.settings);
    const unread = new Map([...this.host.entries].map(([place, entry]) => [entry, place]));
    const reached = progressOver([...unread.keys()], onProgress);
    const [fresh, ids, freshIds] = [
      new Set(this.entries.slice(request.known)),
      new Set<string>(),
      new Set<string>(),
    ];
    const barren = new Set([...fresh].map(topFolder).filter(Boolean));
    const documents: Ledger[] = [];
    const problems: Problem[] = [];
    const idsByPlace = new Map<string, string>();
    const finish = (entry: Entry): void => {
      unread.delete(entry);
      reached(entry, entry.file.size);
    };

    const readFile = async (place: string): Promise<void> => {
      const [entry, { refusals }] = [this.entryAt(place), this.bytes];
      try {
        let offset = 0;
        const added = this.usage.addSession(this.catalogue, place, (count) => {
          offset += count;
          reached(entry, offset);
        });
        if (added) {
          ids.add(added.id);
          idsByPlace.set(place, added.id);
          this.gaps.set(place, gapsIn(entry, added));
          for (const part of [entry, ...added.children.map((child) => this.entryAt(child))]) {
            if (fresh.has(part)) freshIds.add(added.id);
            barren.delete(topFolder(part));
            finish(part);
          }
        } else if (fresh.has(entry)) {
          const ledger = await readLedger(entry);
          if (ledger) {
            documents.push(ledger);
            barren.delete(topFolder(entry));
          } else if (wasMeant(entry)) problems.push({ path: entry.path, cause: whyUnrecognised(entry) });
        }
      } catch (error) {
        problems.push({ path: entry.path, cause: this.causeOf(error, refusals) });
      }
      finish(entry);
    };

    // Sessions come first, so that a child is read on its own only if none has taken it.
    const sessions = this.catalogue.sessions();
    for await (const place of this.withFiles(sessions)) await readFile(place);
    for (const parent of await this.adopt([...unread.keys()].filter(wasMeant), [...ids]))
      await readFile(parent);
    for await (const place of this.withFiles([...unread.values()])) {
      if (unread.has(this.entryAt(place))) await readFile(place);
    }

    for (const folder of barren) problems.push({ path: folder, cause: "holds no transcript." });
    for (const id of request.closed.filter((id) => !freshIds.has(id))) {
      this.close(id);
      ids.delete(id);
    }
    const gaps = [...freshIds].flatMap((id) => this.gapsOf(id));
    const copies = [...sessions, ...this.catalogue.copies()].flatMap((place) => {
      const id = idsByPlace.get(place);
      return id && freshIds.has(id) ? this.asCopy(place, id) : [];
    });
    return { ids: [...ids], freshIds: [...freshIds], documents, problems, gaps, copies };
  }

  overview(query: OverviewQuery): Overview {
    return this.usage.overview(query, Date.now());
  }

  session(id: string): NamedReport {
    if (this.shown?.id !== id) this.shown = this.follow(id, this.settings);
    return this.shown;
  }

  /** Changes nothing unless the session on show can be read again, so that it and the overview agree. */
  reprice(settings: Settings): void {
    this.shown &&= this.follow(this.shown.id, settings);
    this.usage.reprice(settings);
    this.settings = settings;
  }

  /** Its files stay, since a fork's cost depends on them. */
  close(id: string): void {
    this.usage.remove(id);
  }

  /** Each place in turn, once its file is at hand with the folder of the same name, where children usually lie. */
  private withFiles(places: string[]): AsyncIterable<string> {
    const filesOf = (place: string) => [
      this.entryAt(place).file,
      ...this.host.filesUnder(place.replace(/\.[^./]*$/, "")),
    ];
    return this.bytes.inTurn(places, filesOf);
  }

  /** Nothing for the file that stands for the session. */
  private asCopy(place: string, id: string): Problem[] {
    const counted = this.usage.pathOf(id);
    if (counted === undefined || counted === place) return [];
    const [copy, original] = [this.entryAt(place).path, this.entryAt(counted).path];
    const copyOf = (other: string) => `is a copy of ${other}, where the calls that they share are counted.`;
    const cause = copyOf(original === copy ? "a fuller file of that name" : original);
    return [{ path: copy, cause, kind: copyOf("another") }];
  }

  /**
   * A child may have been opened apart from its session. Each file whose first row names a session is also filed
   * beside that one, where the core looks for children. Returns the places of those sessions.
   */
  private async adopt(strays: Entry[], ids: string[]): Promise<Set<string>> {
    const parents = new Set<string>();
    for (const entry of strays) {
      const start = await entry.file
        .slice(0, FIRST_ROW_BYTES)
        .text()
        .catch(() => "");
      const [row = ""] = start.split("\n", 1);
      const id = ids.find((id) => id && row.includes(`"${id}"`));
      const parent = id && this.usage.pathOf(id);
      if (!parent) continue;
      const beside = parent.slice(0, parent.lastIndexOf("/") + 1) + entry.file.name;
      if (!this.host.entries.has(beside)) this.host.add(beside, entry);
      parents.add(parent);
    }
    return parents;
  }

  private follow(id: string, settings: Settings): NamedReport {
    const place = this.usage.pathOf(id);
    if (place === undefined) throw new Error("It is not among the open files.");
    const [{ path, file }, { refusals }] = [this.entryAt(place), this.bytes];
    const follower = new Follower(this.host, place, settings);
    try {
      follower.refresh(this.catalogue);
      // carrycost's own files are not among these, so whether the autopilot is on is not known.
      const [words, report] = [{ ...follower.words(this.catalogue), autopilot: null }, follower.report()];
      const request = follower.draft();
      const draft = request && handoffMarkdown(request);
      return { id, name: file.name, words, report, gaps: this.gapsOf(id), draft };
    } catch (error) {
      throw new Error(`${path} ${this.causeOf(error, refusals)}`);
    } finally {
      follower.free();
    }
  }

  private gapsOf(id: string): Problem[] {
    return this.gaps.get(this.usage.pathOf(id) ?? "") ?? [];
  }

  private causeOf(error: unknown, refusalsBefore: number): string {
    return error instanceof DOMException || this.bytes.refusals > refusalsBefore
      ? "could not be read. If it has changed or moved, open it again."
      : `could not be read: ${messageOf(error)}`;
  }

  private entryAt(place: string): Entry {
    return this.host.entries.get(place) as Entry;
  }
}
