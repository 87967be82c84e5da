// The work ledger's cards and edges.

import { type WorkStore, type WorkSweep, workBoard, workNotices } from "../../../../pkg/carrycost.js";
import { messageOf } from "../../../src/sources/types.ts";
import { gather } from "./ledger.ts";

/** A running turn's minutes grow with no new row. */
const FRESH_FOR_MS = 60_000;

export class Work {
  private store: WorkStore = { files: [] };
  private readAt = 0;
  private encoded: string | undefined;
  problem: string | null = null;

  constructor(private readonly home: string) {}

  /** Reads the ledger again if that is due, and gives the edges that `cursor` has not seen. */
  sweep(hasChanged: boolean, cursor: string | null): WorkSweep | null {
    const now = Date.now();
    if (!hasChanged && Math.abs(now - this.readAt) < FRESH_FOR_MS) return null;
    [this.readAt, this.encoded, this.problem] = [now, undefined, null];
    try {
      this.store = gather(this.home);
      if (this.store.files.length === 0) return null;
      return workNotices(this.store, cursor, now);
    } catch (error) {
      this.problem = `The work ledger could not be read: ${messageOf(error)}`;
      return null;
    }
  }

  /** As JSON; null where there is no ledger. */
  board(): string {
    this.encoded ??= JSON.stringify(this.store.files.length > 0 ? workBoard(this.store, this.readAt) : null);
    return this.encoded;
  }
}
