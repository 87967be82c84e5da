// The mod in the real Claude Code, with a stand-in for carrycost that answers as each test likes.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { BilledClaude, textOf } from "./support/billed-claude.mjs";
import { BYTES_A_TOKEN, contextOf } from "./support/billing.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { log, StandIn, summary } from "./support/stand-in.mjs";
import { step } from "./support/story.mjs";
import { until } from "./support/wait.mjs";

const LIGHTER = { defer: ["Workflow", "ScheduleWakeup", "ListAgents"], shorten: ["dataviz", "claude-api"] };
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const IMAGE = { type: "image", source: { type: "base64", media_type: "image/png", data: PIXEL } };
const ECHO_THRESHOLD = { tool: "Bash", input: { command: "printenv CLAUDE_AUTOCOMPACT_PCT_OVERRIDE" } };

async function setUp(t) {
  const claude = await BilledClaude.setUp(t);
  return { claude, sandbox: claude.sandbox, program: new StandIn(claude.sandbox) };
}

const loadedTools = ({ body }) => body.tools.filter((tool) => !tool.defer_loading).map(({ name }) => name);
const times = (text, words) => text.split(words).length - 1;
const lastResult = ({ body }) =>
  body.messages.flatMap(({ content }) => content).findLast(({ type }) => type === "tool_result");

function assertReadsAllOf(earlier, later) {
  assert.equal(later.usage.read, contextOf(earlier.usage));
}

test("the mod carries out each answer in a terminal", async (t) => {
  const { claude, sandbox, program } = await setUp(t);
  sandbox.env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE = "95";
  await claude.open();
  await claude.turn("Look at the cart");
  const plain = claude.latest;

  await step(t, "a session keeps the floor that it began with, also when it is resumed", async () => {
    program.answers("start", LIGHTER);
    await claude.exit();
    await claude.open("--continue");
    await claude.turn("Look again");
    assertReadsAllOf(plain, claude.latest);
    assert.deepEqual(program.asked("lightened"), []);
  });

  await step(t, "after /clear the floor is lighter, and still names all that it had", async () => {
    await claude.terminal.submit("/clear");
    await claude.terminal.until(() => !claude.terminal.screen().includes("Look again"), "an empty screen");
    await claude.turn("Look at the cart");
    const { latest } = claude;
    for (const tool of LIGHTER.defer) {
      assert.ok(loadedTools(plain).includes(tool) && !loadedTools(latest).includes(tool), tool);
      assert.ok(textOf(latest.body).includes(`\\n${tool}\\n`), `${tool} is not named`);
    }
    for (const skill of LIGHTER.shorten) assert.match(textOf(latest.body), RegExp(`- ${skill}\\\\n- `));
    const [{ bytes, session_id }] = program.asked("lightened");
    const spared = (contextOf(plain.usage) - contextOf(latest.usage)) * BYTES_A_TOKEN;
    t.diagnostic(`the mod claims ${bytes} of the ${spared} bytes that it spared`);
    assert.ok(bytes > spared / 2 && bytes <= spared);
    assert.notEqual(session_id, program.asked("start")[0].session_id);
  });

  await step(t, "a deferred tool can be loaded and called", async () => {
    const load = { tool: "ToolSearch", input: { query: "select:ListAgents" } };
    await claude.turn("Who is there?", [load, { tool: "ListAgents", input: {} }]);
    assert.ok(!lastResult(claude.latest).is_error);
  });

  await step(t, "a log replaces the conversation, and is one line on the screen", async () => {
    const thought = { parts: [{ thinking: "A private thought" }, ...claude.reads(1)] };
    await claude.turn("Think it over", [thought]);
    assert.match(textOf(claude.latest.body), /A private thought/);
    program.answersOnce("prompt", log("All that was said"));
    const before = claude.of("call").length;
    const file_path = join(sandbox.project, SOURCE);
    const edit = { tool: "Edit", input: { file_path, old_string: "The cart", new_string: "The basket" } };
    await claude.turn(`Rename it in @${SOURCE} now`, [edit, ECHO_THRESHOLD]);

    const { body, usage } = claude.of("call")[before];
    assert.ok(body.messages.every(({ role }) => role !== "assistant"));
    assert.match(textOf(body), /All that was said/);
    assert.match(textOf(body), /pub fn total/);
    assert.equal(times(textOf(body), "Rename it in"), 1);
    assert.ok(usage.read > usage.write, "the floor is not read from the cache");
    assert.deepEqual(claude.of("summary"), []);
    assert.match(readFileSync(file_path, "utf8"), /The basket/);
    assert.match(textOf(claude.latest.body), /- dataviz\\n- /);
    assert.ok(!loadedTools(claude.latest).includes("Workflow"));
    assert.match(claude.terminal.screen(), /The line for a log[\s│]+❯ Rename it in/);
    assert.equal(times(claude.terminal.screen(), "Rename it in"), 1);
    assert.deepEqual(
      program.asked("restarted").map(({ kind }) => kind),
      ["log"],
    );
  });

  await step(t, "a tool sees the user's own threshold", () => {
    assert.equal(lastResult(claude.latest).content, "95");
  });

  await step(t, "--continue reads the log from the cache, and draws its line", async () => {
    const before = claude.latest;
    await claude.exit();
    await claude.open("--continue");
    // The client may draw a frame before it has loaded its mods.
    await claude.terminal.shows("The line for a log");
    await claude.turn("Back again");
    assertReadsAllOf(before, claude.latest);
    assert.equal(program.asked("prompt").at(-1).idle_seconds, null);
    assert.equal(program.asked("lightened").length, 1);
  });

  await step(t, "summaries get their instructions, and never come so fast that the turn fails", async () => {
    program.answers("step", summary("Keep the totals"));
    await claude.turn("Work on", claude.reads(10));
    program.answers("step", {});
    assert.equal(claude.of("summary").length, 3);
    assert.match(claude.terminal.screen(), /The line for a summary/);
    assert.doesNotMatch(textOf(claude.latest.body), /The line for/);
    for (const { body } of claude.of("summary")) assert.match(textOf(body), /Keep the totals/);
    assert.equal(program.asked("restarted").length, 4);
  });

  await step(t, "the user's /compact passes untouched", async () => {
    await claude.turn("A little more", claude.reads(3));
    program.answers("prompt", log("Unasked"));
    await claude.terminal.submit("/compact");
    await claude.terminal.shows(/Compacted/);
    assert.equal(claude.of("summary").length, 4);
    assert.doesNotMatch(textOf(claude.of("summary")[3].body), /Keep the totals/);
    assert.equal(program.asked("restarted").length, 4);
  });
});

