// Children, forks, and sessions side by side. Every cost is checked against what the mock served.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { setUpClaude, setUpCodex, trustCodexHooks } from "./support/clients.mjs";
import { call, IDLE } from "./support/codex.mjs";
import { FLOOR } from "./support/model.mjs";
import { CARRYCOST, SOURCE } from "./support/sandbox.mjs";
import { step, turn } from "./support/story.mjs";
import { Terminal } from "./support/terminal.mjs";

/** List prices of each client's default model, in dollars a million tokens. */
const PRICES = {
  "gpt-6.3-astra": { read: 0.4, write: 10, output: 40 },
  "claude-opus-5-6": { read: 0.2, write: 5, output: 20 },
};

/** The session or child that sent a request, by the client's own word. */
const senderOf = (body) => body.client_metadata?.thread_id ?? JSON.parse(body.metadata.user_id).session_id;

/** What the mock has served to these senders, and the size of the last context. Neither client logs title calls. */
function served(model, ...senders) {
  const requests = model.requests.filter(({ main, body }) => main && senders.includes(senderOf(body)));
  assert.ok(requests.length > 0, `${senders} made no call`);
  let cost = 0;
  for (const { body, usage } of requests) {
    for (const [kind, price] of Object.entries(PRICES[body.model])) cost += (usage[kind] * price) / 1e6;
  }
  const { read, write } = requests.at(-1).usage;
  return { calls: requests.length, cost, context: read + write };
}

function assertCost(ours, { cost }) {
  assert.ok(Math.abs(ours - cost) < 1e-9, `we say ${ours}, and the mock served ${cost}`);
}

function assertSpend(ours, spend) {
  assert.equal(ours.calls, spend.calls);
  assertCost(ours.cost, spend);
}

/** A turn, until its last call is on disk. Returns the id of its session. */
async function settledTurn(session, prompt, calls) {
  await turn(session, prompt, calls);
  await idle(session);
  return settled(session);
}

/** The reply is shown before the hooks that end a turn have run, and Codex refuses commands until then. */
const idle = ({ terminal }) =>
  terminal.until(() => !terminal.screen().includes("esc to interrupt"), "the turn to end");

/** Waits until the latest call is on disk, and returns its sender. */
async function settled({ sandbox, model, terminal }) {
  const id = senderOf(model.latest);
  const number = model.requests.findLastIndex(({ main }) => main) + 1;
  // Codex gives a call's counts in a row after the one with its id.
  const logged = new RegExp(`"id":"msg_${number}".*"usage"|"resp_${number}"[^]*"token_count"`);
  const home = sandbox.env.CODEX_HOME ?? sandbox.env.CLAUDE_CONFIG_DIR;
  const files = () => sandbox.run("find", home, "-name", `*${id}*.jsonl`).split("\n").filter(Boolean);
  await terminal.until(
    () => files().some((file) => logged.test(readFileSync(file, "utf8"))),
    `call ${number} to be on disk`,
  );
  return id;
}

/** The rows of `sessions` by id. They are these sessions and no others, and add up to all that the mock served. */
function listed({ sandbox, model }, ...ids) {
  const { sessions, cost } = JSON.parse(sandbox.carrycost("sessions", "--json"));
  assert.deepEqual(sessions.map(({ sessionId }) => sessionId).sort(), ids.toSorted());
  assert.equal(new Set(sessions.map(({ shortId }) => shortId)).size, ids.length, "short ids are alike");
  const everything = served(model, ...model.requests.map(({ body }) => senderOf(body)));
  assertCost(cost, everything);
  assertCost(
    sessions.reduce((sum, row) => sum + row.cost, 0),
    everything,
  );
  return Object.fromEntries(sessions.map((row) => [row.sessionId, row]));
}

const statusOf = ({ sandbox }, id) => JSON.parse(sandbox.carrycost("status", id, "--json"));

async function startCodex(t) {
  const client = await setUpCodex(t);
  client.sandbox.run("git", "switch", "--quiet", "--create", "discounts");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  client.sandbox.run("git", ...author, "commit", "--quiet", "--allow-empty", "--message", "Start");
  client.sandbox.carrycost("install", "--yes", "--agent", "codex");
  const terminal = await client.open();
  await trustCodexHooks(terminal);
  return { ...client, terminal };
}

