import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setUpClaude } from "./support/clients.mjs";
import { CALLS_TO_GATE, FLOOR, GROWTH, OUTPUT } from "./support/model.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { assertNeverSent, NOTICE, opening, PACKAGE, step, turn } from "./support/story.mjs";

// A title call is a first call: Opus 5.6 writes the floor at $5 a million tokens, and answers at $20.
const TITLE_COST = (FLOOR * 5 + OUTPUT * 20) / 1e6;

const mcp = (name, input = {}) => ({ tool: `mcp__carrycost__${name}`, input });

/** The client's own total, which it appends to a transcript at /clear and at exit. */
function clientCost(sandbox, sessionId) {
  const projects = join(sandbox.env.CLAUDE_CONFIG_DIR, "projects");
  const file = readdirSync(projects, { recursive: true }).find((name) => name.endsWith(`${sessionId}.jsonl`));
  const path = join(projects, file);
  const rows = readFileSync(path, "utf8").trimEnd().split("\n").map(JSON.parse);
  return { path, total: rows.findLast(({ type }) => type === "cost-state").totalCostUSD };
}

function assertSkillSent(sandbox, model, name) {
  const skill = readFileSync(join(sandbox.env.CLAUDE_CONFIG_DIR, "skills", name, "SKILL.md"), "utf8");
  const firstLine = skill.split("\n---\n")[1].trim().split("\n")[0];
  assert.ok(
    JSON.stringify(model.latest).includes(JSON.stringify(firstLine).slice(1, -1)),
    `${name} was not sent`,
  );
}

test("Claude Code, from install to a handoff", async (t) => {
  const { sandbox, model, open } = await setUpClaude(t);
  sandbox.carrycost("install", "--yes", "--agent", "claude", "--style", "line");
  const terminal = await open();
  const read = { tool: "Read", input: { file_path: join(sandbox.project, SOURCE) } };
  const session = { model, terminal };
  let first;
  let token;

  await step(t, "the line appears and turns amber", async () => {
    await terminal.shows(/⚪ measuring…/);
    await turn(session, "Look at the cart", Array(14).fill(read));
    await terminal.shows(/🟢 .* L80k\/b10k · opus/);
    await turn(session, "Go on with the cart", Array(CALLS_TO_GATE - 16).fill(read));
    await terminal.shows(/🟡 .* L155k\/b10k · opus/);
    first = sandbox.status();
    assert.equal(first.main.calls, CALLS_TO_GATE);
  });

  await step(t, "the verdict's notice reaches the screen", () => terminal.shows(NOTICE));
  const notice = terminal.screen().match(NOTICE)[1];

  await step(t, "/sw-handoff stores a package", async () => {
    await turn(session, "/sw-handoff", [mcp("get_bucket_summary"), mcp("prepare_handoff", PACKAGE)]);
    assertSkillSent(sandbox, model, "sw-handoff");
    token = JSON.parse(model.lastToolResult()).load_token;
    assert.match(token, /^apply-discounts-\w+$/);
  });

  await step(
    t,
    "after /clear the model is told the token, and the server follows the new session",
    async () => {
      await terminal.submit("/clear");
      await terminal.shows(/⚪ measuring…/);
      await turn(session, "What is in the context", [read, read, mcp("get_bucket_summary")]);
      assert.ok(opening(model).includes(token), "the new session's first request lacks the token");
      const fresh = sandbox.status();
      assert.notEqual(fresh.sessionId, first.sessionId);
      const { reading } = JSON.parse(model.lastToolResult());
      assert.equal(reading.session_id, fresh.sessionId);
      assert.ok(reading.L <= FLOOR + 2 * GROWTH, `a context of ${reading.L} is not the new session's`);
    },
  );

  await step(t, "/sw-load brings the package back, and a receipt appears", async () => {
    await turn(session, "/sw-load", [mcp("load_handoff", { load_token: token })]);
    assertSkillSent(sandbox, model, "sw-load");
    const loaded = JSON.parse(model.lastToolResult());
    assert.equal(loaded.summary, PACKAGE.summary);
    assert.equal(loaded.next_task, PACKAGE.next_task);
    assert.equal(loaded.paths[0].path, SOURCE);
    const receipt = await terminal.until(() => sandbox.status().receipt, "a receipt");
    assert.equal(receipt.loadToken, token);
  });

  await step(t, "the notice was in no request to the model", () => {
    assertNeverSent(model, notice);
  });

  await step(t, "the cost is the client's own, less the calls that it does not log", async () => {
    await terminal.submit("/exit");
    await terminal.exited();
    let ours = 0;
    let theirs = 0;
    for (const { sessionId } of [first, sandbox.status()]) {
      const { path, total } = clientCost(sandbox, sessionId);
      ours += JSON.parse(sandbox.carrycost("status", path, "--json")).cost;
      theirs += total;
    }
    const titles = model.requests.filter(({ main }) => !main).length;
    const gap = theirs - ours - titles * TITLE_COST;
    assert.ok(
      ours > 1 && Math.abs(gap) < 1e-9,
      `ours ${ours}, the client's ${theirs}, ${titles} title calls`,
    );
    t.diagnostic(`ours $${ours.toFixed(4)}, the client's $${theirs.toFixed(4)}, ${titles} title calls`);
  });
});