test("no thread is restarted while a subagent is at work", async (t) => {
  const { claude, program } = await setUp(t);
  const wait = { tool: "Bash", input: { command: "timeout 60 sh -c 'until [ -e go ]; do sleep 0.1; done'" } };
  const helpers = [...claude.reads(2), wait, ...claude.reads(2)];
  claude.replies.helper = () => helpers.shift() ?? { text: "Helped" };
  program.answers("step", summary("Keep the totals"));
  await claude.open();
  const input = { description: "Help", prompt: "You are HELPER", run_in_background: true };
  const ending = claude.script([{ tool: "Agent", input }, ...claude.reads(4)]);
  await claude.terminal.submit("Get some help");
  await claude.terminal.shows(ending);
  program.answers("prompt", log("Too early"));
  const meanwhile = claude.script();
  await claude.terminal.submit("Meanwhile");
  await claude.terminal.shows(meanwhile);
  const report = claude.script();
  claude.sandbox.write("shop/go", "");
  await claude.watchFor(report);

  assert.equal(claude.of("helper").length, 6);
  assert.equal(program.asked("step").length, 5, "only the main thread's steps are asked about");
  assert.equal(program.asked("prompt").length, 2, "a subagent's report is no prompt");
  assert.deepEqual([claude.of("summary"), program.asked("restarted")], [[], []]);

  await claude.turn("Now alone");
  assert.match(textOf(claude.latest.body), /Too early/);
});

test("a log keeps the new prompt's image, and is not made of a conversation that has one", async (t) => {
  const { claude, program } = await setUp(t);
  const session = claude.converse();
  await session.send("Look at the cart");
  program.answers("prompt", log("All that was said"));
  claude.script(claude.reads(4));
  await session.send([{ type: "text", text: "Make it look like this" }, IMAGE]);
  await session.send("And now?");
  await session.end();
  assert.match(textOf(claude.latest.body), /All that was said.*Make it look like this.*"image".*And now/);
  assert.equal(program.asked("restarted").length, 1);
});

test("the user's own choices stand", async (t) => {
  const { claude, sandbox, program } = await setUp(t);
  program.answers("start", LIGHTER);
  program.answers("prompt", log("All that was said"));
  program.answers("step", summary("Keep the totals"));

  await step(
    t,
    "with automatic compaction and ToolSearch off, nothing is restarted or deferred",
    async () => {
      const session = claude.converse([], { DISABLE_AUTO_COMPACT: "1", ENABLE_TOOL_SEARCH: "false" });
      await session.send("Look at the cart");
      claude.script([...claude.reads(1), ECHO_THRESHOLD]);
      await session.send("Go on");
      await session.end();
      assert.ok(lastResult(claude.latest).is_error, "the threshold is set");
      assert.deepEqual([claude.of("summary"), program.asked("restarted")], [[], []]);
      assert.ok(loadedTools(claude.latest).includes("Workflow"));
      assert.deepEqual(program.asked("lightened"), []);
    },
  );

  await step(t, "a prompt that their hook holds back leaves nothing behind", async () => {
    const hooks = [{ type: "command", command: "if grep -q Forbidden; then exit 2; fi" }];
    sandbox.write("claude/settings.json", JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks }] } }));
    const session = claude.converse(["--continue"]);
    await session.send("Forbidden");
    program.answers("prompt", {});
    await session.send("Allowed");
    await session.end();
    assert.match(textOf(claude.latest.body), /Look at the cart.*Allowed/);
    assert.deepEqual(program.asked("restarted"), []);
  });
});

