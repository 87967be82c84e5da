import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { growing, setUpOpenCode, WINDOW } from "./support/opencode.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { PACKAGE, step } from "./support/story.mjs";
import { counted, served } from "./support/tokens.mjs";

/** OpenCode 2 asks again for a summary that lacks its headings. */
const SUMMARY = { text: "## Objective\n- The cart\n## Next Move\n1. Go on" };
// OpenCode announces an MCP server's tools once it has connected. The pause keeps that text away from the calls at the limit.
const LONG_OUTPUT = { tool: "shell", input: { command: "sleep 2; seq -f %040g 1000" } };

const lastMessage = (request) => JSON.stringify(request.body.messages.at(-1));
const isSummary = (request) => /You MUST summarize|Update the existing checkpoint/.test(lastMessage(request));
const isTitle = ({ body }) => /title generator|You name conversations/.test(JSON.stringify(body.system));

/** All that the mock has served, less the calls for a title, of which no message tells. */
const recorded = (model) => served(model.requests.filter((request) => !isTitle(request)));

test("OpenCode 2, from install to the autopilot", async (t) => {
  const { sandbox, model, run2 } = await setUpOpenCode(t);
  const json = (...args) => JSON.parse(sandbox.carrycost(...args, "--json"));
  const settingsFile = join(sandbox.env.HOME, ".config/opencode/opencode.json");
  const settings = () => JSON.parse(readFileSync(settingsFile, "utf8"));
  model.otherwise = SUMMARY;
  let first;

  await step(t, "with a child and a compaction, the tokens are the mock's", async () => {
    sandbox.carrycost("install", "--yes");
    const work = [
      { tool: "read", input: { path: SOURCE } },
      { tool: "subagent", input: { description: "Look", prompt: "Look around", agent: "general" } },
      ...Array.from({ length: 40 }, (_, call) => ({ tool: "shell", input: { command: `echo ${call}` } })),
      { tool: "skill", input: { id: "carrycost-handoff" } },
      {
        tool: "execute",
        input: { code: `return await tools.carrycost.prepare_handoff(${JSON.stringify(PACKAGE)})` },
      },
      { tool: "execute", input: { code: "return await tools.carrycost.get_bucket_summary({})" } },
      { tool: "shell", input: { command: "true" }, usage: { read: WINDOW - 30_000, write: 0, output: 100 } },
    ];
    model.on("Look around", [{ text: "Looked." }]);
    model.on("Work on the cart", work.map(growing));
    await run2("Work on the cart");
    assert.equal(model.requests.filter(isSummary).length, 1);
    assert.deepEqual(counted(sandbox), recorded(model));
    first = sandbox.status();
    assert.deepEqual([first.agent, first.project, first.skippedLines], ["opencode", sandbox.project, 0]);
    const kinds = json("usage", "--by", "thread").rows.map(({ thread, calls }) => [thread, calls]);
    assert.deepEqual(Object.fromEntries(kinds), { main: work.length + 1, subagent: 1, compaction: 1 });
    assert.equal(json("history").segments.length, 2);
    assert.match(sandbox.carrycost("sessions"), /Shop/);
    assert.equal(json("sessions").sessions.length, 1);
    const files = readdirSync(join(sandbox.env.HOME, ".local/share/opencode"));
    assert.deepEqual(
      files.filter((name) => name.includes(".db")),
      ["opencode.db"],
    );
  });

  await step(
    t,
    "a skill has loaded, and the server has stored a handoff and described the live session",
    () => {
      const request = model.requests.find(({ usage }) => usage.read === WINDOW - 30_000);
      assert.match(lastMessage(request), new RegExp(`${SOURCE}.*${first.sessionId}`));
      assert.match(JSON.stringify(request.body.messages.at(-5)), /prepare_handoff/);
      assert.match(sandbox.carrycost("handoff", "search", "Looked"), /Looked\./);
      assert.match(sandbox.carrycost("doctor"), /OpenCode MCP server/);
    },
  );

  await step(t, "the audit's limit and the autopilot's size take effect, in a fork", async () => {
    writeFileSync(settingsFile, JSON.stringify({ ...settings(), tool_output: { max_bytes: 10_000 } }));
    assert.match(sandbox.carrycost("autopilot", "on", "--yes"), /autopilot is on in OpenCode/);
    const { size } = json("autopilot", "status").agents.find(({ agent }) => agent === "opencode");
    const at = (context) => ({ read: context - 100, write: 0, output: 100 });
    // It adds its estimate of the tool's result to the call's tokens.
    const quiet = { tool: "shell", input: { command: "true" } };
    model.on("Count", [
      // The checkpoint that follows the summary quotes the prompt.
      (body) =>
        lastMessage({ body }).includes("checkpoint") ? SUMMARY : { ...LONG_OUTPUT, usage: at(30_000) },
      { ...quiet, usage: at(size - 200) },
      { ...quiet, usage: at(size) },
    ]);
    const before = model.requests.length;
    await run2("--continue", "--fork", "Count");
    const requests = model.requests.slice(before);
    assert.deepEqual(requests.map(isSummary), [false, false, false, true, false]);
    const { length } = JSON.stringify(requests[1].body.messages.at(-1).content[0]);
    assert.ok(length > 9_000 && length < 12_000, `${length} characters`);
    assert.equal(json("autopilot", "status").receipts.length, 1);
  });

  await step(t, "the fork names its parent, and pays only for its own calls", () => {
    assert.equal(sandbox.status().forkedFrom, first.sessionId);
    assert.deepEqual(counted(sandbox), recorded(model));
  });

  await step(t, "uninstall leaves nothing of ours", () => {
    sandbox.carrycost("uninstall", "--yes");
    assert.deepEqual(
      Object.keys(settings()).filter((key) => key !== "$schema"),
      ["tool_output"],
    );
  });
});

test("a session of OpenCode 1 goes on in OpenCode 2, and each call counts once", async (t) => {
  const { sandbox, model, run, run2 } = await setUpOpenCode(t);
  model.on("Look around", [{ text: "Looked." }]);
  model.on("Work on the cart", [
    { tool: "task", input: { description: "Look", prompt: "Look around", subagent_type: "general" } },
    { text: "Full.", usage: { read: WINDOW - 30_000, write: 0, output: 100 } },
  ]);
  await run("Work on the cart");
  const old = sandbox.status();
  assert.deepEqual(counted(sandbox), recorded(model));

  // The move runs in the background of OpenCode 2's first start.
  await run2("Something else");
  await run2("--session", old.sessionId, "Go on");
  assert.match(JSON.stringify(model.latest.messages), /Shop/, "it has the summary that OpenCode 1 wrote");
  assert.deepEqual(counted(sandbox), recorded(model));
  const moved = sandbox.status();
  assert.deepEqual([moved.sessionId, moved.main.calls], [old.sessionId, old.main.calls + 1]);
  assert.equal(moved.subagents.calls, old.subagents.calls);
  assert.equal(JSON.parse(sandbox.carrycost("history", "--json")).segments.length, 2);
});
