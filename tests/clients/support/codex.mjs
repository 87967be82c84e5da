// Tool calls in Codex.

import assert from "node:assert/strict";
import { turn } from "./story.mjs";

/** A tool call that does nothing. */
export const IDLE = { tool: "exec_command", input: { cmd: "true" } };

/**
 * Has the model call one of our tools, allows the call when Codex asks, and returns the tool's answer.
 * The model makes the calls in `before` first, and `meanwhile` runs while Codex waits to be allowed.
 */
export async function call(session, prompt, name, input = {}, { before = [], meanwhile } = {}) {
  const { model, terminal } = session;
  const allow = async () => {
    const question = `run tool "${name}"`;
    await terminal.shows(question);
    await meanwhile?.();
    await terminal.pressUntil("Enter", (screen) => !screen.includes(question));
  };
  await Promise.all([
    turn(session, prompt, [...before, { tool: `mcp__carrycost__${name}`, input }]),
    allow(),
  ]);
  // Codex puts a header above a script's output, which here is a whole MCP result.
  const output = model.lastToolResult();
  assert.match(output, /^Script completed/);
  const result = JSON.parse(output.slice(output.indexOf("{")));
  assert.ok(!result.isError, output);
  return JSON.parse(result.content[0].text);
}
