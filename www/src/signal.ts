import type { Advice, Signal } from "../../pkg/carrycost.js";

export function isColdAt({ away }: Advice, now: number): boolean {
  return away !== null && away.expiresAt !== null && away.expiresAt <= now;
}

/** The core words a signal for a warm cache and one for a cold one, since it has no clock. */
export function signalAt(advice: Advice, now: number): Signal {
  return advice.away && isColdAt(advice, now) ? advice.away.signal : advice.signal;
}
