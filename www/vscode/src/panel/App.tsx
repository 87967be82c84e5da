import type { JSX } from "preact";
import { Tabs } from "../../../src/components/Tabs.tsx";
import { RunningAway } from "../../../src/components/work/RunningAway.tsx";
import { WorkBoardView } from "../../../src/components/work/WorkBoardView.tsx";
import { useStore } from "../../../src/page/useStore.ts";
import type { Tab } from "../protocol.ts";
import type { Editor } from "./editor.ts";
import { OverviewTab } from "./OverviewTab.tsx";
import { SessionTab } from "./SessionTab.tsx";
import { WorkCards } from "./WorkCards.tsx";

export function App({ editor, isNarrow }: { editor: Editor; isNarrow: boolean }): JSX.Element {
  const { head, words = null, report = null, live = [], work, place, renewals } = useStore(editor);
  if (!head) return <p class="muted lead">Reading this workspace’s sessions…</p>;

  const tabs: [Tab, string][] = [
    ["overview", "Overview"],
    ["session", "Session"],
  ];
  if (work) tabs.push(["work", isNarrow ? "Cards" : "Work cards"]);
  const tab = tabs.find(([key]) => key === place.tab)?.[0] ?? "session";
  const Cards = isNarrow ? WorkCards : WorkBoardView;
  return (
    <>
      <Tabs label="View" tabs={tabs} chosen={tab} onChoose={(chosen) => editor.go({ tab: chosen })} />
      {head.problems.map((problem) => (
        <p key={problem} class="failure" role="alert">
          {problem}
        </p>
      ))}
      {work && tab !== "work" && <RunningAway board={work} onShow={() => editor.go({ tab: "work" })} />}
      {head.muted && (
        <p class="banner" data-testid="muted">
          <span>{head.muted}</span>
          <button type="button" class="link" onClick={() => editor.ask({ type: "unmute" })}>
            Unmute
          </button>
        </p>
      )}
      {tab === "overview" && (
        <OverviewTab
          {...{ editor, renewals }}
          place={place.overview ?? {}}
          followedId={report?.status.sessionId ?? null}
        />
      )}
      {tab === "session" && <SessionTab {...{ editor, isNarrow, head, words, report, live }} />}
      {work && tab === "work" && <Cards board={work} />}
    </>
  );
}
