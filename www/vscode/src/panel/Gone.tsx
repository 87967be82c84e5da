import type { JSX } from "preact";

interface Props {
  name: string;
  onPick: () => void;
  onDismiss: () => void;
}

export function Gone({ name, onPick, onDismiss }: Props): JSX.Element {
  return (
    <section class="lead">
      <h1>The transcript is gone</h1>
      <p>The file of session {name} has been deleted or moved, so there are no figures for it.</p>
      <p class="actions">
        <button type="button" class="button primary" onClick={onPick}>
          Choose another session
        </button>
        <button
          type="button"
          class="button"
          title="Follow this workspace’s newest session"
          onClick={onDismiss}
        >
          Dismiss
        </button>
      </p>
    </section>
  );
}
