import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { demo, Session } from "../../../../pkg/carrycost.js";
import { SessionView, type SessionViewProps } from "../../../src/components/SessionView.tsx";
import { counted, lastPart } from "../../../src/format.ts";
import type { View } from "../protocol.ts";
import type { Editor } from "./editor.ts";
import { Gone } from "./Gone.tsx";
import { LiveBoard } from "./LiveBoard.tsx";
import { SessionPage } from "./SessionPage.tsx";
import { Welcome } from "./Welcome.tsx";

function demoSession(): SessionViewProps {
  const session = new Session();
  session.push(new TextEncoder().encode(demo(Date.now())));
  const shown = { name: "generated", words: session.words(), report: session.report() };
  session.free();
  return shown;
}

type Props = Pick<View, "head" | "words" | "report" | "live"> & { editor: Editor; isNarrow: boolean };

/** The session on show, or why there is none, with the live sessions that could take its place. */
export function SessionTab({ editor, isNarrow, head, words, report, live }: Props): JSX.Element {
  const [shownDemo, showDemo] = useState<SessionViewProps | null>(null);
  const { path, gone, others, isPinned, isElsewhere } = head;
  const pick = (): void => editor.ask({ type: "pick" });
  const board = live.some((session) => session.path !== path) && (
    <LiveBoard sessions={live} shown={path} onPin={(chosen) => editor.ask({ type: "pin", path: chosen })} />
  );
  const project = isElsewhere && report?.status.project;
  const pin = isPinned && gone === null && (
    <p class="banner" data-testid="pinned">
      <span>
        <strong>Pinned</strong>
        {project && ` from another project, ${lastPart(project)}`}
      </span>
      <button type="button" class="link" onClick={() => editor.ask({ type: "unpin" })}>
        {isElsewhere ? "Back to this workspace" : "Unpin"}
      </button>
    </p>
  );

  if (path !== null && report && words) {
    return (
      <>
        {pin}
        {!isNarrow && board}
        <SessionPage
          {...{ editor, path, words, report }}
          picker={
            <button type="button" class="link" onClick={pick}>
              {others > 0 ? `${counted(others, "other live session")} here` : "Choose a session"}
            </button>
          }
        >
          {isNarrow && board}
        </SessionPage>
      </>
    );
  }
  return (
    <>
      {pin}
      {gone !== null ? (
        <Gone name={gone} onPick={pick} onDismiss={() => editor.ask({ type: "followNewest" })} />
      ) : shownDemo ? (
        <SessionView {...shownDemo}>
          <p class="actions">
            <button type="button" class="button" onClick={() => showDemo(null)}>
              Leave the demo
            </button>
          </p>
        </SessionView>
      ) : (
        path === null && <Welcome onDemo={() => showDemo(demoSession())} />
      )}
      {board}
    </>
  );
}
