import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { demo, Session } from "../../../../pkg/carrycost.js";
import { SessionView, type SessionViewProps } from "../../../src/components/SessionView.tsx";
import { Tabs } from "../../../src/components/Tabs.tsx";
import { WorkBoardView } from "../../../src/components/work/WorkBoardView.tsx";
import { counted } from "../../../src/format.ts";
import { useStore } from "../../../src/page/useStore.ts";
import type { Editor } from "./editor.ts";
import { Gone } from "./Gone.tsx";
import { LiveBoard } from "./LiveBoard.tsx";
import { SessionColumn } from "./SessionColumn.tsx";
import { Welcome } from "./Welcome.tsx";
import { WorkCards } from "./WorkCards.tsx";

function demoSession(): SessionViewProps {
  const session = new Session();
  session.push(new TextEncoder().encode(demo(Date.now())));
  const shown = { name: "generated", words: session.words(), report: session.report() };
  session.free();
  return shown;
}

export function App({ editor, isNarrow }: { editor: Editor; isNarrow: boolean }): JSX.Element {
  const { head, words, report, live = [], work } = useStore(editor);
  const [shownDemo, showDemo] = useState<SessionViewProps | null>(null);
  const [tab, chooseTab] = useState<"session" | "work">("session");
  if (!head) return <p class="muted lead">Reading this workspace’s sessions…</p>;

  const SessionLayout = isNarrow ? SessionColumn : SessionView;
  const board = live.length > 0 && (
    <LiveBoard sessions={live} followed={head.path} onPin={(path) => editor.ask({ type: "pin", path })} />
  );
  const pick = (): void => editor.ask({ type: "pick" });
  const choice = head.others > 0 ? `${counted(head.others, "other live session")} here` : "Choose a session";
  const session =
    report && words ? (
      <SessionLayout
        key={head.path}
        name=""
        words={words}
        report={report}
        onChoose={editor.choose}
        onOpen={editor.open}
      >
        <p class="actions">
          <button type="button" class="button primary" onClick={() => editor.ask({ type: "copyHandoff" })}>
            Copy a handoff
          </button>
          <button type="button" class="link" onClick={pick}>
            {head.isPinned ? "Pinned" : choice}
          </button>
        </p>
      </SessionLayout>
    ) : head.gone !== null ? (
      <Gone name={head.gone} onPick={pick} />
    ) : shownDemo ? (
      <SessionLayout {...shownDemo}>
        <p class="actions">
          <button type="button" class="button" onClick={() => showDemo(null)}>
            Leave the demo
          </button>
        </p>
      </SessionLayout>
    ) : (
      <Welcome onDemo={() => showDemo(demoSession())} />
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
