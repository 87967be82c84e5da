// Reading files that may change or vanish at any moment.

import {
  closeSync,
  type Dirent,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  type Stats,
  statSync,
} from "node:fs";
import { sep } from "node:path";

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Tells one state of a file from another without reading it. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : "";
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Null unless it is a regular file: opening a named pipe would wait for a writer. */
export function textOf(path: string): string | null {
  return statOf(path)?.isFile() ? new TextDecoder().decode(readFileSync(path)) : null;
}

/** The bytes from `start` up to `end`. Each chunk is overwritten by the next. */
export function* chunksOf(path: string, start: number, end: number, size = 1 << 20): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(size, end - start));
  const file = openSync(path, "r");
  try {
    for (let at = start; at < end; ) {
      const length = readSync(file, buffer, 0, Math.min(buffer.length, end - at), at);
      if (length === 0) return;
      at += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

export function bytesOf(path: string, start: number, end: number): Buffer {
  const [bytes] = chunksOf(path, start, end, end - start);
  return bytes ?? Buffer.alloc(0);
}

export function isWithin(path: string, folder: string): boolean {
  return spelling(path + sep).startsWith(spelling(folder + sep));
}

/** The editor and the agents disagree on the case of a Windows path. */
export function spelling(path: string): string {
  return process.platform === "win32" ? path.toLowerCase().replaceAll("/", sep) : path;
}
