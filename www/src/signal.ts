import type { Advice, SessionWords, Signal, Status } from "../../pkg/carrycost.js";

export function isColdAt({ away }: Advice, now: number): boolean {
  return away !== null && away.expiresAt !== null && away.expiresAt <= now;
}

/** The core words a signal for a warm cache and one for a cold one, since it has no clock. */
export function signalAt(advice: Advice, now: number): Signal {
  return advice.away && isColdAt(advice, now) ? advice.away.signal : advice.signal;
}

/** A session's signal: the autopilot's or a handoff's where one stands, and else the advice's. */
export function signalOf({ status, words }: { status: Status; words: SessionWords }, now: number): Signal {
  return words.standing ?? signalAt(status.advice, now);
}
