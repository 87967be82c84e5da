// Reading files that may change or vanish at any moment.

import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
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

export function isWithin(path: string, folder: string): boolean {
  return spelling(path + sep).startsWith(spelling(folder + sep));
}

/** The editor and the core disagree on the case of a Windows path. */
function spelling(path: string): string {
  return process.platform === "win32" ? path.toLowerCase().replaceAll("/", sep) : path;
}
