// What the status bar says. It knows nothing of the editor.

import type { Lamp } from "../../../../pkg/carrycost.js";
import { agentName, counted, duration, lastPart, shortCost, tokens } from "../../../src/format.ts";
import { isColdAt, signalOf } from "../../../src/signal.ts";
import type { Head, Reading, Snapshot } from "../protocol.ts";
import { shortened } from "./plain.ts";

/** The editor cuts a long item off at its end, and the tooltip has the whole name. */
const LONGEST_NAME = 24;

export interface Line {
  lamp: Lamp;
  text: string;
  /** The tooltip's paragraphs. */
  details: string[];
  /** When the cache that it counts down to expires. */
  expiresAt: number | null;
}

function isAtRest({ words: { activity } }: Reading): boolean {
  return activity !== undefined && activity.state !== "running";
}

/** The verdict and its figures; for a session at rest, that and what it has cost. */
function verdictOf(session: Reading, now: number): (string | false)[] {
  const { status, words } = session;
  if (isAtRest(session)) return [words.activity?.label ?? "", shortCost(status)];
  const expiresAt = status.advice.away?.expiresAt ?? null;
  return [
    signalOf(session, now).headline.replace(" at the next break", ""),
    status.L ? tokens(status.L) : "",
    expiresAt !== null &&
      (expiresAt > now ? `cache ~${duration((expiresAt - now) / 1_000)}` : "cache cold (est.)"),
  ];
}

function detailsOf(session: Reading, now: number): string[] {
  const { status, words } = session;
  const { advice, agent, model } = status;
  const { headline, reason } = signalOf(session, now);
  return [
    `${headline}. ${reason}`,
    isAtRest(session) || isColdAt(advice, now) ? "" : (advice.away?.whileWarm ?? ""),
    [words.name, agentName(agent), model].filter(Boolean).join(" · "),
    [words.origin, ...words.cost].filter(Boolean).join(" "),
  ];
}

function pinOf({ isElsewhere }: Head, followed: Reading | null): string {
  const project = isElsewhere && followed?.status.project;
  return project ? `Pinned from ${shortened(lastPart(project), LONGEST_NAME)}` : "Pinned";
}

export function lineOf({ followed, head }: Pick<Snapshot, "followed" | "head">, now: number): Line {
  const { gone, others, problems, isPinned, muted } = head;
  const fields = [
    isPinned && pinOf(head, followed),
    ...(followed ? verdictOf(followed, now) : [gone ? "Transcript gone" : "carrycost"]),
    others > 0 && `+${others} live`,
    muted !== null && "muted",
    problems.length > 0 && "see panel",
    shortened(followed?.words.name ?? gone ?? "", LONGEST_NAME),
  ];
  const absence = gone ? `The transcript of ${gone} is gone.` : "No session in this workspace yet.";
  const details = [
    ...problems,
    ...(followed ? detailsOf(followed, now) : [absence]),
    others > 0 ? `${counted(others, "other live session")} here. Choose one in the panel.` : "",
    isPinned ? "It is pinned. Unpin it in the panel; this workspace’s own sessions still notify you." : "",
    muted === null ? "" : `${muted} Unmute them in the panel.`,
  ];
  return {
    lamp: followed ? signalOf(followed, now).lamp : "white",
    text: fields.filter(Boolean).join(" · "),
    details: details.filter(Boolean),
    expiresAt: followed && !isAtRest(followed) ? (followed.status.advice.away?.expiresAt ?? null) : null,
  };
}
