// The autopilot in the real Pi, as `autopilot on` sets it up, and what it saves by a mock's bill.

import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filler, textOf } from "./support/billed-claude.mjs";
import { BilledPi } from "./support/billed-pi.mjs";
import { contextOf } from "./support/billing.mjs";
import { PI_FOLDER, transcripts } from "./support/pi.mjs";
import { Replayer } from "./support/replayer.mjs";
import { CARRYCOST, SOURCE } from "./support/sandbox.mjs";
import { madeUpShape, realShapes } from "./support/shapes.mjs";
import { step } from "./support/story.mjs";

const POPULATION = process.env.CARRYCOST_POPULATION;
const ON = ["autopilot", "on", "--yes", "--agent", "pi"];
const GROWTH = 10_000;
/** Enough steps for a summary to pay. */
const LONG_TURN = 55;
const LUNCH = 7_200;
const WINDOW = 1_000_000;
const UNWANTED = /Hand off|Start afresh|error|failed|carrycost-log/i;

/** Steps that each add `GROWTH` to the context. */
const work = (count) =>
  Array(count).fill({
    parts: [{ thinking: filler(GROWTH) }, { tool: "read", input: { path: SOURCE } }],
    output: GROWTH,
  });

const CONFIG = "home/.config/carrycost/config.toml";

const latest = (pi) => textOf(pi.of("call").at(-1).body);

/** The requests of a long turn and, after lunch, one more prompt. */
async function longDay(pi) {
  pi.requests.length = 0;
  pi.script(work(LONG_TURN));
  await pi.print("Rework the cart");
  await pi.time.pass(LUNCH);
  pi.script();
  await pi.print("--continue", "Finish it");
  return pi.requests.map(({ body }) =>
    JSON.stringify(body)
      .replaceAll(filler(GROWTH), "thought")
      .replace(/toolu_\d+|Turn \d+/g, "id"),
  );
}

test("Pi on the autopilot", async (t) => {
  const pi = await BilledPi.setUp(t);
  const { sandbox, time } = pi;
  pi.configure({ hideThinkingBlock: true });
  sandbox.carrycost("install", "--yes", "--agent", "pi");
  sandbox.carrycost(...ON);
  const start = async (opening) => {
    const terminal = await opening;
    await terminal.shows("claude-opus");
    return terminal;
  };
  let terminal = await start(pi.open());
  const turn = async (prompt, steps, where = terminal) => {
    const ending = pi.script(steps);
    await where.submit(prompt);
    await where.until(() => {
      const screen = where.screen();
      assert.doesNotMatch(screen, UNWANTED);
      return screen.includes(ending) && !screen.includes("Working");
    }, ending);
  };
  const said = ["Rework the cart, and never round before checkout"];
  const assertHasEveryWord = () => {
    const quoted = said.map((words) => JSON.stringify(words).slice(1, -1));
    const found = latest(pi).match(new RegExp(quoted.join("|").replaceAll("\\", "\\\\"), "g"));
    assert.deepEqual(found, quoted);
  };

  await step(t, "every word of the user's survives three logs in a row", async () => {
    await turn(said[0], work(8));
    for (const prompt of ["Merge 38-40", 'Name it "größe" <b>not</b> `size` 🛒', "do 1, do the push"]) {
      const before = pi.of("call").length;
      await time.pass(LUNCH);
      said.push(prompt);
      await turn(prompt, work(8));
      const [last, fresh] = pi.of("call").slice(before - 1);
      assert.equal(textOf(fresh.body).match(/<carrycost-log>/g).length, 1);
      assert.ok(contextOf(fresh.usage) < contextOf(last.usage) / 2);
      assertHasEveryWord();
    }
    assert.deepEqual(pi.of("summary"), []);
  });

  await step(t, "after --continue and a log, an edit works", async () => {
    await time.pass(LUNCH);
    terminal = await start(pi.open("--continue"));
    const input = { path: SOURCE, edits: [{ oldText: "The cart", newText: "The basket" }] };
    said.push("Call it a basket");
    await turn(said.at(-1), [{ parts: [{ tool: "edit", input }], output: 50 }]);
    await terminal.shows(/became a log/);
    assertHasEveryWord();
    assert.match(readFileSync(join(sandbox.project, SOURCE), "utf8"), /The basket/);
  });

  await step(t, "of two sessions at once, only the one in a long turn gets a summary", async () => {
    const other = await start(pi.openAnother());
    await turn("A question on the side", [], other);
    await turn("Now the whole checkout", work(LONG_TURN));
    assert.ok(pi.of("summary").length > 0);
    for (const { body } of pi.of("summary")) {
      assert.match(textOf(body), /Additional focus: .*standing instructions/);
      assert.doesNotMatch(textOf(body), /on the side/);
    }
    await turn("And another", [], other);
    assert.match(latest(pi), /A question on the side/);
    assert.doesNotMatch(latest(pi), /basket|<summary>/);
  });

  await step(t, "carrycost counts the mock's bill, and no log as a call", () => {
    const { cost } = JSON.parse(sandbox.carrycost("usage", "--json")).total;
    assert.equal(cost.toFixed(6), pi.bill.toFixed(6));
  });

  await step(t, "no log is taken for a damaged line", () => {
    for (const path of transcripts(sandbox)) {
      assert.equal(JSON.parse(sandbox.carrycost("status", path, "--json")).skippedLines, 0);
    }
  });
});

