import type { JSX } from "preact";
import type { Lamp } from "../../../pkg/carrycost.js";

export const LAMP_WORDS: Record<Lamp, string> = {
  white: "No reading",
  green: "Nothing to do",
  amber: "A restart pays",
  red: "Waiting is costly",
};

/** Each lamp has a shape and words of its own, so that colour is never the only signal. */
export function LampBadge({ lamp, words }: { lamp: Lamp; words?: string | undefined }): JSX.Element {
  return (
    <span class={`lamp lamp-${lamp}`}>
      <span class="lamp-shape" aria-hidden="true" />
      {words ?? LAMP_WORDS[lamp]}
    </span>
  );
}
