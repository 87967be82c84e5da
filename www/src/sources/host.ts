// The files that the user gave, as a disk for the core.

import type { FileStamp, Host } from "../../../pkg/carrycost.js";
import type { Entry } from "./types.ts";

type BytesOf = (file: File, offset: number, length: number) => Uint8Array;

/** Its paths are relative, so that no path in a transcript leads to one of these files. */
export class FilesHost implements Host {
  readonly entries = new Map<string, Entry>();
  private readonly folders = new Map<string, Set<string>>();

  constructor(
    entries: Entry[],
    private readonly bytesOf: BytesOf = () => new Uint8Array(),
  ) {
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
    return this.bytesOf((this.entries.get(path) as Entry).file, offset, length);
  }

  /** The files in and below a folder. */
  filesUnder(folder: string): File[] {
    return this.list(folder).flatMap((name) => {
      const place = `${folder}/${name}`;
      return this.entries.get(place)?.file ?? this.filesUnder(place);
    });
  }
}
