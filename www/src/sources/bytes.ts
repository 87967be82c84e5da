// The bytes of the user's files. The core asks for them without waiting, and a browser reads slowly that way:
// each read is a round trip to another process. So what the core will want is fetched ahead, many files at once.

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** What was not fetched ahead is read in blocks of this size. */
const BLOCK_BYTES = 4 << 20;
/** A look into a file seldom needs more than this of either end. */
const END_BYTES = 64 << 10;
const MOST_BYTES_OF_ENDS = 192 << 20;
const FILES_IN_BATCH = 64;
/** How far fetching runs ahead of the core. A larger file is left to be read in blocks. */
const AHEAD_BYTES = 24 << 20;
const AHEAD_FILES = 64;

interface Piece {
  start: number;
  bytes: Uint8Array;
}

const endsOf = ({ size }: File): [start: number, end: number][] =>
  size <= 3 * END_BYTES
    ? [[0, size]]
    : [
        [0, END_BYTES],
        [size - END_BYTES, size],
      ];

export class FileBytes {
  /** How often the browser has refused a file, as it does with one that has changed since it was chosen. */
  refusals = 0;
  private readonly fetched = new Map<File, Piece[]>();
  private block: (Piece & { file: File }) | undefined;
  private blockBytes = BLOCK_BYTES;

  read(file: File, offset: number, length: number): Uint8Array {
    if (offset >= file.size) return new Uint8Array();
    const holds = ({ start, bytes }: Piece) => start <= offset && offset < start + bytes.length;
    const { start, bytes } = this.fetched.get(file)?.find(holds) ?? this.blockAt(file, offset);
    return bytes.subarray(offset - start, offset - start + length);
  }

  /** Runs `look`, which reads little but the two ends of these files. */
  async withEnds<Found>(files: File[], look: () => Found): Promise<Found> {
    const wanted = files.slice(0, MOST_BYTES_OF_ENDS / (3 * END_BYTES));
    const batches = Map.groupBy(wanted, (_, index) => Math.floor(index / FILES_IN_BATCH));
    await Promise.all([...batches.values()].map((batch) => this.fetchEnds(batch)));
    this.blockBytes = 4 * END_BYTES;
    try {
      return look();
    } finally {
      [this.blockBytes, this.block] = [BLOCK_BYTES, undefined];
      this.fetched.clear();
    }
  }

  /** Gives each item once its files are at hand, and fetches those of the next ones meanwhile. */
  async *inTurn<Item>(items: Item[], filesOf: (item: Item) => File[]): AsyncGenerator<Item> {
    const ahead: { files: File[]; bytes: number; arrival: Promise<unknown> }[] = [];
    let [next, bytesAhead] = [0, 0];
    for (const item of items) {
      for (; next < items.length && bytesAhead < AHEAD_BYTES && ahead.length < AHEAD_FILES; next++) {
        let bytes = 0;
        const files = filesOf(items[next] as Item).filter(({ size }) => {
          const fits = bytes + size <= AHEAD_BYTES;
          if (fits) bytes += size;
          return fits;
        });
        ahead.push({ files, bytes, arrival: Promise.all(files.map((file) => this.fetchWhole(file))) });
        bytesAhead += bytes;
      }
      const { files, bytes, arrival } = ahead.shift() as (typeof ahead)[number];
      await arrival;
      yield item;
      for (const file of files) this.fetched.delete(file);
      bytesAhead -= bytes;
    }
  }

  /** A file that cannot be fetched is refused when the core reads it, which is when it gets its message. */
  private async fetchWhole(file: File): Promise<void> {
    const whole = await file.arrayBuffer().catch(() => null);
    if (whole) this.fetched.set(file, [{ start: 0, bytes: new Uint8Array(whole) }]);
  }

  /** As one Blob, they take one round trip. */
  private async fetchEnds(files: File[]): Promise<void> {
    const joined = new Blob(files.flatMap((file) => endsOf(file).map((end) => file.slice(...end))));
    const all = await joined.arrayBuffer().catch(() => null);
    if (all?.byteLength !== joined.size) return;
    let taken = 0;
    const pieceOf = ([start, end]: [number, number]): Piece => {
      const bytes = new Uint8Array(all, taken, end - start);
      taken += bytes.length;
      return { start, bytes };
    };
    for (const file of files) this.fetched.set(file, endsOf(file).map(pieceOf));
  }

  private blockAt(file: File, offset: number): Piece {
    const start = offset - (offset % this.blockBytes);
    if (this.block?.file === file && this.block.start === start) return this.block;
    try {
      const buffer = new FileReaderSync().readAsArrayBuffer(file.slice(start, start + this.blockBytes));
      this.block = { file, start, bytes: new Uint8Array(buffer) };
    } catch (error) {
      this.refusals++;
      throw error;
    }
    // It lasts for one call to the core, so that a file which changes later is noticed.
    queueMicrotask(() => {
      this.block = undefined;
    });
    return this.block;
  }
}
