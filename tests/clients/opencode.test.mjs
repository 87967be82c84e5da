import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { growing, setUpOpenCode, WINDOW } from "./support/opencode.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { PACKAGE, step } from "./support/story.mjs";
import { counted, countedByCcusage, served } from "./support/tokens.mjs";

const LONG_OUTPUT = { tool: "bash", input: { command: "seq -f %040g 1000", description: "Count" } };

const asks = (request, words) => JSON.stringify(request.body.system).includes(words);
const summaries = (model) => model.requests.filter((request) => asks(request, "summarization agent"));

/** All that the mock has served, less the calls for a title, which OpenCode records nowhere. */
const recorded = (model) => served(model.requests.filter((request) => !asks(request, "title generator")));

test("OpenCode, from install to the autopilot", async (t) => {
  const { sandbox, model, run } = await setUpOpenCode(t);
  const json = (...args) => JSON.parse(sandbox.carrycost(...args, "--json"));
  const settingsFile = join(sandbox.env.HOME, ".config/opencode/opencode.json");
  let first;
  let size;

  await step(t, "with a child and a compaction, the tokens are the mock's and ccusage's", async () => {
    sandbox.carrycost("install", "--yes");
    const work = [
      { tool: "read", input: { filePath: join(sandbox.project, SOURCE) } },
      { tool: "task", input: { description: "Look", prompt: "Look around", subagent_type: "general" } },
      ...Array(40).fill({ tool: "todowrite", input: { todos: [] } }),
      { tool: "carrycost_get_bucket_summary", input: {} },
      { tool: "carrycost_prepare_handoff", input: PACKAGE },
      { text: "Full.", usage: { read: WINDOW - 30_000, write: 0, output: 100 } },
    ];
    model.on("Look around", [{ text: "Looked." }]);
    model.on("Work on the cart", work.map(growing));
    await run("Work on the cart");
    assert.equal(summaries(model).length, 1);
    assert.deepEqual(counted(sandbox), recorded(model));
    assert.deepEqual(countedByCcusage(sandbox, "opencode"), recorded(model));
    first = sandbox.status();
    assert.deepEqual([first.agent, first.project], ["opencode", sandbox.project]);
    const kinds = json("usage", "--by", "thread").rows.map(({ thread, calls }) => [thread, calls]);
    assert.deepEqual(Object.fromEntries(kinds), { main: work.length + 1, subagent: 1, compaction: 1 });
    assert.equal(json("history").segments.length, 2);
    assert.equal(json("sessions").sessions.length, 1);
  });

  await step(t, "the server has described the live session, and stored its handoff", () => {
    const results = model.requests.findLast(({ usage }) => usage.read === WINDOW - 30_000).body.messages;
    const [described] = results.at(-3).content;
    assert.match(JSON.stringify(described), new RegExp(`${SOURCE}.*${first.sessionId}`));
    assert.match(sandbox.carrycost("handoff", "search", "Looked"), /Looked\./);
    assert.match(sandbox.carrycost("doctor"), /OpenCode MCP server/);
  });

  await step(t, "the audit's limit and the autopilot's size take effect, in a fork", async () => {
    // The audit wants a hundred calls, so tests/cli/opencode.rs checks that it writes this.
    const settings = {
      ...JSON.parse(readFileSync(settingsFile, "utf8")),
      tool_output: { max_bytes: 10_000 },
    };
    writeFileSync(settingsFile, JSON.stringify(settings));
    assert.match(sandbox.carrycost("autopilot", "on", "--yes"), /autopilot is on in OpenCode/);
    size = json("autopilot", "status").agents.find(({ agent }) => agent === "opencode").size;
    const at = (context) => ({ ...LONG_OUTPUT, usage: { read: context - 100, write: 0, output: 100 } });
    model.on("Call carrycost's `load_handoff`", [at(size - 1), at(size)]);
    await run("--continue", "--fork", "--command", "carrycost-load");
    const [before, summary] = model.requests.slice(-3);
    assert.equal(before.usage.read, size - 100);
    assert.ok(summary === summaries(model)[1], "the next request asks for the second summary");
    const output = JSON.stringify(before.body.messages.at(-1));
    assert.ok(output.length > 9_000 && output.length < 12_000, `${output.length} characters`);
    assert.equal(json("autopilot", "status").receipts.length, 1);
  });

  await step(t, "the fork names its parent, and pays only for its own calls", () => {
    assert.equal(sandbox.status().forkedFrom, first.sessionId);
    assert.deepEqual(counted(sandbox), recorded(model));
  });

  await step(t, "uninstall leaves nothing of ours", () => {
    sandbox.carrycost("uninstall", "--yes");
    assert.deepEqual(Object.keys(JSON.parse(readFileSync(settingsFile, "utf8"))), ["$schema", "tool_output"]);
  });
});
