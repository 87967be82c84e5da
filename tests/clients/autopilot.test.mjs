// The autopilot in the real Claude Code, as `autopilot on` sets it up. autopilot-bill.test.mjs has what it saves.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BilledClaude, filler, textOf } from "./support/billed-claude.mjs";
import { contextOf } from "./support/billing.mjs";
import { CARRYCOST, SOURCE } from "./support/sandbox.mjs";
import { step } from "./support/story.mjs";
import { VirtualTime } from "./support/virtual-time.mjs";

const GROWTH = 10_000;
const LUNCH = 7_200;
const KEEP_LIST = "The user's standing instructions";
const ON = ["autopilot", "on", "--yes", "--agent", "claude"];

/** Steps that each add `GROWTH` to the context. */
const work = (claude, count) =>
  claude.reads(count).map((read) => ({ parts: [{ thinking: filler(GROWTH) }, read], output: GROWTH }));

const times = (text, words) => text.split(words).length - 1;
const logsIn = ({ body }) => times(textOf(body), "<carrycost-log>");

test("Claude Code on the autopilot", async (t) => {
  const claude = await BilledClaude.setUp(t);
  const { sandbox } = claude;
  const time = await VirtualTime.start(t, sandbox);
  claude.now = time.now;
  const settings = () => readFileSync(join(sandbox.env.CLAUDE_CONFIG_DIR, "settings.json"), "utf8");
  sandbox.carrycost("install", "--yes", "--agent", "claude");
  const ownSettings = settings();
  sandbox.carrycost(...ON);
  const said = [];
  const turn = (prompt, steps) => {
    said.push(prompt);
    return claude.turn(prompt, steps);
  };
  const assertHasEveryWord = ({ body }) => {
    const places = said.map((words) => {
      const quoted = JSON.stringify(words).slice(1, -1);
      assert.equal(times(textOf(body), quoted), 1, `"${words}" in ${textOf(body).slice(-6_000)}`);
      return textOf(body).indexOf(quoted);
    });
    assert.deepEqual(
      places,
      places.toSorted((a, b) => a - b),
    );
  };

  await step(t, "every word of the user's survives three logs in a row", async () => {
    await claude.open();
    const wait = {
      tool: "Bash",
      input: { command: "timeout 60 sh -c 'until [ -e go ]; do sleep 0.1; done'" },
    };
    const first = turn("Rework the cart, and never round before checkout", [...work(claude, 8), wait]);
    await claude.terminal.until(() => claude.of("call").length === 9, "the tool that waits");
    said.push("Oh, and keep the prices in cents");
    await claude.terminal.submit(said[1]);
    await claude.terminal.shows(/queued/);
    sandbox.write("shop/go", "");
    await first;

    for (const prompt of ["Merge 38-40", 'Name it "größe" <b>not</b> `size` 🛒', "do 1, do the push"]) {
      const before = claude.of("call").length;
      await time.pass(LUNCH);
      await turn(prompt, work(claude, 8));
      const [last, fresh] = claude.of("call").slice(before - 1);
      assert.equal(logsIn(fresh), 1);
      assert.ok(contextOf(fresh.usage) < contextOf(last.usage) / 2);
      assert.ok(textOf(fresh.body).includes(sandbox.project), "the working directory is lost");
      assertHasEveryWord(fresh);
    }
    assert.deepEqual(claude.of("summary"), []);
    assert.equal(times(claude.terminal.screen(), "became a log"), 3);
    await claude.terminal.shows(/🟢 Autopilot restarts/);
  });

  await step(t, "after --continue and a log, Edit and a subagent work", async () => {
    await claude.exit();
    await time.pass(LUNCH);
    await claude.open("--continue");
    await claude.terminal.shows(/became a log/);
    await claude.terminal.shows(/cache is cold.*\$\d/);
    const file_path = join(sandbox.project, SOURCE);
    const edit = { tool: "Edit", input: { file_path, old_string: "The cart", new_string: "The basket" } };
    const input = { description: "Help", prompt: "You are HELPER", run_in_background: false };
    await turn("Call it a basket", [edit, { tool: "Agent", input }]);
    assertHasEveryWord(claude.latest);
    assert.ok(contextOf(claude.latest.usage) < 50_000);
    assert.match(readFileSync(file_path, "utf8"), /The basket/);
    assert.equal(logsIn(claude.of("helper")[0]), 0);
  });

  await step(t, "of two sessions at once, only the one in a long turn gets a summary", async () => {
    const other = await claude.openAnother();
    await claude.turn("A question on the side", [], other);
    await turn("Now the whole checkout", work(claude, 24));
    assert.ok(claude.of("summary").length > 0);
    for (const { body } of claude.of("summary")) {
      assert.ok(textOf(body).includes(KEEP_LIST) && !textOf(body).includes("on the side"));
    }
    await claude.turn("And another", [], other);
    assert.match(textOf(claude.latest.body), /A question on the side/);
    assert.doesNotMatch(textOf(claude.latest.body), /basket|carrycost-log|<summary>/);
  });

  await step(t, "-p gets a log too", async () => {
    await sandbox.stop();
    const ending = claude.script(work(claude, 8));
    assert.equal(await claude.print("Start on the invoice"), ending);
    await time.pass(LUNCH);
    assert.equal(await claude.print("--continue", "Finish it"), "Nothing to add");
    assert.match(textOf(claude.latest.body), /<carrycost-log>.*Start on the invoice.*Finish it/);
  });

  await step(t, "after off, a running client is left alone, and nothing is left behind", async () => {
    const session = claude.converse();
    claude.script(work(claude, 8));
    await session.send("Start on the taxes");
    sandbox.carrycost("autopilot", "off", "--yes");
    await time.pass(LUNCH);
    await session.send("Finish them");
    await session.end();
    assert.equal(logsIn(claude.latest), 0);
    assert.equal(settings(), ownSettings);
    assert.ok(!existsSync(join(sandbox.env.CLAUDE_CONFIG_DIR, "skills/carrycost-autopilot")));
  });
});

