// Turns what was picked or dropped into files with paths.

import { formatCount } from "../../../pkg/carrycost.js";

import type { Entry } from "./types.ts";

const MOST_FILES = 20_000;

function withinLimit(entries: Entry[]): Entry[] {
  if (entries.length <= MOST_FILES) return entries;
  throw new Error(`That is more than ${formatCount(MOST_FILES)} files. Choose a smaller folder.`);
}

export async function pickedEntries(files: File[]): Promise<Entry[]> {
  return withinLimit(files.map((file) => ({ path: file.webkitRelativePath || file.name, file })));
}

async function* filesInHandle(folder: FileSystemDirectoryHandle, parent: string): AsyncGenerator<Entry> {
  for await (const child of folder.values()) {
    const path = `${parent}/${child.name}`;
    if (child instanceof FileSystemFileHandle) yield { path, file: await child.getFile() };
    else yield* filesInHandle(child as FileSystemDirectoryHandle, path);
  }
}

async function* filesInEntry(folder: FileSystemDirectoryEntry): AsyncGenerator<Entry> {
  const reader = folder.createReader();
  // A folder is listed in batches, and an empty one ends the list.
  const nextBatch = () => new Promise<FileSystemEntry[]>((take, fail) => reader.readEntries(take, fail));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const child of batch) {
      if (child.isDirectory) {
        yield* filesInEntry(child as FileSystemDirectoryEntry);
      } else {
        const file = await new Promise<File>((take, fail) => (child as FileSystemFileEntry).file(take, fail));
        yield { path: child.fullPath.slice(1), file };
      }
    }
  }
}

type DroppedItem = DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle | null> };

/** Chromium cannot list a folder's entries in a page opened from a file, and only Chromium has handles. */
async function filesIn(item: DroppedItem): Promise<Iterable<Entry> | AsyncIterable<Entry>> {
  const node = item.webkitGetAsEntry();
  if (!node?.isDirectory) {
    const file = item.getAsFile();
    return file ? [{ path: file.name, file }] : [];
  }
  const handle = await item.getAsFileSystemHandle?.();
  return handle
    ? filesInHandle(handle as FileSystemDirectoryHandle, node.name)
    : filesInEntry(node as FileSystemDirectoryEntry);
}

/** Call it during the drop event: the browser empties `transfer` afterwards. */
export async function droppedEntries(transfer: DataTransfer): Promise<Entry[]> {
  const found: Entry[] = [];
  for (const files of await Promise.all([...transfer.items].map(filesIn))) {
    for await (const entry of files) {
      found.push(entry);
      withinLimit(found);
    }
  }
  return found;
}

/** Enough of a file's start to hold a session's id. */
const START_BYTES = 4_096;

/** A file that has changed since it was chosen can no longer be read. */
async function isOlderCopy(old: File, fresh: File): Promise<boolean> {
  try {
    const length = Math.min(START_BYTES, old.size);
    const [one, other] = await Promise.all([old, fresh].map((file) => file.slice(0, length).text()));
    return one === other && old.size <= fresh.size;
  } catch {
    return true;
  }
}

/** A file that is opened again replaces itself. A namesake from elsewhere does not. */
export async function notReplacedBy(fresh: Entry[], known: Entry[]): Promise<Entry[]> {
  const files = new Map(fresh.map(({ path, file }) => [path, file]));
  const kept: Entry[] = [];
  for (const entry of known) {
    const namesake = files.get(entry.path);
    if (!namesake || !(await isOlderCopy(entry.file, namesake))) kept.push(entry);
  }
  return kept;
}
