import type { JSX } from "preact";

interface Props {
  label: string;
  choices: [key: string, name: string][];
  chosen: string | undefined;
  onChoose: (key: string) => void;
}

/** A few choices side by side, of which one at most holds. */
export function Switch({ label, choices, chosen, onChoose }: Props): JSX.Element {
  return (
    <fieldset class="overview-switch" aria-label={label}>
      {choices.map(([key, name]) => (
        <button key={key} type="button" aria-pressed={key === chosen} onClick={() => onChoose(key)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}