/** The session that our server describes when this terminal's model asks. */
async function described(session, prompt) {
  const { reading } = await call(session, prompt, "get_bucket_summary");
  await idle(session);
  await settled(session);
  return reading.session_id;
}

/** Sends /clear, and waits for `sign` of the old session to leave the screen. */
async function clear({ terminal }, sign) {
  await terminal.submit("/clear");
  await terminal.until(() => !terminal.screen().includes(sign), "a clear screen");
}

test("Codex's children belong to their parent", async (t) => {
  const session = await startCodex(t);
  const { sandbox, model, terminal } = session;
  const collaborate = (tool, input) => ({ namespace: "collaboration", tool, input });
  const children = {};
  const child = (name) => (body) => {
    children[name] = senderOf(body);
    return { text: `The ${name} child is done` };
  };
  let parent;

  await step(t, "the spend of a child reaches its parent, with or without the parent's history", async () => {
    model.on("Count the prices", [IDLE, IDLE, child("blank")]);
    model.on("Check the tax", [IDLE, child("briefed")]);
    parent = await settledTurn(session, "Share out the work", [
      collaborate("spawn_agent", { task_name: "prices", message: "Count the prices", fork_turns: "none" }),
      collaborate("wait_agent", {}),
      collaborate("spawn_agent", { task_name: "tax", message: "Check the tax", fork_turns: "all" }),
      collaborate("wait_agent", {}),
    ]);
    const status = sandbox.status();
    assert.equal(status.sessionId, parent);
    assert.equal(status.L, served(model, parent).context);
    assertSpend(status.main, served(model, parent));
    assertSpend(status.subagents, served(model, children.blank, children.briefed));
    assertCost(status.cost, served(model, parent, children.blank, children.briefed));
  });

  await step(t, "while a child has the newest file, the server describes the parent", async () => {
    const ends = { tool: "exec_command", input: { cmd: "until [ -e go ]; do sleep 0.1; done" } };
    model.on("Read the receipts", [ends, child("late")]);
    const before = [collaborate("spawn_agent", { task_name: "receipts", message: "Read the receipts" })];
    const meanwhile = async () => {
      sandbox.write("shop/go", "");
      await terminal.until(() => children.late, "the child's last call");
      await settled(session);
      assert.equal(sandbox.status().sessionId, parent);
    };
    const { reading } = await call(
      session,
      "Delegate and look",
      "get_bucket_summary",
      {},
      { before, meanwhile },
    );
    await settled(session);
    assert.equal(reading.session_id, parent);
  });

  await step(t, "a review is a child too, and the list has one row", async () => {
    model.on("Mind the rounding", [IDLE, child("reviewing")]);
    await idle(session);
    await terminal.submit("/review Mind the rounding");
    await terminal.shows("Code review finished");
    await settled(session);
    const row = listed(session, parent)[parent];
    assert.deepEqual([row.title, row.branch], ["Shop", "discounts"]);
    assert.deepEqual(row.children.map(({ id }) => id).sort(), Object.values(children).sort());
    for (const spend of row.children) {
      assert.equal(spend.kind, spend.id === children.reviewing ? "review" : "subagent");
      assertSpend(spend, served(model, spend.id));
    }
  });

  await step(t, "a compaction is billed, and is no call of the main thread", async () => {
    const before = sandbox.status();
    await idle(session);
    await terminal.submit("/compact");
    await terminal.shows("Context compacted");
    await idle(session);
    await settledTurn(session, "Carry on", [IDLE]);
    const after = sandbox.status();
    assert.equal(after.main.calls, before.main.calls + 2);
    assert.equal(after.segment, before.segment + 1);
    assertCost(after.cost, served(model, parent, ...Object.values(children)));
  });
});

