import type { JSX } from "preact";
import { counted, dollars, moment } from "../format";
import type { SessionEvent } from "./events";
import type { Replay } from "./Scrubber";

const MOST_LISTED = 200;

/** The resets, in plain sight, and the cache misses and model switches behind a fold. */
export function EventList({ events, ...replay }: { events: SessionEvent[] } & Replay): JSX.Element {
  const resets = events.filter((event) => event.kind === "segment");
  const others = events.filter((event) => event.kind !== "segment");
  const past = others.filter(({ index }) => replay.replayed === null || index <= replay.replayed);
  const misses = past.flatMap(({ kind, call }) => (kind === "miss" ? [call.miss?.cost ?? null] : []));
  const extra = misses.reduce<number | null>(
    (sum, cost) => (sum === null || cost === null ? null : sum + cost),
    0,
  );
  const switches = past.length - misses.length;
  const summary = [
    `${misses.length} cache ${misses.length === 1 ? "miss" : "misses"}${extra ? `, ${dollars(extra)} extra` : ""}`,
    switches > 0 && `${counted(switches, "change")} of model`,
  ];
  return (
    <>
      {resets.length > 0 && <Rows events={resets} {...replay} />}
      {others.length > 0 && (
        <details>
          <summary>{summary.filter(Boolean).join("; ")}</summary>
          <p class="about">A cache miss pays to write the whole context again.</p>
          <Rows events={others} {...replay} />
        </details>
      )}
    </>
  );
}

function Rows({ events, replayed, onReplay }: { events: SessionEvent[] } & Replay): JSX.Element {
  return (
    <ul class="events">
      {events.length > MOST_LISTED && <li class="about">These are the latest {MOST_LISTED}.</li>}
      {events.slice(-MOST_LISTED).map(({ index, kind, words, call }) => (
        <li key={`${kind}${index}`} class={replayed !== null && index > replayed ? "unseen" : ""}>
          <button type="button" title={moment(call.at)} onClick={() => onReplay(index)}>
            <span class={`key key-${kind}`}>{words}</span>
            {kind === "miss" && call.miss?.cost != null && <strong>+{dollars(call.miss.cost)}</strong>}
            <span class="muted">
              {call.isInherited && "parent’s "}call {index + 1}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
