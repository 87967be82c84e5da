import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setUpClaude } from "./support/clients.mjs";
import { FLOOR, GROWTH, LongTask } from "./support/long-task.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { step } from "./support/story.mjs";

// As many as stay below the 367,000 tokens at which the client would compact alone.
const CALLS = 67;
const KEEP_LIST = "The user's standing instructions";
const REQUEST = "Rework the cart and never round before checkout";
/** What would nag or alarm. The spinner names the hook and the footer counts down, which no setting can stop. */
const UNWANTED =
  /Hand off|handoff|sweet spot|cache is cold|Start afresh|Context low|Context limit|blocked|would not pay|hook (failed|error)/i;

async function setUp(t) {
  const client = await setUpClaude(t);
  const { sandbox, model } = client;
  const rig = { sandbox, task: new LongTask("MAIN"), subagent: new LongTask("HELPER") };
  model.otherwise = ({ messages }) => {
    const task = JSON.stringify(messages[0]).includes("HELPER") ? rig.subagent : rig.task;
    return task.answer(JSON.stringify(messages.slice(-2)));
  };
  let limit = 0;
  // A tool this quick leaves the hook a transcript that is a call or two behind.
  const read = () => ({ tool: "Read", input: { file_path: join(sandbox.project, SOURCE), limit: ++limit } });
  rig.work = (count) => Array.from({ length: count }, read);
  rig.open = async (...args) => {
    rig.terminal = await client.open("--allowedTools=Agent,TaskCreate", ...args);
    await rig.terminal.shows(/⚪|🟢|🟡|🔴/);
  };
  /** Waits for `pattern`, and fails if anything unwanted is on the screen meanwhile. */
  rig.watchFor = async (pattern, progress = () => 0) => {
    let screen = "";
    // The patience of a wait starts again with each call.
    while (!screen.match(pattern)) {
      const before = progress();
      await rig.terminal.until(() => {
        screen = rig.terminal.screen();
        if (rig.isWatching) assert.ok(!UNWANTED.test(screen), `Unwanted words on the screen:\n${screen}`);
        return screen.match(pattern) || progress() > before;
      }, pattern);
    }
  };
  rig.turn = async (prompt, steps = []) => {
    const ending = rig.task.ending(rig.task.calls + steps.filter(({ refusal }) => !refusal).length + 1);
    rig.task.queue(steps);
    await rig.terminal.submit(prompt);
    await rig.watchFor(ending, () => rig.task.calls);
  };
  rig.exit = async () => {
    await rig.terminal.submit("/exit");
    await rig.terminal.exited();
  };
  rig.transcript = () => {
    const projects = join(sandbox.env.CLAUDE_CONFIG_DIR, "projects");
    const name = `${sandbox.status().sessionId}.jsonl`;
    return join(
      projects,
      readdirSync(projects, { recursive: true }).find((path) => path.endsWith(name)),
    );
  };
  return rig;
}

/** The backtest counts its compactions, so it names a call by counting one more once that call is replayed. */
function callsThatTheBacktestNames(sandbox, transcript) {
  const rows = readFileSync(transcript, "utf8").trimEnd().split("\n");
  const ends = rows.flatMap((row, index) => (JSON.parse(row).type === "assistant" ? [index + 1] : []));
  const counts = ends.map((end) => {
    sandbox.write("so-far.jsonl", `${rows.slice(0, end).join("\n")}\n`);
    const { sessions } = JSON.parse(
      sandbox.carrycost("backtest", join(sandbox.root, "so-far.jsonl"), "--json"),
    );
    return sessions[0].autopilot.restarts;
  });
  return counts.flatMap((count, call) => (count > counts[call - 1] ? [call] : []));
}

