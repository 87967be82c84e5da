import type { CallPoint, History, SegmentCause } from "../../../pkg/carrycost.js";
import { duration, tokens } from "../format";

/** Something in a session's history that is worth a mark on its chart. */
export interface SessionEvent {
  index: number;
  kind: "segment" | "miss" | "model";
  words: string;
  call: CallPoint;
}

const CAUSES: Record<SegmentCause, string> = {
  start: "Started",
  compaction: "Compacted",
  log: "Replaced by a log",
  new_root: "Began again",
  context_fell: "Context fell",
};

export function eventsOf({ calls, segments, account }: History): SessionEvent[] {
  const compactions = new Map(account?.compactions.map(({ call, words }) => [call - 1, words]));
  const openings = new Map(segments.slice(1).map((span) => [span.firstCall, span.cause]));
  const events: SessionEvent[] = [];
  calls.forEach((call, index) => {
    const cause = openings.get(index);
    if (cause) {
      const sizes = compactions.get(index) ?? `${tokens(calls[index - 1]?.L ?? 0)} to ${tokens(call.L)}`;
      events.push({ index, call, kind: "segment", words: `${CAUSES[cause]} from ${sizes}` });
    }
    if (index > 0 && calls[index - 1]?.model !== call.model) {
      events.push({ index, call, kind: "model", words: `Switched to ${call.model}` });
    }
    // A fork's parent paid for its own misses, and the cards leave them out too.
    if (call.miss && !call.isInherited) {
      const pause = call.idleSeconds === null ? "" : ` after ${duration(call.idleSeconds)} idle`;
      events.push({ index, call, kind: "miss", words: `Cache miss${pause}. ${call.miss.why}` });
    }
  });
  return events;
}
