import type { JSX } from "preact";
import { formatCount, type OverviewSession } from "../../../../pkg/carrycost.js";
import { FigureRow } from "../../../src/components/Figures.tsx";
import { useAnswer } from "../../../src/components/useAnswer.ts";
import { agentName, cost, moment, shortCost } from "../../../src/format.ts";
import type { Opened } from "../protocol.ts";
import type { Editor } from "./editor.ts";
import { SessionPage } from "./SessionPage.tsx";

interface Props {
  editor: Editor;
  id: string;
  /** What the overview knows of it. */
  row: OverviewSession | undefined;
  renewals: number;
  onBack: () => void;
}

/** What the history keeps of a session that has no transcript to read. */
function Remains({ row }: { row: OverviewSession | undefined }): JSX.Element {
  const facts = row && [row.project, row.branch, agentName(row.agent), `last call ${moment(row.lastAt)}`];
  return (
    <section class="lead">
      <h1>{row?.name ?? "An earlier session"}</h1>
      {facts && <p class="about">{facts.filter(Boolean).join(" · ")}</p>}
      {row && (
        <FigureRow
          figures={[
            ["Spent", shortCost(row), `${cost(row)} in the chosen period`],
            ["Calls", formatCount(row.calls), "with its subagents’"],
          ]}
        />
      )}
      <p>
        Its transcript is gone, or in a form that the editor cannot read. The history keeps what its calls
        cost, so they still count in the overview.
      </p>
    </section>
  );
}

/** A session of the overview. Looking at it leaves the status bar with the workspace's own. */
export function OpenedSession({ editor, id, row, renewals, onBack }: Props): JSX.Element {
  const { answer, failure } = useAnswer<Opened | null>(
    async () => JSON.parse(await editor.call({ type: "session", id })),
    [id, renewals],
  );
  return (
    <div class="opened">
      <p class="actions">
        <button type="button" class="link" onClick={onBack}>
          ← All sessions
        </button>
      </p>
      {failure ? (
        <p class="failure" role="alert">
          The session could not be read: {failure}
        </p>
      ) : answer === undefined ? (
        <p class="muted lead">Reading the session…</p>
      ) : answer === null ? (
        <Remains row={row} />
      ) : (
        <SessionPage {...{ editor, ...answer }} />
      )}
    </div>
  );
}
