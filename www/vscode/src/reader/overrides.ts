// Writes includes and excludes where the binary keeps them, in turn with it and with other windows.

import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Places, StoredFile } from "../../../../pkg/carrycost.js";
import { statOf } from "./files.ts";

/** The pause is random, so that two who withdrew together do not meet again. */
const LONGEST_PAUSE_MS = 20;

/** Whether another writer holds a claim. Those of writers that died are deleted. */
function isContested(own: string, { overridesClaims, claimLastsMs }: Places): boolean {
  const madeAt = statSync(own).mtimeMs;
  const others = readdirSync(overridesClaims).map((name) => join(overridesClaims, name));
  return others.some((other) => {
    const stats = other === own ? undefined : statOf(other);
    if (!stats) return false;
    const holds = Math.abs(stats.mtimeMs - madeAt) < claimLastsMs;
    if (!holds) rmSync(other, { force: true, recursive: true });
    return holds;
  });
}

/** A crash leaves the old file or the new. */
function replace(file: string, text: string): void {
  const target = statOf(file) ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, target);
}

/** Waits for a turn, and saves what `change` then makes of the overrides. */
export function changeOverrides(places: Places, change: () => StoredFile): void {
  mkdirSync(places.overridesClaims, { recursive: true, mode: 0o700 });
  for (;;) {
    const own = join(places.overridesClaims, randomUUID());
    writeFileSync(own, "", { flag: "wx", mode: 0o600 });
    try {
      if (!isContested(own, places)) {
        const { name, text } = change();
        replace(join(places.data, name), text);
        return;
      }
    } finally {
      rmSync(own, { force: true });
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * LONGEST_PAUSE_MS);
  }
}
