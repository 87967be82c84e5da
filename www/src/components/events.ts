import type { CallPoint, History, SegmentCause } from "../../../pkg/carrycost.js";
import { duration } from "../format";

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
  new_root: "Began again",
  context_fell: "Context fell by over half",
};

export function eventsOf({ calls, segments }: History): SessionEvent[] {
  const openings = new Map(segments.slice(1).map((span) => [span.firstCall, span.cause]));
  const events: SessionEvent[] = [];
  calls.forEach((call, index) => {
    const cause = openings.get(index);
    if (cause) events.push({ index, call, kind: "segment", words: CAUSES[cause] });
    if (index > 0 && calls[index - 1]?.model !== call.model) {
      events.push({ index, call, kind: "model", words: `Switched to ${call.model}` });
    }
    if (call.miss) {
      const pause = call.idleSeconds === null ? "" : ` after ${duration(call.idleSeconds)} idle`;
      const reason = call.miss.reason === null ? "" : `: ${call.miss.reason.replaceAll("_", " ")}`;
      events.push({ index, call, kind: "miss", words: `Cache miss${pause}${reason}` });
    }
  });
  return events;
}
