// The files that the user gave, as a disk for the core. Reading them takes a worker.

import type { FileStamp, Host } from "../../../pkg/carrycost.js";
import type { Entry } from "./types.ts";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** Each read waits for another process, so the core's many small ones are served from a block of this size. */
const BLOCK_BYTES = 1 << 20;

/** Its paths are relative, so that no path in a transcript leads to one of these files. */
export class FilesHost implements Host {
  readonly entries = new Map<string, Entry>();
  private readonly folders = new Map<string, Set<string>>();
  /** How often the browser has refused a file, as it does with one that has changed since it was chosen. */
  refusals = 0;
  private block: { path: string; start: number; bytes: Uint8Array } | undefined;

  constructor(entries: Entry[]) {
    for (const entry of entries) {
      // Files from several folders, as in a search's results, may share a name.
      let place = entry.path;
      for (let copy = 2; this.entries.has(place); copy++) place = `(${copy})/${entry.path}`;
      this.add(place, entry);
    }
  }

  add(place: string, entry: Entry): void {
    this.entries.set(place, entry);
    const parts = place.split("/");
    parts.forEach((name, depth) => {
      const folder = parts.slice(0, depth).join("/");
      this.folders.set(folder, (this.folders.get(folder) ?? new Set<string>()).add(name));
    });
  }

  isWindows(): boolean {
    return false;
  }

  variable(): null {
    return null;
  }

  home(): string {
    return "~";
  }

  stamp(path: string): FileStamp | null {
    const file = this.entries.get(path)?.file;
    if (file) return { kind: "file", size: file.size, modifiedMs: file.lastModified };
    return this.folders.has(path) ? { kind: "folder", size: 0, modifiedMs: 0 } : null;
  }

  list(folder: string): string[] {
    return [...(this.folders.get(folder) ?? [])];
  }

  realPath(): null {
    return null;
  }

  read(path: string, offset: number, length: number): Uint8Array {
    const start = offset - (offset % BLOCK_BYTES);
    if (this.block?.path !== path || this.block.start !== start) {
      this.block = { path, start, bytes: this.blockAt(path, start) };
      // It lasts for one call to the core, so that a file which changes later is noticed.
      queueMicrotask(() => {
        this.block = undefined;
      });
    }
    return this.block.bytes.subarray(offset - start, offset - start + length);
  }

  private blockAt(path: string, start: number): Uint8Array {
    try {
      const { file } = this.entries.get(path) as Entry;
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(start, start + BLOCK_BYTES)));
    } catch (error) {
      this.refusals++;
      throw error;
    }
  }
}
