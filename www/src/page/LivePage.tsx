import { useEffect, useState } from "preact/hooks";
import { Tabs } from "../components/Tabs.tsx";
import { RunningAway } from "../components/work/RunningAway.tsx";
import { WorkBoardView } from "../components/work/WorkBoardView.tsx";
import { type Connection, LiveSource } from "../sources/live.ts";
import { LiveSession } from "./LiveSession.tsx";
import { Notice } from "./Notice.tsx";
import { Shell } from "./Shell.tsx";
import { useStore } from "./useStore.ts";

const LABELS: Record<Connection, string> = {
  connecting: "Connecting",
  live: "Live",
  offline: "Disconnected",
  refused: "Refused",
};

export function LivePage() {
  const [source] = useState(() => new LiveSource(new URLSearchParams(location.search).get("token") ?? ""));
  const { connection, snapshot, work } = useStore(source);
  useEffect(() => source.start(), [source]);

  const [tab, chooseTab] = useState<"session" | "work">("session");
  const hasWork = work !== null && ("error" in work || work.cards.length > 0);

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
      {hasWork && (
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
      {hasWork && tab !== "work" && "cards" in work && (
        <RunningAway board={work} onShow={() => chooseTab("work")} />
      )}
      {hasWork && tab === "work" ? (
        "error" in work ? (
          <Notice title="The work ledger could not be read">{work.error}</Notice>
        ) : (
          <WorkBoardView board={work} />
        )
      ) : (
        <LiveSession source={source} />
      )}
    </Shell>
  );
}
