// What the user sees of a restart: one line. The client would draw a log whole, as if they had typed it, and
// their prompt again below it.

import type { EngineInterface, RenderElement, RenderInput, SessionMessage } from "claude-code";
import { isLog, type Restart } from "./program.ts";

type Row = RenderInput<"UserMessage">;

/** A resumed session draws only its newest log, whose line is kept with the conversation. */
const NEWEST_LINE = { plugin: "carrycost-autopilot", key: "shown" } as const;

const linesByLog = new Map<string, string>();
const repeatedPrompts = new Set<string | undefined>();

export async function showLog($: EngineInterface, log: Restart, prompts: readonly SessionMessage[]) {
  linesByLog.set(log.text, log.shown);
  for (const { handle } of prompts) repeatedPrompts.add(handle);
  await $.state.set(NEWEST_LINE, log.shown, { lasts: "transcript" });
  $.ui.invalidate("ui.render");
}

export function showSummary($: EngineInterface, { shown }: Restart) {
  // The client puts the mod's name first.
  $.ui.log(shown.replace(/^carrycost: /, ""));
}

export async function drawPrompt($: EngineInterface, e: Row, next: (e: Row) => Promise<RenderElement>) {
  if (repeatedPrompts.has(e.requestId)) return $.ui.resolve(e).Box({});
  if (!isLog(e.props.text)) return next(e);
  const line = linesByLog.get(e.props.text) ?? (await $.state.get(NEWEST_LINE)).value;
  const text = typeof line === "string" ? line : "carrycost kept the conversation so far as a log.";
  return next({ ...e, props: { ...e.props, text } });
}
