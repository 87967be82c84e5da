import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setUpGemini } from "./support/gemini.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { assertNeverSent, NOTICE, opening, PACKAGE, step, turn } from "./support/story.mjs";
import { counted, countedByCcusage, served } from "./support/tokens.mjs";

const READ = { tool: "read_file", input: { file_path: SOURCE } };
const SHOWN = /carrycost: saved (apply-discounts-\w+)\./;

const mcp = (name, input = {}) => ({ tool: `mcp_carrycost_${name}`, input });
const json = (sandbox, ...args) => JSON.parse(sandbox.carrycost(...args, "--json"));

/** A compaction is two requests. The client also asks for an earlier chat's title, at a time of its own. */
const compactions = ({ requests }) =>
  requests.filter(({ main, body }) => !main && JSON.stringify(body).includes("state_snapshot")).length / 2;

const LONG_COMMAND = { tool: "run_shell_command", input: { command: "seq 6000" } };

/** Calls that each add `growth` tokens to a context of 20,000. */
function growing(calls, growth) {
  const usage = (call) => ({ read: 20_000 + call * growth, write: growth, output: 100 });
  return Array.from({ length: calls }, (_, call) => ({
    ...(call === 0 ? LONG_COMMAND : READ),
    usage: usage(call),
  }));
}

/** Has the only chat go on for 200 calls, each tenth a long command, so that the audit has something to offer. */
function prolongChat(sandbox) {
  const chats = join(sandbox.env.HOME, ".gemini/tmp/shop/chats");
  const chat = join(chats, readdirSync(chats)[0]);
  const rows = readFileSync(chat, "utf8").trim().split("\n").map(JSON.parse);
  const long = rows.find(({ toolCalls }) => toolCalls?.[0].result);
  for (let call = 0, input = 30_000, cached = 0; call < 200; call++) {
    const toolCalls = call % 10 === 0 ? long.toolCalls : [];
    const row = { ...long, id: `more-${call}`, tokens: { ...long.tokens, input, cached }, toolCalls };
    appendFileSync(chat, `${JSON.stringify(row)}\n`);
    [cached, input] = [input, input + 1_000 + 12_000 * toolCalls.length];
  }
}

test("Gemini CLI, from install to a handoff", async (t) => {
  const { sandbox, model, open } = await setUpGemini(t);
  sandbox.carrycost("install", "--yes");
  const terminal = await open();
  const session = { model, terminal };
  let first;

  await step(t, "a subagent's calls reach its parent", async () => {
    model.on("Look into totals", [READ, { tool: "complete_task", input: { result: { response: "Cents" } } }]);
    const delegate = {
      tool: "invoke_agent",
      input: { agent_name: "generalist", prompt: "Look into totals" },
    };
    await turn(session, "Work on the cart", [READ, delegate]);
    first = sandbox.status();
    assert.deepEqual([first.agent, first.main.calls, first.subagents.calls], ["gemini", 3, 2]);
    assert.match(sandbox.carrycost("buckets"), new RegExp(SOURCE));
  });

  await step(t, "/compact starts a segment", async () => {
    await turn(session, "Round at checkout");
    await terminal.submit("/compact", "compress");
    await terminal.shows(/history compressed/);
    await turn(session, "Go on with the cart");
    const causes = json(sandbox, "history").segments.map(({ cause }) => cause);
    assert.deepEqual(causes.slice(1), ["compaction"]);
  });

  await step(t, "the skill saves the work, and the first prompt after /clear loads it", async () => {
    const steps = [mcp("get_bucket_summary"), mcp("prepare_handoff", PACKAGE), { text: "That is all" }];
    model.on("then do refunds", steps);
    // The server must not take the project's newest chat for the one that asks.
    const newer = "home/.gemini/tmp/shop/chats/session-newer.jsonl";
    sandbox.write(
      newer,
      JSON.stringify({ sessionId: "newer", projectHash: "0", startTime: new Date(Date.now() + 240_000) }),
    );
    assert.equal(sandbox.status().sessionId, "newer");
    await terminal.submit("/carrycost-handoff then do refunds");
    await terminal.shows("That is all");
    assert.match(
      JSON.stringify(model.latest),
      new RegExp(`Write for a reader.*session_id\\W+${first.sessionId}`),
    );
    rmSync(join(sandbox.root, newer));
    const [, token] = await terminal.shows(SHOWN);
    await terminal.submit("/clear", "clear");
    await terminal.shows(`${token} loads with your next message`);
    await turn(session, "go on");
    assert.ok(opening(model).includes(PACKAGE.summary), "the new session's first request lacks the handoff");
    assert.equal(sandbox.status().receipt.loadToken, token);
  });

  await step(t, "the tokens are those that the mock served and ccusage reads", () => {
    // The client logs no summary's call.
    assert.equal(compactions(model), 1);
    assert.deepEqual(counted(sandbox), served(model.requests.filter(({ main }) => main)));
    assert.deepEqual(counted(sandbox), countedByCcusage(sandbox, "gemini"));
  });
});

test("Gemini CLI tells the verdict, and compacts at the autopilot's size", async (t) => {
  const { sandbox, model, open } = await setUpGemini(t);
  sandbox.carrycost("install", "--yes");
  const begin = async () => ({ model, terminal: await open() });
  let session;

  await step(t, "a long session gets its notice, which the model never sees", async () => {
    session = await begin();
    await turn(session, "Rework the cart", growing(12, 35_000));
    assertNeverSent(model, (await session.terminal.shows(NOTICE))[1]);
    assert.equal(compactions(model), 0);
    assert.ok(JSON.stringify(model.latest).includes("\\n3000\\n"));
  });

  await step(t, "the next compacts at the size that on chose, and not before", async () => {
    prolongChat(sandbox);
    sandbox.carrycost("audit", "apply", "--yes", "long-output");
    assert.match(sandbox.carrycost("autopilot", "on", "--yes"), /is on in Gemini CLI/);
    const size = json(sandbox, "autopilot", "status").agents.find(({ agent }) => agent === "gemini").size;
    session = await begin();
    for (const [context, expected] of [
      [size - 1_000, 0],
      [size + 1_000, 0],
      [30_000, 1],
    ]) {
      model.on(`At ${context}`, [
        { text: `Was at ${context}`, usage: { read: 0, write: context, output: 100 } },
      ]);
      await session.terminal.submit(`At ${context}`);
      await session.terminal.shows(`Was at ${context}`);
      assert.equal(compactions(model), expected);
    }
    assert.equal(json(sandbox, "history").segments[1].cause, "compaction");
  });

  await step(t, "the audit's limit on output holds", async () => {
    await turn(session, "Count", [LONG_COMMAND]);
    assert.ok(model.lastToolResult().length < 11_000);
  });
});
