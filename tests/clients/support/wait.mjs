import { setTimeout as pause } from "node:timers/promises";

const PATIENCE_MS = 30_000;

/** Polls `check` until it gives something truthy, and returns that. `describe` words the failure. */
export async function until(check, describe) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${await describe()}`);
    await pause(100);
  }
}
