import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setUpCopilot } from "./support/copilot.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { PACKAGE, step, turn } from "./support/story.mjs";
import { counted, served } from "./support/tokens.mjs";

const json = (sandbox, ...args) => JSON.parse(sandbox.carrycost(...args, "--json"));

test("Copilot CLI, from install to a handoff", async (t) => {
  const { sandbox, model, open, run } = await setUpCopilot(t);
  const read = { tool: "view", input: { path: join(sandbox.project, SOURCE) } };
  const tokensAgree = () => assert.deepEqual(counted(sandbox), served(model.requests));
  sandbox.write("shop/AGENTS.md", "Keep prices in cents.\n".repeat(50));
  sandbox.write(
    "shop/.github/skills/tidy-up/SKILL.md",
    "---\nname: tidy-up\ndescription: Tidies\n---\nTidy.\n",
  );
  assert.match(sandbox.carrycost("install", "--yes"), /Copilot CLI gets no hooks/);
  let first;

  await step(t, "a subagent's calls reach its parent", async () => {
    const prompt = "Look into totals";
    const input = { agent_type: "general-purpose", name: "look", description: "Look", prompt, mode: "sync" };
    model.on(prompt, [read, { text: "Cents" }]);
    model.on("Work on the cart", [read, { tool: "task", input }, { text: "Done" }]);
    await run("-p", "Work on the cart");
    first = sandbox.status();
    assert.deepEqual([first.agent, first.main.calls, first.subagents.calls], ["copilot", 3, 2]);
    assert.equal(first.branch, sandbox.run("git", "branch", "--show-current").trim());
    assert.match(sandbox.carrycost("buckets"), new RegExp(SOURCE));
    assert.match(sandbox.carrycost("sessions"), /Work on the cart/);
    const floor = JSON.stringify(json(sandbox, "audit"));
    for (const piece of ["system_prompt", "instructions", "tidy-up"]) assert.ok(floor.includes(piece), piece);
    tokensAgree();
  });

  await step(t, "a compaction after a resume is billed", async () => {
    model.on("create a detailed summary", [{ text: "Totals are in cents." }]);
    // The summary quotes the first prompt, whose script must not run again.
    model.on("Work on the cart", []);
    await run("--continue", "-p", "/compact");
    assert.equal(model.requests.length, 6);
    tokensAgree();
  });

  const terminal = await open("--continue");
  const session = { model, terminal };

  await step(t, "the statusline shows the resumed session's cost", async () => {
    await terminal.shows(/measuring.*sonnet/);
    await turn(session, "Round at checkout", [read]);
    await terminal.shows(`\\$${sandbox.status().cost.toFixed(2)}`);
    const causes = json(sandbox, "history").segments.map(({ cause }) => cause);
    assert.deepEqual(causes.slice(1), ["compaction"]);
    tokensAgree();
  });

  await step(t, "the skill saves the work through our server", async () => {
    const save = { tool: "carrycost-prepare_handoff", input: PACKAGE };
    model.on("then do refunds", [save, { text: "That is all" }]);
    await terminal.submit("/carrycost-handoff then do refunds");
    await terminal.shows("That is all");
    assert.match(JSON.stringify(model.latest), /Write for a reader/);
    assert.match(model.lastToolResult(), /apply-discounts-\w+/);
  });

  await step(t, "a fork pays only for its own calls, and a side question is billed", async () => {
    await terminal.submit("/fork");
    await terminal.shows("Forked from");
    await turn(session, "Try another way");
    await terminal.submit("/ask why cents");
    await terminal.until(() => model.requests.some(({ main }) => !main), "the side question");
    await terminal.until(() => counted(sandbox).output === served(model.requests).output, "its row");
    const fork = sandbox.status();
    assert.deepEqual([fork.forkedFrom, fork.unknownCalls, fork.skippedLines], [first.sessionId, 0, 0]);
    tokensAgree();
  });

  await step(t, "a new session loads the handoff", async () => {
    await terminal.pressUntil("Escape", (screen) => !screen.includes("why cents"));
    await terminal.submit("/new");
    await terminal.until(() => !terminal.screen().includes("Try another way"), "the new session");
    model.on("the latest one", [{ tool: "carrycost-load_handoff", input: {} }, { text: "It is loaded" }]);
    await terminal.submit("/carrycost-load the latest one");
    await terminal.shows("It is loaded");
    assert.ok(model.lastToolResult().includes(PACKAGE.summary), model.lastToolResult());
    assert.match(sandbox.carrycost("doctor"), /Copilot CLI statusline/);
  });
});
