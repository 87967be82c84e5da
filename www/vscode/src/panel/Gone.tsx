import type { JSX } from "preact";

export function Gone({ name, onPick }: { name: string; onPick: () => void }): JSX.Element {
  return (
    <section class="lead">
      <h1>The transcript is gone</h1>
      <p>The file of session {name} has been deleted or moved, so there are no figures for it.</p>
      <p class="actions">
        <button type="button" class="button primary" onClick={onPick}>
          Choose another session
        </button>
      </p>
    </section>
  );
}
