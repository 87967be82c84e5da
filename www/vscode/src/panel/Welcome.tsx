import type { JSX } from "preact";
import { agentNames, databaseNote } from "../../../../pkg/carrycost.js";

export function Welcome({ onDemo }: { onDemo: () => void }): JSX.Element {
  return (
    <section class="lead">
      <h1>No session here yet</h1>
      <p>
        A coding agent pays to re-read its whole context on every call. Start {agentNames("or")} in this
        workspace, and carrycost shows what that costs and when a restart is cheaper.
      </p>
      <p class="actions">
        <button type="button" class="button primary" onClick={onDemo}>
          Show the demo
        </button>
      </p>
      <p class="about">
        If you have moved an agent’s folder, name it in the setting <code>carrycost.environment</code>.
        Nothing leaves your computer. {databaseNote()}
      </p>
    </section>
  );
}