test("where carrycost cannot run, Claude Code sends what it would without it", async (t) => {
  const claude = await BilledClaude.setUp(t);
  const { sandbox } = claude;
  const steps = work(claude, 30);
  /** The requests of one long turn, without the ids that differ from run to run. */
  const run = async (...args) => {
    claude.requests.length = 0;
    claude.script(steps);
    await claude.print(...args, "--", "Rework the cart");
    const sent = claude.requests.map(({ body: { metadata, ...body } }) => JSON.stringify(body));
    return sent.map((text) => text.replace(/toolu_\d+/g, "id").replaceAll(filler(GROWTH), "thought"));
  };
  const starts = [
    ["--bare"],
    ["--safe-mode"],
    ["--no-session-persistence"],
    ['--settings={"disableAllHooks":true}'],
  ];
  const without = new Map();
  for (const start of starts) without.set(start, await run(...start));
  const plain = await run();
  const program = join(sandbox.folder("home/bin"), "carrycost");
  copyFileSync(CARRYCOST, program);
  sandbox.run(program, ...ON);

  await step(t, "an ordinary start is steered", async () => {
    await run();
    assert.ok(claude.of("summary").length > 0);
  });
  for (const [start, requests] of without) {
    await t.test(start[0], async () => assert.deepEqual(await run(...start), requests));
  }
  await t.test("a typo in config.toml", async () => {
    sandbox.write("home/.config/carrycost/config.toml", "reluctance = = 2\n");
    assert.deepEqual(await run(), plain);
  });
  await t.test("a moved binary", async () => {
    sandbox.write("home/.config/carrycost/config.toml", "");
    rmSync(program);
    assert.deepEqual(await run(), plain);
  });
});