test("A Codex fork pays for its own calls, and keeps its parent's floor", async (t) => {
  const session = await startCodex(t);
  const { sandbox, model, terminal } = session;
  const parent = await settledTurn(session, "Work on the cart", Array(5).fill(IDLE));
  const inherited = served(model, parent);
  let fork;

  await step(t, "the fork names its parent, and gives what it inherited apart", async () => {
    await terminal.submit("/fork");
    await terminal.shows("Use current Git worktree");
    await terminal.pressUntil("Enter", (screen) => !screen.includes("Use current Git worktree"));
    await terminal.shows(/forked from/i);
    fork = await settledTurn(session, "Try another way", [IDLE]);
    assert.notEqual(fork, parent);
    const status = sandbox.status();
    assert.equal(status.sessionId, fork);
    assert.equal(status.forkedFrom, parent);
    assert.equal(status.floor, FLOOR);
    assert.equal(status.L, served(model, fork).context);
    assertCost(status.cost, served(model, fork));
    assertSpend(status.inherited, inherited);
  });

  await step(t, "the server describes the fork", async () => {
    assert.equal(await described(session, "What is in the context"), fork);
  });

  await step(t, "the parent's later calls stay its own, though their counts equal the fork's", async () => {
    const resumed = { ...session, terminal: await session.open("resume", parent) };
    await resumed.terminal.shows(/Ask Codex/);
    assert.equal(await settledTurn(resumed, "Stay on the first way", [IDLE]), parent);
    const rows = listed(session, parent, fork);
    for (const id of [parent, fork]) assertCost(rows[id].cost, served(model, id));
    assertSpend(statusOf(session, rows[fork].shortId).inherited, inherited);
  });
});

test("A rewound Codex session stays one session, and has paid for what it dropped", async (t) => {
  const session = await startCodex(t);
  const { sandbox, model, terminal } = session;
  const id = await settledTurn(session, "Work on the cart", [IDLE, IDLE]);
  const pane = watch(session);

  // Each rewind starts a file. The second one's history lies in the two before it.
  for (const attempt of ["first", "second"]) {
    await settledTurn(session, `Take the ${attempt} wrong turn`, [IDLE, IDLE, IDLE]);
    terminal.press("Escape");
    await terminal.shows(/esc.* again/i);
    terminal.press("Escape");
    await terminal.shows("↵ rewind");
    terminal.press("Enter");
    await terminal.until(() => !/↵ rewind|Ask Codex/.test(terminal.screen()), "the prompt to come back");
    await terminal.pressUntil("C-u", (screen) => screen.includes("Ask Codex"));
    await settledTurn(session, `Take the ${attempt} right turn`, [IDLE]);

    const status = sandbox.status();
    assert.deepEqual([status.sessionId, status.floor, status.L], [id, FLOOR, served(model, id).context]);
    assertCost(status.cost, served(model, id));
    await pane.shows(listed(session, id)[id]);
  }

  const before = served(model, id).context;
  const { reading } = await call(session, "What is in the context", "get_bucket_summary");
  assert.ok(
    before <= reading.L && reading.L < served(model, id).context,
    `${reading.L} is a dropped context`,
  );
});

/** Starts `watch` in a pane. `shows` waits for a row's short id and latest context, and `stays` sees that they last. */
function watch(session) {
  const pane = new Terminal(session.sandbox, [CARRYCOST, "watch"]);
  const line = ({ shortId, sessionId }) => {
    const parts = [shortId, `L${served(session.model, sessionId).context / 1000}k/`];
    return () =>
      pane
        .screen()
        .split("\n")
        .some((row) => parts.every((part) => row.includes(part)));
  };
  const shows = (row) => pane.until(line(row), `the latest call of ${row.shortId}`);
  const stays = async (row) => {
    for (let look = 0; look < 20; look++) {
      assert.ok(line(row)(), `watch left ${row.shortId}:\n${pane.screen()}`);
      await pause(100);
    }
  };
  return { shows, stays };
}

