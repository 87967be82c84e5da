import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { CallPoint } from "../../../pkg/carrycost.js";
import { dollars, moment, tokens } from "../format";

export interface Replay {
  /** The index of the call on show; null for the present. */
  replayed: number | null;
  /** An index at or past the last call returns to the present. */
  onReplay: (index: number) => void;
}

const FRAME_MS = 50;
const FRAMES = 200;

export function Scrubber({ calls, replayed, onReplay }: { calls: CallPoint[] } & Replay): JSX.Element {
  const [playing, setPlaying] = useState(false);
  useEffect(() => {
    if (replayed === null) setPlaying(false);
    if (!playing || replayed === null) return;
    const timer = setTimeout(() => onReplay(replayed + Math.ceil(calls.length / FRAMES)), FRAME_MS);
    return () => clearTimeout(timer);
  }, [playing, replayed, onReplay, calls.length]);

  const index = replayed ?? calls.length - 1;
  const call = calls[index];
  const where = `Call ${index + 1} of ${calls.length}`;
  const payer = call?.isInherited ? ", paid by the parent" : "";
  const words = call
    ? `${where} · ${moment(call.at)} · ${tokens(call.L)} · cost ${dollars(call.cost)}${payer}`
    : where;
  const toggle = (): void => {
    if (replayed === null) onReplay(0);
    setPlaying(!playing);
  };
  return (
    <div class="scrubber">
      <button type="button" class="button" onClick={toggle} disabled={calls.length < 2}>
        {playing ? "Pause" : "Replay"}
      </button>
      <input
        type="range"
        aria-label="Replay the session"
        aria-valuetext={words}
        min={0}
        max={calls.length - 1}
        value={index}
        onInput={(event) => onReplay(event.currentTarget.valueAsNumber)}
      />
      <span class="about">{words}</span>
    </div>
  );
}