test("Claude Code on the autopilot", async (t) => {
  const rig = await setUp(t);
  const { sandbox } = rig;
  const settings = () => readFileSync(join(sandbox.env.CLAUDE_CONFIG_DIR, "settings.json"), "utf8");
  sandbox.carrycost("install", "--yes", "--agent", "claude");
  const ownSettings = settings();
  // With a folder in its place no allowance is learned meanwhile, so the hook and the backtest assume the same.
  sandbox.folder("home/.local/share/carrycost/autopilot/allowance.json");
  sandbox.carrycost("autopilot", "on", "--yes", "--agent", "claude");
  const longTurn = () => {
    const todo = { tool: "TaskCreate", input: { subject: "Apply discounts", description: "Before tax" } };
    return rig.turn(REQUEST, [todo, ...rig.work(CALLS - 2)]);
  };
  let named;

  await step(
    t,
    "a session that is left out never compacts, and the backtest names the calls in it",
    async () => {
      sandbox.env.CARRYCOST_AUTOPILOT = "off";
      await rig.open();
      await longTurn();
      await rig.exit();
      delete sandbox.env.CARRYCOST_AUTOPILOT;
      assert.deepEqual(rig.task.compactions, []);
      assert.equal(rig.task.context, FLOOR + (CALLS - 1) * GROWTH);
      named = callsThatTheBacktestNames(sandbox, rig.transcript());
      assert.ok(named.length > 0, "the backtest names no call");
    },
  );

  await step(t, "the same work is held back, compacts before those calls, and goes on", async () => {
    rig.task = new LongTask("MAIN");
    rig.isWatching = true;
    await rig.open();
    await longTurn();
    assert.deepEqual(
      rig.task.compactions.map(({ call }) => call),
      named,
    );
    assert.ok(rig.task.compactions[0].context > 100_000, "the client asks from 67,000 on");
    await rig.terminal.shows(/🟢 Autopilot compacts near \d+k/);
    t.diagnostic(`compacted at ${rig.task.compactions.map(({ context }) => context).join(" and ")}`);
  });

  await step(t, "each summary request has the keep-list", () => {
    for (const part of [KEEP_LIST, REQUEST, "Apply discounts", SOURCE]) {
      for (const { request } of rig.task.compactions)
        assert.ok(request.includes(part), `no "${part}" in ${request}`);
    }
  });

  await step(t, "a subagent is judged by its own context", async () => {
    rig.subagent.queue(rig.work(named[0] + 3));
    const input = { description: "Help", prompt: "You are HELPER", subagent_type: "general-purpose" };
    const calls = rig.task.calls;
    await rig.turn("Get some help", [{ tool: "Agent", input }]);
    await rig.watchFor(rig.task.ending(calls + 3), () => rig.subagent.calls);
    assert.deepEqual(
      rig.subagent.compactions.map(({ call }) => call),
      [named[0]],
    );
    assert.ok(rig.subagent.compactions[0].request.includes(KEEP_LIST));
    assert.equal(rig.task.compactions.length, named.length);
  });

  await step(t, "a cold resume goes on with no compaction and no advice", async () => {
    await rig.exit();
    const earlier = (_, time) => `"timestamp":"${new Date(Date.parse(time) - 3 * 3_600_000).toISOString()}"`;
    const file = rig.transcript();
    const receipts = JSON.parse(sandbox.carrycost("autopilot", "status", "--json")).receipts;
    assert.deepEqual(
      receipts.map(({ isSubagent }) => isSubagent),
      [true, ...named.map(() => false)],
    );
    writeFileSync(file, readFileSync(file, "utf8").replace(/"timestamp":"([^"]+)"/g, earlier));
    await rig.open("--continue");
    assert.ok(rig.task.context > 70_000, "the client would not ask");
    await rig.turn("Back from lunch", rig.work(1));
    assert.equal(rig.task.compactions.length, named.length);
  });

  await step(t, "a prompt that the model refuses as too long is compacted at once", async () => {
    await rig.turn("Carry on", [
      ...rig.work(2),
      { refusal: "prompt is too long: 1000001 tokens > 1000000 maximum" },
    ]);
    assert.equal(rig.task.compactions.length, named.length + 1);
  });

  await step(t, "/compact is not held back, and gets nothing added", async () => {
    await rig.turn("A little more", rig.work(5));
    await rig.terminal.submit("/compact");
    await rig.watchFor(/Compacted/);
    assert.equal(rig.task.compactions.length, named.length + 2);
    assert.ok(!rig.task.compactions.at(-1).request.includes(KEEP_LIST));
  });

  await step(t, "after off, neither the running client nor a new one compacts early", async () => {
    rig.isWatching = false;
    assert.match(sandbox.carrycost("autopilot", "off", "--yes"), /is running/);
    await rig.turn("Now by yourself", rig.work(8));
    await rig.exit();
    sandbox.carrycost("autopilot", "off", "--yes");
    assert.equal(settings(), ownSettings);
    await rig.open("--continue");
    await rig.turn("And again", rig.work(2));
    assert.ok(rig.task.context > 100_000);
    assert.equal(rig.task.compactions.length, named.length + 2);
    assert.doesNotMatch(rig.terminal.screen(), /autopilot (on|compacts)/);
  });
});

test("Claude Code compacts before a small model's window is full, however reluctant the user", async (t) => {
  const rig = await setUp(t);
  rig.sandbox.write("home/.config/carrycost/config.toml", "reluctance = 100\n");
  rig.sandbox.carrycost("install", "--yes", "--agent", "claude");
  rig.sandbox.carrycost("autopilot", "on", "--yes", "--agent", "claude");
  rig.isWatching = true;
  await rig.open("--model", "claude-haiku-4-5");
  await rig.turn(REQUEST, rig.work(34));
  const [{ context }, ...others] = rig.task.compactions;
  assert.ok(context >= 150_000 && context <= 167_000, `compacted at ${context}`);
  assert.deepEqual(others, []);
});