test("Two Codex sessions at once", async (t) => {
  const left = await startCodex(t);
  const first = await settledTurn(left, "Work on the cart", [IDLE, IDLE]);
  const pane = watch(left);
  const row = listed(left, first)[first];
  await pane.shows(row);
  const right = { ...left, terminal: left.openAnother() };
  await right.terminal.shows(/Ask Codex/);
  let second;

  await step(t, "watch stays with its session while the other writes", async () => {
    second = await settledTurn(right, "Work on the checkout", [IDLE]);
    await pane.stays(row);
    await settledTurn(left, "Go on with the cart", [IDLE]);
    await pane.shows(row);
  });

  await step(t, "the server describes the session that asks, though the other wrote last", async () => {
    const meanwhile = () => settledTurn(right, "Go on with the checkout", [IDLE]);
    const { reading } = await call(
      left,
      "What is in the cart's context",
      "get_bucket_summary",
      {},
      { meanwhile },
    );
    await settled(left);
    assert.equal(reading.session_id, first);
    assert.equal(await described(right, "What is in the checkout's context"), second);
  });

  await step(t, "calls with equal counts are each billed to their own session", () => {
    const rows = listed(left, first, second);
    for (const id of [first, second])
      assertCost(statusOf(left, rows[id].shortId).cost, served(left.model, id));
  });

  await step(t, "watch stays after the other's /clear", async () => {
    await clear(right, "Work on the checkout");
    await right.terminal.shows(/Ask Codex/);
    await settledTurn(right, "Start on the invoices", [IDLE]);
    await pane.stays(row);
  });
});

test("Two Claude Code sessions at once", async (t) => {
  const client = await setUpClaude(t);
  const { sandbox, model } = client;
  sandbox.carrycost("install", "--yes", "--agent", "claude");
  const read = { tool: "Read", input: { file_path: `${sandbox.project}/${SOURCE}` } };
  const [left, right] = [0, 1].map(() => ({ ...client, terminal: client.openAnother() }));
  for (const { terminal } of [left, right]) await terminal.shows(/measuring…/);
  const ids = [await settledTurn(left, "Work on the cart", [read, read])];
  const rowOf = (id) => listed(client, ...ids)[id];
  const pane = watch(client);
  await pane.shows(rowOf(ids[0]));

  await step(
    t,
    "watch stays with its session while the other writes, and after the other's /clear",
    async () => {
      ids.push(await settledTurn(right, "Work on the checkout", [read]));
      await pane.stays(rowOf(ids[0]));
      await clear(right, "Work on the checkout");
      ids.push(await settledTurn(right, "Start on the invoices", [read]));
      await pane.stays(rowOf(ids[0]));
      await settledTurn(left, "Go on with the cart", [read]);
      await pane.shows(rowOf(ids[0]));
    },
  );

  await step(t, "watch follows its own session through two of /clear", async () => {
    let last = "Go on with the cart";
    for (const prompt of ["Start on discounts", "Start on refunds"]) {
      await clear(left, last);
      ids.push(await settledTurn(left, prompt, [read]));
      await settledTurn(right, `Meanwhile, task ${ids.length}`, [read]);
      await pane.shows(rowOf(ids.at(-1)));
      last = prompt;
    }
  });

  await step(t, "a /branch pays for its own calls", async () => {
    const parent = ids.at(-1);
    await left.terminal.submit("/branch");
    await left.terminal.shows("Branched session");
    ids.push(await settledTurn(left, "Try another way", [read]));
    const status = statusOf(client, rowOf(ids.at(-1)).shortId);
    assert.equal(status.forkedFrom, parent);
    assertSpend(status.inherited, served(model, parent));
    for (const row of Object.values(listed(client, ...ids)))
      assertCost(row.cost, served(model, row.sessionId));
  });
});

test("A Claude Code teammate belongs to its lead", async (t) => {
  const client = await setUpClaude(t);
  const { sandbox, model } = client;
  sandbox.env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS = "1";
  // In a pane of its own, a teammate writes a transcript beside the lead's.
  const session = { ...client, terminal: await client.open("--teammate-mode", "tmux") };
  await session.terminal.shows(/manual mode/);
  let teammate;
  model.on("Run the tests", [
    (body) => {
      teammate = senderOf(body);
      return { text: "The tests pass" };
    },
  ]);
  model.otherwise = { text: "Noted" };
  const input = { name: "tester", description: "Test", prompt: "Run the tests" };
  await turn(session, "Form a team", [{ tool: "Agent", input }]);
  await session.terminal.shows(/@tester finished[\s\S]*Noted/);
  const lead = await settled(session);

  const status = sandbox.status();
  assert.equal(status.sessionId, lead);
  assertSpend(status.subagents, served(model, teammate));
  const { children } = listed(session, lead)[lead];
  assert.deepEqual(
    children.map(({ id }) => id),
    [teammate],
  );
});
