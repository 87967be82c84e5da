// A warm cache: in a pause, an unseen request with a reply of one token reads it again.

import type { EngineInterface, ModelUsage, Timer } from "claude-code";
import { ask, askAtStart } from "./program.ts";

/** The time since a request of the main thread. `read` is how many tokens that request read from the cache. */
type Pause = { read: number; pings: number; isBetweenTurns: boolean; timer?: Timer };

let pause: Pause | undefined;
/** When the last request or ping began. The client's own expiry does not move with a ping. */
let lastRead: number | undefined;
let hasGivenUp = false;

export async function secondsIdle($: EngineInterface): Promise<number | null> {
  if (lastRead === undefined) return null;
  return Math.max(0, Math.round(((await $.clock.now()) - lastRead) / 1000));
}

export function endPause() {
  pause?.timer?.cancel();
  pause = undefined;
}

export function awaitUser() {
  if (pause) pause.isBetweenTurns = true;
}

export function forgetWarmth() {
  endPause();
  lastRead = undefined;
  hasGivenUp = false;
}

export async function requestStarted($: EngineInterface) {
  endPause();
  lastRead = await $.clock.now();
}

export async function requestAnswered($: EngineInterface, usage: ModelUsage) {
  const begun = { read: usage.cache_read_input_tokens, pings: 0, isBetweenTurns: false };
  pause = begun;
  await wakeAfter($, begun, (await askAtStart($)).idleSeconds);
}

async function wakeAfter($: EngineInterface, during: Pause, seconds: number | undefined) {
  if (seconds === undefined || lastRead === undefined || hasGivenUp) return;
  const wait = lastRead + seconds * 1000 - (await $.clock.now());
  if (pause !== during) return;
  during.timer = $.clock.after(Math.max(wait, 0), () => {
    wake($, during).catch(() => {
      hasGivenUp = true;
    });
  });
}

async function wake($: EngineInterface, during: Pause) {
  const idle = (await secondsIdle($)) ?? 0;
  const answer = await ask($, {
    moment: "idle",
    idle_seconds: idle,
    pings: during.pings,
    between_turns: during.isBetweenTurns,
  });
  if (pause !== during) return;
  if (answer.ping) await ping($, during);
  // A time that has passed already would have the program asked without end.
  if (answer.ping || (answer.idleSeconds ?? 0) > idle) await wakeAfter($, during, answer.idleSeconds);
}

async function ping($: EngineInterface, during: Pause) {
  const began = await $.clock.now();
  during.pings += 1;
  const reply = await $.model.complete({ from: {}, prompt: ".", maxTokens: 1 });
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = reply.usage;
  const isHit = (reply.isAnswered || reply.reason === "empty-reply") && read >= during.read && read > written;
  if (!isHit) hasGivenUp = true;
  else if (pause === during) lastRead = began;
}
