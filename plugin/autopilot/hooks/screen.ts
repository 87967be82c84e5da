// The client draws a log as if the user had typed it. This draws one line in its place.

import type { Engine } from "claude-code";
import { isLog, type Restart } from "./program.ts";

const lines = new Map<string, string>();

export async function rememberLog(_$: Engine, { text, shown }: Restart) {
  lines.set(text, shown);
}

export async function textToDraw(_$: Engine, text: string) {
  return isLog(text) ? (lines.get(text) ?? "carrycost: the conversation so far is kept as a log") : text;
}
