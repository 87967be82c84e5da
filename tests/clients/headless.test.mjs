import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { setUpClaude, setUpCodex } from "./support/clients.mjs";
import { setUpCopilot } from "./support/copilot.mjs";
import { setUpGemini } from "./support/gemini.mjs";
import { setUpOpenCode } from "./support/opencode.mjs";
import { CARRYCOST, clientPath, SOURCE } from "./support/sandbox.mjs";
import { served } from "./support/tokens.mjs";

const DONE = { text: "Done." };

/** The report on the saved outputs where the agent ran, and in a home that has only `settings`. */
function reports(sandbox, outputs, settings = "") {
  for (const [number, output] of outputs.entries()) sandbox.write(`runs/${number}.json`, output);
  sandbox.write("elsewhere/.config/carrycost/config.toml", settings);
  return [sandbox.env, { HOME: sandbox.folder("elsewhere") }].map((env) => {
    const args = ["usage", join(sandbox.root, "runs"), "--json", "--fail-over", "5"];
    const { stdout, status } = spawnSync(CARRYCOST, args, { env, encoding: "utf8" });
    const { total, missing } = JSON.parse(stdout);
    const { input, cacheWrite5m, cacheWrite1h, cacheRead, output } = total.tokens;
    const tokens = { fresh: input + cacheWrite5m + cacheWrite1h, read: cacheRead, output };
    return { status, tokens, cost: total.cost, ...missing.outputs };
  });
}

const mocksTokens = (model) => served(model.requests.filter(({ main }) => main));

function bothGiveTheMocksCost({ sandbox, model }, outputs, settings) {
  const [here, elsewhere] = reports(sandbox, outputs, settings);
  assert.deepEqual(
    [here.withTranscript, here.alone, elsewhere.withTranscript, elsewhere.alone],
    [1, 0, 0, 1],
  );
  assert.ok(here.cost > 0);
  for (const { status, tokens, cost } of [here, elsewhere]) {
    assert.deepEqual([status, tokens, cost.toFixed(6)], [0, mocksTokens(model), here.cost.toFixed(6)]);
  }
}

test("Claude Code's three forms, of one session that is resumed", async (t) => {
  const client = await setUpClaude(t);
  const { sandbox, model } = client;
  model.on("Work", [{ tool: "Read", input: { file_path: join(sandbox.project, SOURCE) } }, DONE]);
  const outputs = [];
  for (const form of ["stream-json --verbose", "json --continue", "json --verbose --continue"]) {
    const args = ["-p", "Work", "--output-format", ...form.split(" ")];
    outputs.push((await sandbox.runAside(clientPath("claude"), ...args)).stdout);
    bothGiveTheMocksCost(client, outputs);
  }
});

test("Codex, whose output needs an alias for its model", async (t) => {
  const client = await setUpCodex(t);
  const { sandbox, model } = client;
  model.on("Work", [{ tool: "exec_command", input: { cmd: "true" } }, DONE]);
  const outputs = [];
  for (const more of [[], ["resume", "--last"]]) {
    outputs.push((await sandbox.runAside(clientPath("codex"), "exec", "--json", ...more, "Work")).stdout);
    bothGiveTheMocksCost(client, outputs, `[aliases]\nunknown = "${model.latest.model}"\n`);
  }
  const [, unpriced] = reports(sandbox, outputs);
  assert.deepEqual([unpriced.status, unpriced.cost, unpriced.withoutModel], [3, null, 1]);
});

test("Gemini CLI's two forms, of one session that is resumed", async (t) => {
  const client = await setUpGemini(t);
  const { sandbox, model } = client;
  model.on("Work", [{ tool: "read_file", input: { file_path: SOURCE } }, DONE]);
  const outputs = [];
  for (const form of ["stream-json", "json --resume latest"]) {
    const args = ["--model", "gemini-2.5-pro", "--yolo", "-p", "Work", "--output-format", ...form.split(" ")];
    outputs.push((await sandbox.runAside(clientPath("gemini"), ...args)).stdout);
    bothGiveTheMocksCost(client, outputs);
  }
});

for (const [version, run, tool, kind] of [
  [1, "run", "task", "subagent_type"],
  [2, "run2", "subagent", "agent"],
]) {
  test(`OpenCode ${version}, whose output leaves out a subagent`, async (t) => {
    const client = await setUpOpenCode(t);
    const { sandbox, model } = client;
    const start = async (...args) =>
      (await client[run]("--format", "json", "--title", "Shop", ...args)).stdout;
    model.on("Work", [{ tool: "glob", input: { pattern: "*" } }, DONE]);
    model.on("Delegate", [
      { tool, input: { description: "Look", prompt: "Look around", [kind]: "general" } },
      DONE,
    ]);
    const outputs = [await start("Work")];
    bothGiveTheMocksCost(client, outputs);
    outputs.push(await start("--continue", "Delegate"));
    const [here, elsewhere] = reports(sandbox, outputs);
    assert.deepEqual([here.status, here.tokens], [0, mocksTokens(model)]);
    assert.deepEqual([elsewhere.status, elsewhere.withoutSubagents], [3, 1]);
  });
}

test("Copilot CLI, whose output only leads to its transcript", async (t) => {
  const { sandbox, model, run } = await setUpCopilot(t);
  const [here, elsewhere] = reports(sandbox, [await run("-p", "Work", "--output-format", "json")]);
  assert.deepEqual([here.status, here.tokens, elsewhere.status], [0, mocksTokens(model), 3]);
});
