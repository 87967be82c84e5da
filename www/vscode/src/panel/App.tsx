import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { demo, type Report, Session } from "../../../../pkg/carrycost.js";
import { SessionView } from "../../../src/components/SessionView.tsx";
import { Tabs } from "../../../src/components/Tabs.tsx";
import { WorkBoardView } from "../../../src/components/work/WorkBoardView.tsx";
import { useStore } from "../../../src/page/useStore.ts";
import type { Editor } from "./editor.ts";
import { LiveBoard } from "./LiveBoard.tsx";
import { SessionColumn } from "./SessionColumn.tsx";
import { Welcome } from "./Welcome.tsx";
import { WorkCards } from "./WorkCards.tsx";

function demoReport(): Report {
  const session = new Session();
  session.push(new TextEncoder().encode(demo(Date.now())));
  const report = session.report();
  session.free();
  return report;
}

export function App({ editor, isNarrow }: { editor: Editor; isNarrow: boolean }): JSX.Element {
  const { head, report, live = [], work } = useStore(editor);
  const [shownDemo, showDemo] = useState<Report | null>(null);
  const [tab, chooseTab] = useState<"session" | "work">("session");
  if (!head) return <p class="muted lead">Reading this workspace’s sessions…</p>;

  const SessionLayout = isNarrow ? SessionColumn : SessionView;
  const board = live.length > 0 && (
    <LiveBoard sessions={live} followed={head.path} onPin={(path) => editor.ask({ type: "pin", path })} />
  );
  const session = report ? (
    <SessionLayout key={head.path} name="" report={report} onChoose={editor.choose} onOpen={editor.open}>
      <p class="actions">
        <button type="button" class="button primary" onClick={() => editor.ask({ type: "copyHandoff" })}>
          Copy a handoff
        </button>
        <button type="button" class="link" onClick={() => editor.ask({ type: "pick" })}>
          {head.isPinned ? "Pinned" : "Following the newest"}
        </button>
      </p>
    </SessionLayout>
  ) : shownDemo ? (
    <SessionLayout name="generated" report={shownDemo}>
      <p class="actions">
        <button type="button" class="button" onClick={() => showDemo(null)}>
          Leave the demo
        </button>
      </p>
    </SessionLayout>
  ) : (
    <Welcome onDemo={() => showDemo(demoReport())} />
  );
  return (
    <>
      {head.problems.map((problem) => (
        <p key={problem} class="failure" role="alert">
          {problem}
        </p>
      ))}
      {work && !isNarrow && (
        <Tabs
          label="View"
          tabs={[
            ["session", "Session"],
            ["work", "Work cards"],
          ]}
          chosen={tab}
          onChoose={chooseTab}
        />
      )}
      {work && tab === "work" ? <WorkBoardView board={work} /> : session}
      {tab === "session" && board}
      {work && isNarrow && <WorkCards board={work} />}
    </>
  );
}
