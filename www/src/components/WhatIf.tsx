import type { JSX } from "preact";
import { FailedChange } from "./Failure";
import type { WhatIf } from "./useWhatIf";

/** Says that what is on show is not the session as it stands. */
export function Marks({ whatIf: { replayed, onReplay, isUnsaved } }: { whatIf: WhatIf }): JSX.Element {
  return (
    <>
      {replayed !== null && (
        <button type="button" class="tag back" onClick={() => onReplay(Number.POSITIVE_INFINITY)}>
          Replaying call {replayed + 1}. Back to now
        </button>
      )}
      {isUnsaved && <Unsaved />}
    </>
  );
}

export function Unsaved(): JSX.Element {
  return <span class="tag">With your changes, which are not saved</span>;
}

/** Why a tick did not go through. It belongs beside the files. */
export function Failure({ whatIf }: { whatIf: WhatIf }): JSX.Element {
  return <FailedChange cause={whatIf.failure} />;
}
