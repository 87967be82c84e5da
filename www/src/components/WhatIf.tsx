import type { JSX } from "preact";
import { FailedChange } from "./Failure";
import type { WhatIf } from "./useWhatIf";

export function Unsaved(): JSX.Element {
  return <span class="tag">With your changes, which are not saved</span>;
}

/** Why a tick did not go through. It belongs beside the files. */
export function Failure({ whatIf }: { whatIf: WhatIf }): JSX.Element {
  return <FailedChange cause={whatIf.failure} />;
}
