import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { counted, dollars, moment } from "../format";
import type { SessionEvent } from "./events";

const MOST_LISTED = 200;

interface Props {
  events: SessionEvent[];
  onReplay: (index: number) => void;
}

export function EventList({ events, onReplay }: Props): JSX.Element {
  const misses = useMemo(
    () => events.flatMap((event) => (event.kind === "miss" ? [event.call.miss?.cost ?? null] : [])),
    [events],
  );
  const extra = misses.reduce<number | null>(
    (sum, cost) => (sum === null || cost === null ? null : sum + cost),
    0,
  );
  const missed = `${misses.length} cache ${misses.length === 1 ? "miss" : "misses"}${extra ? `, ${dollars(extra)} extra` : ""}`;
  return (
    <details class="events" open={events.length <= 5}>
      <summary>
        {counted(events.length, "event")}
        {misses.length > 0 && `: ${missed}`}
      </summary>
      <p class="about">
        A cache miss pays to write the whole context again, usually because a pause outlasted the cache.
        {events.length > MOST_LISTED && ` These are the latest ${MOST_LISTED} events.`}
      </p>
      <ul>
        {events.slice(-MOST_LISTED).map(({ index, kind, words, call }) => (
          <li key={`${kind}${index}`}>
            <button type="button" onClick={() => onReplay(index)}>
              <span class={`key key-${kind}`}>{words}</span>
              {kind === "miss" && call.miss?.cost != null && <strong>+{dollars(call.miss.cost)}</strong>}
              <span class="muted">
                call {index + 1} · {moment(call.at)}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}
