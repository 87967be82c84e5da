import { useEffect, useState } from "preact/hooks";
import type { LiveSource } from "../sources/live.ts";
import { FollowedHistory } from "../sources/served.ts";
import { History } from "./History.tsx";
import type { Go, Place } from "./usePlace.ts";
import { useStore } from "./useStore.ts";

/** The history, which follows the agents' work for as long as it is on show. */
export function ServedHistory({ server, place, go }: { server: LiveSource; place: Place; go: Go }) {
  const [history] = useState(() => new FollowedHistory(server));
  const { source } = useStore(history);
  useEffect(() => history.start(), [history]);
  // The followed session has a tab of its own, where it is live.
  const goOrFollow: Go = (next, isStep) => {
    const isFollowed =
      next.session !== undefined && next.session === server.state.snapshot?.report?.status.sessionId;
    go(isFollowed ? { ...place, view: "live" } : next, isStep);
  };
  return source && <History source={source} place={place} go={goOrFollow} />;
}
