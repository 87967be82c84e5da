// A handoff in two steps, the skill and /clear, and a search of the session that was left.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setUpClaude, setUpCodex, trustCodexHooks } from "./support/clients.mjs";
import { call } from "./support/codex.mjs";
import { opening, PACKAGE, step, turn } from "./support/story.mjs";

const ASIDE = "The invoice printer needs port 9144, password=hunter22";
const FOUND = "The invoice printer needs port 9144, password=[masked]";
const SKILL_TEXT = "Write for a reader who has seen none of this session";
const SHOWN = /carrycost: saved (apply-discounts-\w+)\.\s+Totals are summed in cents.*Run \/clear/s;

const mcp = (name, input = {}) => ({ tool: `mcp__carrycost__${name}`, input });

/** The receipt's cost is the old session's calls since `before`, and writing the fresh context. */
async function assertReceipt({ sandbox, terminal }, token, before) {
  const { receipt, rates } = await terminal.until(() => {
    const status = sandbox.status();
    return status.receipt && status;
  }, "a receipt");
  assert.equal(receipt.loadToken, token);
  const handoff = JSON.parse(sandbox.carrycost("status", before.sessionId, "--json")).cost - before.cost;
  const written = (receipt.freshContext * rates.cacheWrite5m) / 1e6;
  assert.ok(
    Math.abs(receipt.cost - handoff - written) < 1e-9,
    `${receipt.cost} is not ${handoff} and ${written}`,
  );
}

function statusAfter({ sandbox, terminal }, calls) {
  return terminal.until(() => {
    const status = sandbox.status();
    return status.main.calls === calls && status;
  }, "every call to be on disk");
}

test("Claude Code hands off in two steps", async (t) => {
  const { sandbox, model, open, openAnother } = await setUpClaude(t);
  sandbox.carrycost("install", "--yes", "--agent", "claude");
  const terminal = await open();
  const session = { sandbox, model, terminal };
  let before;
  let token;

  await step(t, "the skill saves the work, and the user is shown the summary", async () => {
    await terminal.shows(/⚪/);
    await turn(session, ASIDE);
    before = await statusAfter(session, 1);
    model.on("then do refunds", [mcp("prepare_handoff", PACKAGE), { text: "That is all" }]);
    await terminal.submit("/carrycost-handoff then do refunds");
    await terminal.shows("That is all");
    assert.match(JSON.stringify(model.latest), new RegExp(`${SKILL_TEXT}.*then do refunds`));
    [, token] = await terminal.shows(SHOWN);
  });

  await step(t, "another session's /clear leaves it waiting", async () => {
    const other = openAnother();
    await other.shows(/⚪/);
    await other.submit("/clear");
    await turn({ model, terminal: other }, "Something else");
    assert.ok(opening(model).includes(token) && !opening(model).includes(PACKAGE.summary));
    await other.submit("/exit");
    await other.exited();
  });

  await step(t, "/clear loads it, and the receipt counts each call", async () => {
    await terminal.submit("/clear");
    await terminal.shows(`going on from ${token}. Next task: ${PACKAGE.next_task}`);

    await turn(session, "Carry on");
    assert.ok(opening(model).includes(PACKAGE.summary) && !opening(model).includes("9144"));
    await assertReceipt(session, token, before);
  });

  await step(t, "the model finds what the summary left out", async () => {
    await turn(session, "Which port was it", [mcp("search_handoff", { query: "printer port" })]);
    assert.equal(JSON.parse(model.lastToolResult()).excerpts[0].text, FOUND);
  });
});

test("Codex hands off in two steps", async (t) => {
  const { sandbox, model, open } = await setUpCodex(t);
  sandbox.carrycost("install", "--yes", "--agent", "codex");
  const terminal = await open();
  const session = { sandbox, model, terminal };
  let before;
  let token;

  await step(t, "the skill saves the work, and the user is shown the summary", async () => {
    await trustCodexHooks(terminal);
    await turn(session, ASIDE);
    before = await statusAfter(session, 1);
    await call(session, "$carrycost-handoff for tomorrow", "prepare_handoff", PACKAGE);
    assert.ok(JSON.stringify(model.latest).includes(SKILL_TEXT), "the skill was not sent");
    [, token] = await terminal.shows(SHOWN);
  });

  await step(t, "/clear loads it, and the receipt counts each call", async () => {
    await terminal.submit("/clear");
    await terminal.until(() => !terminal.screen().includes("for tomorrow"), "a clear screen");
    await terminal.shows(/Ask Codex/);
    await turn(session, "Carry on");
    await terminal.shows(`going on from ${token}`);
    assert.ok(opening(model).includes(PACKAGE.summary) && !opening(model).includes("9144"));
    await assertReceipt(session, token, before);
  });

  await step(t, "the model finds what the summary left out, and Codex does not ask first", async () => {
    await turn(session, "Which port was it", [mcp("search_handoff", { query: "printer port" })]);
    assert.ok(model.lastToolResult().includes(FOUND), model.lastToolResult());
  });
});
