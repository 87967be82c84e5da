import type { JSX } from "preact";

/** One of the core's sentences, which put commands and settings between backticks. */
export function Sentence({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((piece, place) => (place % 2 ? <code key={place}>{piece}</code> : piece))}</>;
}
