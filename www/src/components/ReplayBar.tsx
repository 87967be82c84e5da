import type { JSX } from "preact";

interface Props {
  /** The index of the call on show. */
  replayed: number;
  /** The result that came with this call, if the user came here by it. */
  result: string | undefined;
  onBack: () => void;
}

/** Stays in sight throughout a replay, wherever the page is scrolled to. */
export function ReplayBar({ replayed, result, onBack }: Props): JSX.Element {
  return (
    <div class="replay-bar">
      <p>
        <strong>Replaying call {replayed + 1}</strong>
        {result && `, the first to carry ${result}`}
      </p>
      <button type="button" class="button primary" onClick={onBack}>
        Back to now
      </button>
    </div>
  );
}
