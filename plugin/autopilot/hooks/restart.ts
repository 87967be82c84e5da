// Restarts the main thread. A mod cannot compact at a prompt or inside a turn, so it lowers the client's threshold
// for the instant before one request, and answers the compaction that follows.

import type { EngineInterface, SessionCompactInput, SessionCompactResult, SessionMessage } from "claude-code";
import { ask, askAtStart, keepsTranscript, type Restart, TRANSCRIPT_LAG_MS } from "./program.ts";
import { showLog, showSummary } from "./screen.ts";
import { secondsIdle } from "./warmth.ts";

/** The client ends a turn with an error when its compactions come this close together. */
const THRASHING_REQUESTS = 3;

/** The restart that the threshold is lowered for, and the user's own value of it. */
let armed: { restart: Restart; own: string | undefined } | undefined;
let requestsSinceCompaction = Number.POSITIVE_INFINITY;
let turnEndedAt = 0;
/** Forks and a workflow's agents are in no list, so their turns are followed. */
const agentsInTurn = new Set<string>();

/** Puts the user's threshold back, and gives the restart that it was lowered for. */
export async function disarm($: EngineInterface): Promise<Restart | undefined> {
  if (!armed) return undefined;
  const { restart, own } = armed;
  await $.env.set("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", own);
  armed = undefined;
  return restart;
}

/** The threshold is the whole process's, so any other thread would be compacted too. */
async function isAlone($: EngineInterface) {
  const ended = ["completed", "failed", "killed"];
  return (await $.agent.list()).every(({ status }) => ended.includes(status)) && agentsInTurn.size === 0;
}

async function arm($: EngineInterface, restart: Restart) {
  const own = await $.env.get("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE");
  if (armed || !(await isAlone($))) return;
  armed = { restart, own };
  await $.env.set("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "0.01");
}

/** A log is only text. The new prompt's own images stay with it. */
async function wouldLoseImages($: EngineInterface) {
  const messages = await $.session.messages({ as: "api" });
  const answered = messages.slice(0, messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return answered.some(({ content }) => content.some(({ type }) => type === "image" || type === "document"));
}

export async function considerLog($: EngineInterface) {
  if (requestsSinceCompaction <= THRASHING_REQUESTS || !(await keepsTranscript($))) return;
  await askAtStart($);
  // A script can send its prompt before the last reply is on disk, and the log would lack that reply.
  const sinceTurn = (await $.clock.now()) - turnEndedAt;
  if (sinceTurn >= 0 && sinceTurn < TRANSCRIPT_LAG_MS) await $.clock.sleep(TRANSCRIPT_LAG_MS - sinceTurn);
  const { restart } = await ask($, { moment: "prompt", idle_seconds: await secondsIdle($) });
  if (restart?.kind === "log" && !(await wouldLoseImages($))) await arm($, restart);
}

export async function considerSummary($: EngineInterface) {
  if (requestsSinceCompaction <= THRASHING_REQUESTS) return;
  const { restart } = await ask($, { moment: "step" });
  if (restart?.kind === "summary") await arm($, restart);
}

/** The prompts that have had no reply yet. Handed back as they came, they stay whole. */
function newPrompts(messages: readonly SessionMessage[]) {
  const isAnswered = ({ role, toolResults }: SessionMessage) => role === "assistant" || !!toolResults?.length;
  return messages.slice(messages.findLastIndex(isAnswered) + 1);
}

async function carryOut(
  $: EngineInterface,
  restart: Restart,
  e: SessionCompactInput,
  next: Compact,
): Promise<SessionCompactResult> {
  if (restart.kind === "summary") {
    showSummary($, restart);
    return next({ ...e, instructions: [e.instructions, restart.text].filter(Boolean).join("\n\n") });
  }
  const prompts = newPrompts(e.messages);
  await showLog($, restart, prompts);
  return { messages: [{ role: "user", text: restart.text, toolUses: [] }, ...prompts] };
}

type Compact = (e: SessionCompactInput) => Promise<SessionCompactResult>;

export async function compact(
  $: EngineInterface,
  e: SessionCompactInput,
  next: Compact,
): Promise<SessionCompactResult> {
  const restart = await disarm($);
  const isMain = e.agentId === undefined && e.trigger !== "precompute";
  const isByThreshold = e.trigger === "auto" || e.trigger === "precompute";
  if (restart && isByThreshold && !isMain) return { skip: "carrycost meant another thread" };
  if (isMain) requestsSinceCompaction = 0;
  if (!restart || !isByThreshold) return next(e);
  const compacted = await carryOut($, restart, e, next);
  if (compacted.skip === undefined) await ask($, { moment: "restarted", kind: restart.kind });
  return compacted;
}

export function countRequest() {
  requestsSinceCompaction += 1;
}

export function agentStarted(id: string) {
  agentsInTurn.add(id);
}

export async function turnEnded($: EngineInterface, agentId: string | undefined) {
  if (agentId === undefined) turnEndedAt = await $.clock.now();
  else agentsInTurn.delete(agentId);
  await disarm($);
}

export function forgetCompactions() {
  requestsSinceCompaction = Number.POSITIVE_INFINITY;
}
