import assert from "node:assert/strict";
import { test } from "node:test";
import { setUpCodex, trustCodexHooks } from "./support/clients.mjs";
import { call, IDLE } from "./support/codex.mjs";
import { CALLS_TO_GATE } from "./support/model.mjs";
import { assertNeverSent, NOTICE, opening, PACKAGE, step, turn } from "./support/story.mjs";

test("Codex, from install to a handoff", async (t) => {
  const { sandbox, model, open } = await setUpCodex(t);
  sandbox.carrycost("install", "--yes", "--agent", "codex");
  const terminal = await open();
  const session = { model, terminal };
  let first;
  let token;

  await step(t, "Codex finds the hooks, and asks for trust", () => trustCodexHooks(terminal));

  await step(t, "the verdict's notice reaches the screen", async () => {
    await turn(session, "Work on the cart", Array(CALLS_TO_GATE - 1).fill(IDLE));
    await terminal.shows(NOTICE);
    await terminal.until(() => sandbox.status().main.calls === CALLS_TO_GATE, "every call to be on disk");
    first = sandbox.status();
    assert.doesNotMatch(terminal.screen(), /\/sw-/, "Codex has no such command");
  });
  const notice = terminal.screen().match(NOTICE)[1];

  await step(t, "the server describes this session and stores a package", async () => {
    const { reading } = await call(session, "What is in the context", "get_bucket_summary");
    assert.equal(reading.session_id, first.sessionId);
    assert.equal(reading.lamp, "amber");
    token = (await call(session, "Prepare a handoff", "prepare_handoff", PACKAGE)).load_token;
    assert.match(token, /^apply-discounts-\w+$/);
  });

  await step(t, "after /clear the model is told the token, and loads the package", async () => {
    await terminal.submit("/clear");
    await terminal.until(() => !terminal.screen().includes("Prepare a handoff"), "a clear screen");
    await terminal.shows(/Ask Codex/);
    const loaded = await call(session, "Load the handoff", "load_handoff", { load_token: token });
    assert.ok(opening(model).includes(token), "the new session's first request lacks the token");
    assert.equal(loaded.summary, PACKAGE.summary);
    const { reading } = await call(session, "What is in it now", "get_bucket_summary");
    assert.notEqual(reading.session_id, first.sessionId);
    assert.equal(reading.session_id, sandbox.status().sessionId);
    const receipt = await terminal.until(() => sandbox.status().receipt, "a receipt");
    assert.equal(receipt.loadToken, token);
  });

  await step(t, "the notice was in no request to the model", () => assertNeverSent(model, notice));
});