test("where carrycost must not act, Pi sends what it would without it", async (t) => {
  const pi = await BilledPi.setUp(t);
  const { sandbox } = pi;
  const plain = await longDay(pi);
  const maxTokens = () => new Set(pi.requests.map(({ body }) => body.max_tokens));
  const usualMaxTokens = maxTokens();
  const program = join(sandbox.folder("home/bin"), "carrycost");
  copyFileSync(CARRYCOST, program);
  sandbox.run(program, ...ON);

  await step(t, "-p is steered with no install, and its replies may be as long as ever", async () => {
    await longDay(pi);
    assert.ok(pi.of("summary").length > 0);
    assert.match(latest(pi), /<carrycost-log>.*<\/carrycost-log>.*Finish it/);
    assert.deepEqual(maxTokens(), usualMaxTokens);
  });
  await t.test("Pi's compaction is off", async () => {
    pi.configure({ compaction: { enabled: false } });
    assert.deepEqual(await longDay(pi), plain);
  });
  pi.configure({});
  await t.test("a typo in config.toml", async () => {
    sandbox.write(CONFIG, "reluctance = = 2\n");
    assert.deepEqual(await longDay(pi), plain);
  });
  await t.test("a moved binary", async () => {
    sandbox.write(CONFIG, "");
    rmSync(program);
    assert.deepEqual(await longDay(pi), plain);
  });
});

test("an upgrade takes back the window that the earlier autopilot set", async (t) => {
  const pi = await BilledPi.setUp(t);
  const { sandbox } = pi;
  const folder = join(sandbox.root, PI_FOLDER);
  const file = join(folder, "models.json");
  const own = JSON.parse(readFileSync(file, "utf8"));
  const maxTokens = async () => {
    pi.script();
    await pi.print("Rework the cart");
    return pi.requests.at(-1).body.max_tokens;
  };
  const usual = await maxTokens();

  const [model, contextWindow] = ["claude-opus-5-5", 116_384];
  const anthropic = { ...own.providers.anthropic, modelOverrides: { [model]: { contextWindow } } };
  sandbox.write(`${PI_FOLDER}/models.json`, JSON.stringify({ providers: { anthropic } }));
  const key = ["providers", "anthropic", "modelOverrides", model, "contextWindow"];
  const edits = [{ file, key, ours: contextWindow, own: null, made: 2 }];
  const on = [{ agent: "pi", folder, since: Date.now(), size: 100_000, ceiling: 610_000, edits }];
  const record = { version: 1, on, leftOut: [], lowWindowPids: [] };
  sandbox.write("home/.local/share/carrycost/autopilot/record.json", JSON.stringify(record));
  assert.ok((await maxTokens()) < usual, "the earlier window shortens replies");

  sandbox.carrycost("usage");
  assert.deepEqual(JSON.parse(readFileSync(file, "utf8")), own);
  assert.equal(await maxTokens(), usual);

  sandbox.carrycost(...ON);
  assert.deepEqual(readdirSync(join(folder, "extensions")), ["carrycost-autopilot.ts"]);
  assert.deepEqual(JSON.parse(readFileSync(file, "utf8")), own);
});

/** Plays the shapes one after the other in a new home. */
async function play(t, shapes, settings, command) {
  const pi = await BilledPi.setUp(t);
  pi.configure(settings);
  if (command) pi.sandbox.carrycost(...command);
  const restarts = [];
  for (const shape of shapes) {
    const replayer = new Replayer(pi, pi.time, shape);
    await replayer.play();
    restarts.push(...replayer.restarts);
  }
  const report = (...args) => JSON.parse(pi.sandbox.carrycost(...args, "--json"));
  return { bill: pi.bill, restarts, report };
}

async function compareBills(t, shapes, settings) {
  const playing = play(t, shapes, settings, ON);
  const plain = await play(t, shapes, settings);
  const policy = Object.fromEntries(plain.report("backtest").policies.map((one) => [one.name, one]));
  const { size } = policy.window;
  const compaction = { reserveTokens: WINDOW - size };
  const fixed = size ? await play(t, shapes, { ...settings, compaction }) : plain;
  const ours = await playing;
  for (const [name, { bill, restarts }] of Object.entries({
    plain,
    [`window ${size ?? "unset"}`]: fixed,
    ours,
  })) {
    t.diagnostic(`${name}: $${bill.toFixed(2)} [${restarts}]`);
  }

  const saved = plain.bill - ours.bill;
  const claims = { receipts: ours.report("autopilot", "status").ever.net, replay: policy.autopilot.saved };
  await t.test("ours is cheapest", () => assert.ok(ours.bill < Math.min(plain.bill, fixed.bill)));
  for (const [name, claim] of Object.entries(claims)) {
    t.diagnostic(`${name}: $${claim.toFixed(2)} of $${saved.toFixed(2)} saved`);
    if (settings.cacheWarming === "off") {
      await t.test(`${name}: within 10% of the saving`, () => assert.ok(Math.abs(claim / saved - 1) <= 0.1));
    } else {
      // Neither figure counts the warming that Pi leaves out for a small context, so both miss the 10%.
      await t.test(`${name}: no more than the saving`, () => assert.ok(claim > 0 && claim <= saved));
    }
  }
}

for (const cacheWarming of ["idle", "off"]) {
  const bill = `Pi's bill with its cache warming set to ${cacheWarming}`;
  const skip = !POPULATION && "CARRYCOST_POPULATION is not set";
  test(`${bill}, for a made-up session`, (t) => compareBills(t, [madeUpShape()], { cacheWarming }));
  test(`${bill}, for real sessions' shapes`, { skip }, (t) =>
    compareBills(t, realShapes(join(POPULATION, "claude"), 3), { cacheWarming }),
  );
}
