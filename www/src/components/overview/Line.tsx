import type { ComponentChildren, JSX } from "preact";

interface NameProps {
  /** Without it, the name is plain text. */
  onChoose: (() => void) | undefined | false;
  children: ComponentChildren;
}

/** A name that may lead somewhere. */
export function Name({ onChoose, children }: NameProps): JSX.Element {
  if (!onChoose) return <>{children}</>;
  return (
    <button type="button" class="link" onClick={onChoose}>
      {children}
    </button>
  );
}

interface Props extends Partial<Omit<NameProps, "children">> {
  name: string;
  detail?: string | null;
  /** From 0 to 1, for a bar. */
  share?: number;
  /** Colours the bar, where the figure is a change. */
  direction?: "up" | "down";
  figure: string;
}

/** One row of a list: what it is, and its figure. */
export function Line({ name, onChoose, detail, share, direction, figure }: Props): JSX.Element {
  return (
    <div class="overview-part">
      <span title={name}>
        <Name onChoose={onChoose}>{name}</Name> {detail && <small class="muted">{detail}</small>}
      </span>
      {share !== undefined && <i class={`overview-share ${direction ?? ""}`} style={{ "--share": share }} />}
      <span class="number">{figure}</span>
    </div>
  );
}
