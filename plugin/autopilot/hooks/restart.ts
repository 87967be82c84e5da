// Restarts the main thread. A mod cannot compact at a prompt or inside a turn, so it lowers the client's threshold
// for the instant before one request, and answers the compaction that follows.

import type { Compacted, Compaction, Engine, Message } from "claude-code";
import { ask, type Restart } from "./program.ts";
import { rememberLog } from "./screen.ts";
import { secondsIdle } from "./warmth.ts";

/** The client ends a turn with an error when its compactions come this close together. */
const THRASHING_REQUESTS = 3;

/** The restart that the threshold is lowered for, and the user's own value of it. */
let armed: { restart: Restart; own: string | undefined } | undefined;
let requestsSinceCompaction = Number.POSITIVE_INFINITY;
/** Forks and a workflow's agents are in no list, so their turns are followed. */
const agentsInTurn = new Set<string>();

/** Puts the user's threshold back, and gives the restart that it was lowered for. */
export async function disarm($: Engine): Promise<Restart | undefined> {
  if (!armed) return undefined;
  const { restart, own } = armed;
  await $.env.set("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", own);
  armed = undefined;
  return restart;
}

/** The threshold is the whole process's, so any other thread would be compacted too. */
async function isAlone($: Engine) {
  const ended = ["completed", "failed", "killed"];
  return (await $.agent.list()).every(({ status }) => ended.includes(status)) && agentsInTurn.size === 0;
}

async function arm($: Engine, restart: Restart) {
  const own = await $.env.get("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE");
  if (armed || !(await isAlone($))) return;
  armed = { restart, own };
  await $.env.set("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "1");
}

/** A log is only text. The new prompt's own images stay with it. */
async function wouldLoseImages($: Engine) {
  const messages = await $.session.messages({ as: "api" });
  const answered = messages.slice(0, messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return answered.some(({ content }) => content.some(({ type }) => type === "image" || type === "document"));
}

export async function considerLog($: Engine) {
  if (requestsSinceCompaction <= THRASHING_REQUESTS) return;
  const { restart } = await ask($, { moment: "prompt", idle_seconds: await secondsIdle($) });
  if (restart?.kind === "log" && !(await wouldLoseImages($))) await arm($, restart);
}

export async function considerSummary($: Engine) {
  if (requestsSinceCompaction <= THRASHING_REQUESTS) return;
  const { restart } = await ask($, { moment: "step" });
  if (restart?.kind === "summary") await arm($, restart);
}

/** The prompts that have had no reply yet. Handed back as they came, they stay whole. */
function newPrompts(messages: readonly Message[]) {
  const isAnswered = ({ role, toolResults }: Message) => role === "assistant" || !!toolResults?.length;
  return messages.slice(messages.findLastIndex(isAnswered) + 1);
}

async function carryOut($: Engine, restart: Restart, e: Compaction, next: Compact): Promise<Compacted> {
  if (restart.kind === "summary") {
    return next({ ...e, instructions: [e.instructions, restart.text].filter(Boolean).join("\n\n") });
  }
  await rememberLog($, restart);
  return { messages: [{ role: "user", text: restart.text, toolUses: [] }, ...newPrompts(e.messages)] };
}

type Compact = (e: Compaction) => Promise<Compacted>;

export async function compact($: Engine, e: Compaction, next: Compact): Promise<Compacted> {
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

export function agentEnded(id: string) {
  agentsInTurn.delete(id);
}

export function forgetCompactions() {
  requestsSinceCompaction = Number.POSITIVE_INFINITY;
}
