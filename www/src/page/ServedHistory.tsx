import { useEffect, useState } from "preact/hooks";
import type { LiveSource } from "../sources/live.ts";
import { servedHistory } from "../sources/served.ts";
import { History } from "./History.tsx";
import type { Go, Place } from "./usePlace.ts";

/** The history is asked again when the user comes back to the page, and never on a timer. */
export function ServedHistory({ server, place, go }: { server: LiveSource; place: Place; go: Go }) {
  const [source, setSource] = useState(() => servedHistory(server));
  useEffect(() => {
    const renew = () => setSource(servedHistory(server));
    addEventListener("focus", renew);
    return () => removeEventListener("focus", renew);
  }, [server]);
  // The followed session has a tab of its own, where it is live.
  const goOrFollow: Go = (next, isStep) => {
    const isFollowed =
      next.session !== undefined && next.session === server.state.snapshot?.report?.status.sessionId;
    go(isFollowed ? { ...place, view: "live" } : next, isStep);
  };
  return <History source={source} place={place} go={goOrFollow} />;
}
