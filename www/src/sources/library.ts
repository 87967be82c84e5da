// The open files, as the worker keeps them: the calls of all sessions, and one session in full at a time.

import {
  agentNames,
  Catalogue,
  Follower,
  handoffMarkdown,
  type Overview,
  type OverviewQuery,
  type Settings,
  Usage,
} from "../../../pkg/carrycost.js";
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

export class Library {
  private readonly entries: Entry[] = [];
  private host!: FilesHost;
  private catalogue!: Catalogue;
  private usage!: Usage;
  private settings!: Settings;
  /** What each transcript lacks, by its place. */
  private readonly gaps = new Map<string, string[]>();
  private shown: NamedReport | undefined;

  receive(entries: Entry[]): void {
    this.entries.push(...entries);
  }

  /** Reads all the files together, since any of them may be another's parent, child or copy. */
  async read(request: Request, onProgress: (progress: Progress) => void): Promise<Holdings> {
    this.settings = request.settings;
    this.host = new FilesHost(this.entries);
    this.catalogue = new Catalogue(this.host, [""]);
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
    const finish = (entry: Entry): void => {
      unread.delete(entry);
      reached(entry, entry.file.size);
    };

    const readFile = async (place: string): Promise<void> => {
      const [entry, { refusals }] = [this.entryAt(place), this.host];
      try {
        let offset = 0;
        const added = this.usage.addSession(this.catalogue, place, (count) => {
          offset += count;
          reached(entry, offset);
        });
        if (added) {
          ids.add(added.id);
          this.gaps.set(place, added.gaps);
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
    for (const place of this.catalogue.sessions()) await readFile(place);
    for (const parent of await this.adopt([...unread.keys()].filter(wasMeant), [...ids]))
      await readFile(parent);
    for (const place of unread.values()) await readFile(place);

    for (const folder of barren) problems.push({ path: folder, cause: "holds no transcript." });
    for (const id of request.closed.filter((id) => !freshIds.has(id))) {
      this.close(id);
      ids.delete(id);
    }
    const gaps = [...freshIds].flatMap((id) => this.gapsOf(id));
    return { ids: [...ids], freshIds: [...freshIds], documents, problems, gaps };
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
    const [{ path, file }, { refusals }] = [this.entryAt(place), this.host];
    const follower = new Follower(this.host, place, settings);
    try {
      follower.refresh(this.catalogue);
      const [words, report] = [follower.words(this.catalogue), follower.report()];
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
    const place = this.usage.pathOf(id) ?? "";
    return (this.gaps.get(place) ?? []).map((cause) => ({ path: this.entryAt(place).path, cause }));
  }

  private causeOf(error: unknown, refusalsBefore: number): string {
    return error instanceof DOMException || this.host.refusals > refusalsBefore
      ? "could not be read. If it has changed or moved, open it again."
      : `could not be read: ${messageOf(error)}`;
  }

  private entryAt(place: string): Entry {
    return this.host.entries.get(place) as Entry;
  }
}
