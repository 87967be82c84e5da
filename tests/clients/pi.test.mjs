import assert from "node:assert/strict";
import { test } from "node:test";
import { CALLS_TO_GATE } from "./support/model.mjs";
import { setUpPi } from "./support/pi.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { assertNeverSent, NOTICE, opening, PACKAGE, step, turn } from "./support/story.mjs";
import { counted, countedByCcusage, served } from "./support/tokens.mjs";

const READ = { tool: "read", input: { path: SOURCE } };

const mcp = (name, input = {}) => ({ tool: `mcp__carrycost__${name}`, input });

test("Pi, from install to a handoff", async (t) => {
  const { sandbox, model, open, openAnother } = await setUpPi(t);
  sandbox.carrycost("install", "--yes");
  const terminal = await open();
  const session = { model, terminal };
  let first;

  await step(t, "the line goes from white to amber, and the notice reaches the user alone", async () => {
    await terminal.shows(/⚪/);
    await turn(session, "Work on the cart", Array(CALLS_TO_GATE - 1).fill(READ));
    await terminal.shows(/🟡.*155k context/);
    assertNeverSent(model, (await terminal.shows(NOTICE))[1]);
    first = sandbox.status();
    assert.deepEqual([first.agent, first.main.calls], ["pi", CALLS_TO_GATE]);
  });

  await step(t, "/compact starts a segment", async () => {
    await turn(session, "Round at checkout");
    await terminal.submit("/compact");
    await terminal.shows(/Compacted from/);
    await turn(session, "Go on with the cart");
    const { segments } = JSON.parse(sandbox.carrycost("history", "--json"));
    assert.deepEqual(
      segments.slice(1).map(({ cause }) => cause),
      ["compaction"],
    );
  });

  await step(t, "the skill saves the work, and /clear loads it", async () => {
    // The server must not take the project's newest session for the one that asks.
    const other = openAnother();
    await other.shows(/⚪/);
    await turn({ model, terminal: other }, "Work on something else");
    const steps = [mcp("get_bucket_summary"), mcp("prepare_handoff", PACKAGE), { text: "That is all" }];
    model.on("then do refunds", steps);
    await terminal.submit("/skill:carrycost-handoff then do refunds");
    await terminal.shows("That is all");
    assert.match(
      JSON.stringify(model.latest),
      new RegExp(`Write for a reader.*session_id\\W+${first.sessionId}`),
    );
    const [, token] = await terminal.shows(/carrycost: saved (apply-discounts-\w+)\./);
    await terminal.submit("/clear");
    await terminal.shows(`going on from ${token}`);
    await turn(session, "go on");
    assert.ok(opening(model).includes(PACKAGE.summary), "the new session's first request lacks the handoff");
    assert.equal(sandbox.status().receipt.loadToken, token);
  });

  await step(t, "the tokens are those that the mock served and ccusage reads", () => {
    assert.deepEqual(counted(sandbox), served(model.requests));
    // ccusage leaves out the calls that write a summary.
    assert.deepEqual(countedByCcusage(sandbox, "pi"), served(model.requests.filter(({ main }) => main)));
  });
});
