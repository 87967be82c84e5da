// Which calls a search of the sessions finds.

import type { OverviewSession, SessionPart } from "../../../../pkg/carrycost.js";
import { agentName } from "../../format";
import { totalOf } from "./splits";

/** A session, with the figures of only those of its calls that were found. */
export type Found = OverviewSession & { isPartial: boolean };

/** The branch whose whole name the search is, if there is one. */
export function branchNamed(sessions: OverviewSession[], search: string): string | undefined {
  const name = search.trim();
  return sessions.some(({ parts }) => parts.some(({ branch }) => branch === name)) ? name : undefined;
}

export function onBranch(sessions: OverviewSession[], name: string): Found[] {
  return keeping(sessions, ({ branch }) => branch === name);
}

/** The calls that have each word in their session's name, or in the names of where they were made. */
export function withWords(sessions: OverviewSession[], search: string): Found[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return keeping(sessions, () => true);
  return keeping(sessions, ({ project, branch, pr, person }, { name, id, agent }) => {
    const text = [name, id, agentName(agent), project, branch, pr, person].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function keeping(
  sessions: OverviewSession[],
  isFound: (part: SessionPart, session: OverviewSession) => boolean,
): Found[] {
  return sessions.flatMap((session): Found[] => {
    const parts = session.parts.filter((part) => isFound(part, session));
    if (!parts[0]) return [];
    if (parts.length === session.parts.length) return [{ ...session, isPartial: false }];
    // A saving is simulated for a whole session, so a part of one has none.
    const figures = { ...totalOf(parts), isIncomplete: session.isIncomplete, lastAt: parts[0].lastAt };
    return [{ ...session, ...figures, parts, saving: null, isPartial: true }];
  });
}
