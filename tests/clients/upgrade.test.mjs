// The first run of carrycost while Claude Code is running with the earlier autopilot's low window.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setUpClaude } from "./support/clients.mjs";
import { GROWTH, LongTask } from "./support/long-task.mjs";
import { CARRYCOST, SOURCE } from "./support/sandbox.mjs";
import { until } from "./support/wait.mjs";

const FIXED_SIZE = 200_000;

test("a running client goes over to the fixed size, with no restart", async (t) => {
  const { sandbox, model, open } = await setUpClaude(t);
  const entry = (command) => [{ hooks: [{ type: "command", command: `${CARRYCOST} ${command}` }] }];
  const hooks = { PreCompact: entry("hook"), PostToolUse: entry("hook --only autopilot") };
  sandbox.write("claude/settings.json", JSON.stringify({ autoCompactWindow: 100_000, hooks }));
  const settings = () =>
    JSON.parse(readFileSync(join(sandbox.env.CLAUDE_CONFIG_DIR, "settings.json"), "utf8"));
  const task = new LongTask("MAIN");
  model.otherwise = ({ messages }) => task.answer(JSON.stringify(messages.slice(-2)));
  const terminal = await open();
  await terminal.shows(/❯/);

  let limit = 0;
  const read = () => ({ tool: "Read", input: { file_path: join(sandbox.project, SOURCE), limit: ++limit } });
  const turn = async (prompt, tools) => {
    const ending = task.ending(task.calls + tools + 1);
    task.queue(Array.from({ length: tools }, read));
    await terminal.submit(prompt);
    await terminal.shows(ending);
  };
  await turn("Read the cart", 1);
  assert.ok(settings().env, "the old hook's first run has made the upgrade");
  await until(
    () => !settings().env,
    () => "the variable to go",
  );
  assert.deepEqual(settings(), { autoCompactWindow: FIXED_SIZE + 33_000 });

  for (const prompt of ["Go on", "Go further", "Finish"]) await turn(prompt, 13);
  assert.equal(task.compactions.length, 1);
  assert.ok(Math.abs(task.compactions[0].context - FIXED_SIZE) <= GROWTH, `${task.compactions[0].context}`);
});
