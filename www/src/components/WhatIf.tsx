import type { JSX } from "preact";
import type { WhatIf } from "./useWhatIf";

/** Says that what is on show is not the session as it stands. */
export function Marks({ whatIf: { replayed, onReplay, isUnsaved } }: { whatIf: WhatIf }): JSX.Element {
  return (
    <>
      {replayed !== null && (
        <button type="button" class="tag" onClick={() => onReplay(Number.POSITIVE_INFINITY)}>
          Replaying call {replayed + 1}. Back to now
        </button>
      )}
      {isUnsaved && <span class="tag">With your changes, which are not saved</span>}
    </>
  );
}

export function Failure({ whatIf: { failure } }: { whatIf: WhatIf }): JSX.Element | null {
  return failure === null ? null : (
    <p class="failure" role="alert">
      That change did not go through: {failure}
    </p>
  );
}
