// Turns what was picked or dropped into files with paths.

import type { Entry } from "./types.ts";

const MOST_FILES = 20_000;

function withinLimit(entries: Entry[]): Entry[] {
  if (entries.length <= MOST_FILES) return entries;
  throw new Error(`That is more than ${MOST_FILES.toLocaleString("en")} files. Choose a smaller folder.`);
}

export async function pickedEntries(files: File[]): Promise<Entry[]> {
  return withinLimit(files.map((file) => ({ path: file.webkitRelativePath || file.name, file })));
}

async function walk(node: FileSystemEntry, found: Entry[]): Promise<void> {
  if (node.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (node as FileSystemFileEntry).file(resolve, reject),
    );
    found.push({ path: node.fullPath.slice(1), file });
    withinLimit(found);
    return;
  }
  const reader = (node as FileSystemDirectoryEntry).createReader();
  // A folder is listed in batches, and an empty one ends the list.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return;
    for (const child of batch) await walk(child, found);
  }
}

/** Call it during the drop event: the browser empties `transfer` afterwards. */
export async function droppedEntries(transfer: DataTransfer): Promise<Entry[]> {
  const items = [...transfer.items].map((item) => ({
    node: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const found: Entry[] = [];
  for (const { node, file } of items) {
    if (node?.isDirectory) await walk(node, found);
    else if (file) found.push({ path: file.name, file });
  }
  return withinLimit(found);
}
