// What the autopilot saves in the real Claude Code, by a mock's bill, and whether carrycost's own figures say the same.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { BilledClaude } from "./support/billed-claude.mjs";
import { dollars } from "./support/billing.mjs";
import { Replayer } from "./support/replayer.mjs";
import { madeUpShape, realShapes } from "./support/shapes.mjs";
import { VirtualTime } from "./support/virtual-time.mjs";

const POPULATION = process.env.CARRYCOST_POPULATION;
/** The client compacts this many tokens below the window that it is given. */
const MARGIN = 33_000;
const TOLERANCE = 0.1;

/** Plays the shapes one after the other in a new home, which `prepare` sets up. */
async function play(t, shapes, prepare = () => {}) {
  const claude = await BilledClaude.setUp(t);
  const time = await VirtualTime.start(t, claude.sandbox);
  claude.now = time.now;
  prepare(claude.sandbox, time);
  const acts = [];
  for (const shape of shapes) {
    const replayer = new Replayer(claude, time, shape);
    await replayer.play();
    acts.push(...replayer.restarts);
  }
  acts.push(...claude.of("ping").map(({ kind }) => kind));
  const count = (kind) => acts.filter((act) => act === kind).length;
  return {
    bill: claude.requests.reduce((sum, { usage }) => sum + dollars(usage), 0),
    acts: `${count("log")} logs, ${count("summary")} summaries, ${count("ping")} pings`,
    report: (...args) => JSON.parse(claude.sandbox.carrycost(...args, "--json")),
  };
}

function turnOn(sandbox, time) {
  sandbox.carrycost("autopilot", "on", "--yes", "--agent", "claude");
  time.hasAlarms = true;
}

async function compare(t, shapes) {
  const playing = play(t, shapes, turnOn);
  const plain = await play(t, shapes);
  const { policies } = plain.report("backtest");
  const [replayed, { size }] = ["autopilot", "window"].map((name) =>
    policies.find((one) => one.name === name),
  );
  assert.ok(size, "no fixed window saves anything in these sessions");
  const settings = JSON.stringify({ autoCompactWindow: size + MARGIN });
  const fixed = await play(t, shapes, (sandbox) => sandbox.write("claude/settings.json", settings));
  const ours = await playing;
  const saved = plain.bill - ours.bill;
  const receipts = ours.report("autopilot", "status").ever.net;

  const money = (sum) => `$${sum.toFixed(2)}`;
  t.diagnostic(`no autopilot: ${money(plain.bill)}`);
  t.diagnostic(`the best window, ${size}: ${money(fixed.bill)} with ${fixed.acts}`);
  t.diagnostic(`ours: ${money(ours.bill)} with ${ours.acts}`);
  t.diagnostic(`saved: ${money(saved)}; receipts ${money(receipts)}; replay ${money(replayed.saved)}`);
  const isNear = (claim) => Math.abs(claim - saved) <= TOLERANCE * saved;

  await t.test("carrycost counts the mock's bill, pings and all", () => {
    for (const run of [plain, ours]) assert.ok(Math.abs(run.report("usage").total.cost - run.bill) < 1e-6);
  });
  await t.test("ours is cheapest", () => assert.ok(ours.bill < Math.min(plain.bill, fixed.bill)));
  await t.test("the receipts are within 10% of the saving", () => assert.ok(isNear(receipts)));
  await t.test("the replay is within 10% of the saving", () => assert.ok(isNear(replayed.saved)));
}

test("the bill of a made-up session", (t) => compare(t, [madeUpShape()]));

test("the bill of real sessions' shapes", { skip: !POPULATION && "CARRYCOST_POPULATION is not set" }, (t) =>
  compare(t, realShapes(join(POPULATION, "claude"), 3)),
);