test("pings", async (t) => {
  const { claude, program } = await setUp(t);
  program.answers("start", { idle_seconds: 1 });
  const pings = (count) =>
    until(
      () => claude.of("ping").length >= count,
      () => `${count} pings`,
    );

  await step(t, "are the last request again, unseen, as often as the program says", async () => {
    const again = '{"ping":true,"idle_seconds":1}';
    program.does("idle", `case $question in *'"pings":2'*) echo {} ;; *) echo '${again}' ;; esac`);
    await claude.open();
    await claude.turn("Look at the cart");
    const call = claude.latest;
    await until(
      () => program.asked("idle").length === 3,
      () => "three questions",
    );
    assert.deepEqual(
      program.asked("idle").map(({ pings }) => pings),
      [0, 1, 2],
    );
    const [first] = claude.of("ping");
    assertReadsAllOf(call, first);
    const shape = ({ messages, max_tokens, ...rest }) => rest;
    assert.deepEqual(shape(first.body), shape(call.body));
    assert.equal(times(claude.terminal.screen(), "●"), 1);
  });

  const failures = {
    "a miss": () => claude.cache.clear(),
    "an error": () => {
      claude.replies.ping = () => assert.fail("max_tokens: too small");
    },
  };
  for (const [failure, cause] of Object.entries(failures)) {
    await step(t, `stop for the session after ${failure}`, async () => {
      await claude.exit();
      await claude.open();
      // The cause must come between a call and its ping, so the answer waits for it.
      program.does("idle", `until [ -e caused ]; do sleep 0.1; done; echo '{"ping":true,"idle_seconds":1}'`);
      const before = claude.of("ping").length;
      await claude.turn("Look at the cart");
      cause();
      claude.sandbox.write("stand-in/caused", "");
      await pings(before + 1);
      await claude.turn("Look again");
      await pause(1_500);
      assert.equal(claude.of("ping").length, before + 1);
      rmSync(join(claude.sandbox.root, "stand-in/caused"));
    });
  }

  await step(t, "that are still to come hold up no prompt, and do not keep -p alive", async () => {
    await claude.exit();
    program.answers("start", { idle_seconds: 3_000 });
    await claude.open();
    await claude.turn("Look at the cart");
    await claude.turn("Look again");
    const session = claude.converse();
    await session.send("Look at the cart");
    await session.send("Look again");
    assert.deepEqual(await session.end(), [0, null]);
  });
});

test("a program that fails changes nothing", async (t) => {
  const { claude, program } = await setUp(t);
  const work = claude.reads(4);
  /** The requests of two turns, without what differs from run to run. */
  const run = async () => {
    const before = claude.requests.length;
    const session = claude.converse();
    await session.send("Look at the cart");
    claude.script(work);
    await session.send("Go on");
    await session.end();
    const sent = claude.requests.slice(before).map(({ body: { metadata, ...body } }) => JSON.stringify(body));
    return sent.map((text) => text.replace(/toolu_\d+|Turn \d+/g, "id"));
  };
  const plain = await run();
  const wrong = { defer: "Bash", shorten: [7], idle_seconds: -1, ping: "yes" };
  const faults = {
    "prints no JSON": "echo 'Segmentation fault'",
    "prints null": "echo null",
    "prints the wrong types": `echo '${JSON.stringify({ ...wrong, restart: { kind: "summary", text: 7 } })}'`,
    "gives a log that is none": `echo '${JSON.stringify({ restart: { kind: "log", text: "", shown: "" } })}'`,
    "answers and then crashes": `echo '${JSON.stringify({ ...LIGHTER, ...summary("x") })}'; kill -ABRT $$`,
    hangs: "exec sleep 600",
  };
  for (const [fault, command] of Object.entries(faults)) {
    await step(t, `one that ${fault}`, async () => {
      for (const moment of ["start", "prompt", "step"]) program.does(moment, command);
      assert.deepEqual(await run(), plain);
    });
  }
  await step(t, "one that is gone", async () => {
    rmSync(program.program);
    assert.deepEqual(await run(), plain);
  });
});
