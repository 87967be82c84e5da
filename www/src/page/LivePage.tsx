import { useEffect, useMemo, useState } from "preact/hooks";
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
  const { connection, snapshot } = useStore(source);
  useEffect(() => source.start(), [source]);
  const sessions = useMemo(() => {
    const name = snapshot?.name ?? "";
    return snapshot?.report ? [{ id: name, name, report: snapshot.report }] : [];
  }, [snapshot]);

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
      {sessions.length > 0 ? (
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
