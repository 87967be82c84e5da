import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

/** What the user has opened or shut, which outlasts a visit to a session's page. */
const chosen = new Map<string, boolean>();

interface Props {
  /** Tells it from every other on the page. */
  id: string;
  head: ComponentChildren;
  startsOpen?: boolean;
  children: () => ComponentChildren;
}

/** A row that opens. What is inside is drawn only then, since a period has hundreds of files. */
export function Opening({ id, head, startsOpen = false, children }: Props): JSX.Element {
  const [isOpen, setOpen] = useState(chosen.get(id) ?? startsOpen);
  const toggle = (open: boolean): void => {
    if (open !== isOpen) chosen.set(id, open);
    setOpen(open);
  };
  return (
    <details open={isOpen} onToggle={(event) => toggle(event.currentTarget.open)}>
      <summary class="overview-part">{head}</summary>
      {isOpen && <div class="overview-within">{children()}</div>}
    </details>
  );
}
