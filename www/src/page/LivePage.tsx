import { useEffect, useState } from "preact/hooks";
import { FailedChange, useAttempts } from "../components/Failure.tsx";
import { StepReports } from "../components/steps/StepReports.tsx";
import { Tabs } from "../components/Tabs.tsx";
import { useAnswer } from "../components/useAnswer.ts";
import { RunningAway } from "../components/work/RunningAway.tsx";
import { WorkBoardView } from "../components/work/WorkBoardView.tsx";
import { type Connection, LiveSource, type LiveState } from "../sources/live.ts";
import { firstView } from "../sources/served.ts";
import { LiveSession } from "./LiveSession.tsx";
import { Notice } from "./Notice.tsx";
import { ServedHistory } from "./ServedHistory.tsx";
import { Shell } from "./Shell.tsx";
import { usePlace } from "./usePlace.ts";
import { useStore } from "./useStore.ts";

const LABELS: Record<Connection, string> = {
  connecting: "Connecting",
  live: "Connected",
  offline: "Disconnected",
  refused: "Refused",
};

/** The tabs that have something to show. */
function tabsOf({ work, steps }: LiveState): [string, string][] {
  const tabs: [string, string][] = [
    ["overview", "Overview"],
    ["live", "Session"],
  ];
  if (steps && ("error" in steps || steps.files.length + steps.problems.length > 0))
    tabs.push(["steps", "Step ledgers"]);
  if (work && ("error" in work || work.cards.length > 0)) tabs.push(["work", "Work cards"]);
  return tabs;
}

/** "Live" is said only of a session that is on show and running. */
function Badge({ state: { connection, snapshot }, tab }: { state: LiveState; tab: string | undefined }) {
  const activity = snapshot?.words?.activity ?? { state: "empty", label: "No session" };
  const { state, label } =
    connection === "live" && tab === "live" ? activity : { state: connection, label: LABELS[connection] };
  return (
    <span class="page-badge page-connection" role="status" data-testid="connection" data-state={state}>
      {label}
    </span>
  );
}

function Trial({ words, onEnd }: { words: string; onEnd: () => Promise<void> }) {
  const { failure, attempt } = useAttempts();
  return (
    <Notice title="You are trying other prices">
      {words}{" "}
      <button type="button" class="link" onClick={() => attempt(onEnd())}>
        End the trial
      </button>
      <FailedChange cause={failure} />
    </Notice>
  );
}

function Steps({ steps }: { steps: NonNullable<LiveState["steps"]> }) {
  if ("error" in steps) return <Notice title="The step reports could not be read">{steps.error}</Notice>;
  return (
    <>
      {steps.problems.map((problem) => (
        <Notice key={problem} title="A step report is left out">
          {problem}
        </Notice>
      ))}
      <StepReports files={steps.files} isReading={false} />
    </>
  );
}

export function LivePage() {
  const [source] = useState(() => new LiveSource(new URLSearchParams(location.search).get("token") ?? ""));
  const state = useStore(source);
  const { connection, snapshot, work, steps } = state;
  useEffect(() => source.start(), [source]);

  const [place, go] = usePlace();
  const start = useAnswer(() => firstView(source), [source]);
  const tabs = tabsOf(state);
  // Without an answer, the live view tells what is wrong with the connection.
  const wanted = place.view ?? start.answer ?? (start.isWaiting ? undefined : "live");
  const tab = tabs.some(([view]) => view === wanted) ? wanted : wanted && "live";
  useEffect(() => source.show(tab), [source, tab]);
  const chooseTab = (view: string) => go({ ...place, view, session: undefined });

  return (
    <Shell tools={<Badge state={state} tab={tab} />}>
      {connection === "offline" && (
        <Notice title="The connection is lost">
          {snapshot?.report && "These figures are the last that arrived. "}
          The page keeps trying. If <code>carrycost view</code> has ended, run it again; if it is suspended,
          resume it.
        </Notice>
      )}
      {connection === "refused" && (
        <Notice title="This address has expired">
          Each run of <code>carrycost view</code> has its own. Open the one that it printed.
        </Notice>
      )}
      {snapshot?.trial && <Trial words={snapshot.trial.words} onEnd={source.endTrial} />}
      <Tabs label="View" tabs={tabs} chosen={tab} onChoose={chooseTab} />
      {work && "cards" in work && tab !== "work" && (
        <RunningAway board={work} onShow={() => chooseTab("work")} />
      )}
      {tab === "overview" && <ServedHistory server={source} place={place} go={go} />}
      {tab === "live" && <LiveSession source={source} />}
      {tab === "steps" && steps && <Steps steps={steps} />}
      {tab === "work" &&
        work &&
        ("error" in work ? (
          <Notice title="The work ledger could not be read">{work.error}</Notice>
        ) : (
          <WorkBoardView board={work} />
        ))}
    </Shell>
  );
}
