import type { Entry, Progress } from "./types.ts";

/** The page is drawn again for each piece of news. */
const NEWS_EVERY_MS = 50;

/** Returns the way to say how far into one of the files the reader has come. */
export function progressOver(
  entries: Entry[],
  onProgress: (progress: Progress) => void,
): (entry: Entry, offset: number) => void {
  const bytesInAll = entries.reduce((sum, { file }) => sum + file.size, 0);
  const offsets = new Map<Entry, number>();
  let [bytesRead, toldAt] = [0, 0];
  return (entry, offset) => {
    const before = offsets.get(entry) ?? 0;
    if (offset <= before) return;
    offsets.set(entry, offset);
    bytesRead += offset - before;
    if (Date.now() - toldAt < NEWS_EVERY_MS) return;
    toldAt = Date.now();
    onProgress({ path: entry.path, bytesRead, bytesInAll });
  };
}