test("what ten sessions never used is left out of the floor, and can still be used", async (t) => {
  const claude = await BilledClaude.setUp(t);
  const loaded = () => claude.latest.body.tools.filter((tool) => !tool.defer_loading).map(({ name }) => name);
  for (let session = 0; session < 10; session++) {
    claude.script(claude.reads(1));
    await claude.print("Look at the cart");
  }
  await claude.open();
  await claude.turn("Look at the cart");
  await claude.exit();
  const whole = contextOf(claude.latest.usage);
  claude.sandbox.carrycost(...ON);

  await claude.open();
  await claude.turn("Look at the cart");
  const lighter = contextOf(claude.latest.usage);
  t.diagnostic(`the first request went from ${whole} to ${lighter} tokens`);
  assert.ok(lighter < whole * 0.75);
  assert.ok(loaded().includes("Read") && !loaded().includes("ListAgents"));
  const load = { tool: "ToolSearch", input: { query: "select:ListAgents" } };
  const skill = { tool: "Skill", input: { skill: "keybindings-help" } };
  await claude.turn("Who is there, and which keys do I press?", [
    load,
    { tool: "ListAgents", input: {} },
    skill,
  ]);
  assert.doesNotMatch(textOf(claude.latest.body), /"is_error":true/);
});

test("the upgrade from the autopilot that set a low window", async (t) => {
  const claude = await BilledClaude.setUp(t);
  const { sandbox } = claude;
  const folder = sandbox.env.CLAUDE_CONFIG_DIR;
  const settings = () => JSON.parse(readFileSync(join(folder, "settings.json"), "utf8"));
  const program = join(sandbox.folder("home/bin"), "carrycost");
  copyFileSync(CARRYCOST, program);
  sandbox.run(program, "install", "--yes", "--agent", "claude");
  // The earlier release's place is taken by a program that does nothing.
  renameSync(program, `${program}.new`);
  writeFileSync(program, "#!/bin/sh\ncat >/dev/null\n", { mode: 0o755 });
  const installed = settings();
  const hooks = { ...installed.hooks, PreCompact: installed.hooks.Stop };
  sandbox.write("claude/settings.json", JSON.stringify({ ...installed, hooks, autoCompactWindow: 100_000 }));
  const released = readFileSync(new URL("../formats/2/data/autopilot/record.json", import.meta.url), "utf8");
  const record = JSON.parse(released.replaceAll("/home/user/.claude", folder));
  const [{ edits }] = record.on;
  const recordFile = "home/.local/share/carrycost/autopilot/record.json";
  sandbox.write(recordFile, JSON.stringify({ ...record, on: record.on.slice(0, 1) }));

  await step(t, "a client that runs through the upgrade stops compacting early", async () => {
    await claude.open();
    await claude.turn("Look at the cart", claude.reads(2));
    renameSync(`${program}.new`, program);
    const probe = { tool: "Bash", input: { command: "printenv CLAUDE_CODE_AUTO_COMPACT_WINDOW" } };
    await claude.terminal.until(async () => {
      await claude.turn("Which window?", [probe]);
      return /"content":"\d{6}"/.test(textOf(claude.latest.body));
    }, "the client to take its new window");
    await claude.terminal.shows(/no longer sets a low window/);
    await claude.turn("Rework the cart", work(claude, 10));
    assert.deepEqual(claude.of("summary"), []);
    assert.equal(settings().hooks.PreCompact, undefined);
    assert.ok(settings().autoCompactWindow > 200_000);
    await claude.exit();
  });

  await step(t, "on takes the new levers, and gives the user's own window back", async () => {
    sandbox.run(program, ...ON);
    assert.equal(settings().autoCompactWindow, Number(edits[0].own));
    claude.script(work(claude, 12));
    await claude.print("--continue", "Go on");
    assert.ok(claude.of("summary").length + logsIn(claude.latest) > 0);
  });
});
