import { agentName, places } from "../../../pkg/carrycost.js";
import { FilesHost } from "../sources/host.ts";
import { type Open, Pickers } from "./Pickers.tsx";

/** The page before any file is open. */
export function Welcome({ onOpen, onDemo }: { onOpen: Open; onDemo: () => void }) {
  return (
    <section class="page-welcome">
      <h1>What does your agent’s context cost?</h1>
      <p class="page-lead muted">
        A coding agent pays to read its whole context again on every call. Open a transcript to see where the
        money went, and when a restart is cheaper than carrying on.
      </p>
      <div class="page-drop">
        <svg viewBox="0 0 48 48" aria-hidden="true">
          <path d="M24 8v22m-8-8 8 8 8-8M9 30v6a4 4 0 0 0 4 4h22a4 4 0 0 0 4-4v-6" />
        </svg>
        <h2>Drop transcripts or a folder here</h2>
        <p class="muted">Ledgers open here too. All are read in this tab and never uploaded.</p>
        <div class="page-actions">
          <Pickers onOpen={onOpen} />
          <button type="button" class="button primary" onClick={onDemo}>
            Try the demo
          </button>
        </div>
      </div>
      <h2 class="page-places-title muted">Where agents keep their transcripts</h2>
      <dl class="page-places">
        {places(new FilesHost([])).agents.map(({ agent, folders: [folder] }) => (
          <div key={agent}>
            <dt>{agentName(agent)}</dt>
            <dd>
              <code>{folder}</code>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
