import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setUpCodex } from "./support/clients.mjs";
import { LongTask } from "./support/long-task.mjs";
import { step } from "./support/story.mjs";

const CALLS = 86;
const GROWTH = 2_500;

test("Codex compacts at the size that its history supports", async (t) => {
  const { sandbox, model, open } = await setUpCodex(t);
  const config = () => readFileSync(join(sandbox.env.CODEX_HOME, "config.toml"), "utf8");
  const status = () => JSON.parse(sandbox.carrycost("autopilot", "status", "--json"));
  const session = async () => {
    const task = new LongTask("MAIN", GROWTH);
    task.queue(Array(CALLS - 1).fill({ tool: "exec_command", input: { cmd: "true" } }));
    model.otherwise = ({ input }) => task.answer(JSON.stringify(input.at(-1)));
    const terminal = await open();
    await terminal.shows(/Ask Codex/);
    await terminal.submit("Rework the cart");
    for (let calls = 10; calls < CALLS; calls += 10)
      await terminal.until(() => task.calls >= calls, `call ${calls}`);
    await terminal.shows(task.ending(CALLS));
    return task;
  };
  let size;

  await step(t, "on chooses a size from a session that never compacted", async () => {
    assert.deepEqual((await session()).compactions, []);
    assert.match(sandbox.carrycost("autopilot", "on", "--yes", "--agent", "codex"), /Compact at a fixed/);
    size = status().agents.find(({ agent }) => agent === "codex").size;
    assert.match(config(), new RegExp(`^model_auto_compact_token_limit = ${size}$`, "m"));
  });

  await step(t, "the same work compacts there, goes on, and gets receipts", async () => {
    const { compactions } = await session();
    assert.ok(compactions.length > 0);
    for (const { context } of compactions)
      assert.ok(context >= size && context < size + GROWTH, `${context} for ${size}`);
    assert.equal(status().receipts.length, compactions.length);
    t.diagnostic(`${compactions.length} at ${size}`);
  });

  await step(t, "off takes the size out", () => {
    sandbox.carrycost("autopilot", "off", "--yes");
    assert.doesNotMatch(config(), /compact/);
  });
});
