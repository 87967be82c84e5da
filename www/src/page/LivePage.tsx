import { useEffect, useState } from "preact/hooks";
import { Tabs } from "../components/Tabs.tsx";
import { useAnswer } from "../components/useAnswer.ts";
import { RunningAway } from "../components/work/RunningAway.tsx";
import { WorkBoardView } from "../components/work/WorkBoardView.tsx";
import { type Connection, LiveSource } from "../sources/live.ts";
import { firstView } from "../sources/served.ts";
import { LiveSession } from "./LiveSession.tsx";
import { Notice } from "./Notice.tsx";
import { ServedHistory } from "./ServedHistory.tsx";
import { Shell } from "./Shell.tsx";
import { usePlace } from "./usePlace.ts";
import { useStore } from "./useStore.ts";

const LABELS: Record<Connection, string> = {
  connecting: "Connecting",
  live: "Live",
  offline: "Disconnected",
  refused: "Refused",
};

const TABS: [string, string][] = [
  ["overview", "Overview"],
  ["live", "Session"],
];

export function LivePage() {
  const [source] = useState(() => new LiveSource(new URLSearchParams(location.search).get("token") ?? ""));
  const { connection, snapshot, work } = useStore(source);
  useEffect(() => source.start(), [source]);

  const [place, go] = usePlace();
  const start = useAnswer(() => firstView(source), [source]);
  const hasWork = work !== null && ("error" in work || work.cards.length > 0);
  // Without an answer, the live view tells what is wrong with the connection.
  const wanted = place.view ?? start.answer ?? (start.isWaiting ? undefined : "live");
  const tab = wanted === "overview" || (wanted === "work" && hasWork) ? wanted : wanted && "live";
  const chooseTab = (view: string) => go({ ...place, view, session: undefined });

  // "Live" is said of a session, so it needs one.
  const isEmpty = connection === "live" && !snapshot?.report;
  const badge = (
    <span
      class="page-badge page-connection"
      role="status"
      data-testid="connection"
      data-state={isEmpty ? "empty" : connection}
    >
      {isEmpty ? "No session" : LABELS[connection]}
    </span>
  );
  return (
    <Shell tools={badge}>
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
      <Tabs
        label="View"
        tabs={hasWork ? [...TABS, ["work", "Work cards"]] : TABS}
        chosen={tab}
        onChoose={chooseTab}
      />
      {hasWork && tab !== "work" && "cards" in work && (
        <RunningAway board={work} onShow={() => chooseTab("work")} />
      )}
      {hasWork && tab === "work" ? (
        "error" in work ? (
          <Notice title="The work ledger could not be read">{work.error}</Notice>
        ) : (
          <WorkBoardView board={work} />
        )
      ) : tab === "overview" ? (
        <ServedHistory server={source} place={place} go={go} />
      ) : (
        tab && <LiveSession source={source} />
      )}
    </Shell>
  );
}
