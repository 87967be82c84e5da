import type { JSX } from "preact";

interface Props<Key> {
  label: string;
  tabs: [key: Key, name: string][];
  chosen: Key | undefined;
  onChoose: (key: Key) => void;
}

/** Draws nothing when there is no choice to make. */
export function Tabs<Key extends string>({ label, tabs, chosen, onChoose }: Props<Key>): JSX.Element | null {
  if (tabs.length < 2) return null;
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(([key, name]) => (
        <button
          key={key}
          type="button"
          class={key === chosen ? "button primary" : "button"}
          aria-pressed={key === chosen}
          onClick={() => onChoose(key)}
        >
          {name}
        </button>
      ))}
    </nav>
  );
}
