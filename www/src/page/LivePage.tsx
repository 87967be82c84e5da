import { useEffect, useMemo, useState } from "preact/hooks";
import { Tabs } from "../components/Tabs.tsx";
import { RunningAway } from "../components/work/RunningAway.tsx";
import { WorkBoardView } from "../components/work/WorkBoardView.tsx";
import { type Connection, LiveSource } from "../sources/live.ts";
import { Notice, Placeholder } from "./Notice.tsx";
import { Sessions } from "./Sessions.tsx";
import { Shell } from "./Shell.tsx";
import { useStore } from "./useStore.ts";

const LABELS: Record<Connection, string> = {
  connecting: "Connecting",
  live: "Live",
  polling: "Polling",
  offline: "Disconnected",
  refused: "Refused",
};

export function LivePage() {
  const [source] = useState(() => new LiveSource(new URLSearchParams(location.search).get("token") ?? ""));
  const { connection, snapshot, work } = useStore(source);
  useEffect(() => source.start(), [source]);
  const sessions = useMemo(() => {
    if (!snapshot?.report || !snapshot.words) return [];
    const { words, report } = snapshot;
    const id = snapshot.name ?? "";
    return [{ id, name: words.name || id, words, report }];
  }, [snapshot]);

  const [tab, chooseTab] = useState<"session" | "work">("session");
  const hasWork = work !== null && ("error" in work || work.cards.length > 0);

  const badge = (
    <span class="page-badge page-connection" role="status" data-testid="connection" data-state={connection}>
      {LABELS[connection]}
    </span>
  );
  return (
    <Shell tools={badge}>
      {connection === "offline" && (
        <Notice title="The connection is lost">
          {sessions.length > 0 && "These figures are the last that arrived. "}
          The page keeps trying. If <code>carrycost view</code> has ended, run it again.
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
      ) : sessions.length > 0 ? (
        <>
          {snapshot?.problem && <Notice title="These figures may be out of date">{snapshot.problem}</Notice>}
          <Sessions sessions={sessions} onChoose={source.choose} onPrice={source.setPrice} />
        </>
      ) : (
        <Placeholder title={snapshot ? "Nothing to show yet" : "Waiting for carrycost"}>
          {snapshot?.problem ?? "The figures appear here as soon as there are any."}
        </Placeholder>
      )}
    </Shell>
  );
}
