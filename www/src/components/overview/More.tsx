import type { JSX } from "preact";

/** More rows than this at once would hold the page up. */
const FURTHER_ROWS = 100;

interface Props {
  shown: number;
  all: number;
  onShow: (rows: number) => void;
}

/** The way to the rest of a long list. */
export function More({ shown, all, onShow }: Props): JSX.Element | null {
  if (all <= shown) return null;
  return (
    <button type="button" class="button" onClick={() => onShow(shown + FURTHER_ROWS)}>
      Show {Math.min(all - shown, FURTHER_ROWS)} more
    </button>
  );
}
