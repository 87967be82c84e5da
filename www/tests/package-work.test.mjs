// The work ledger, as JavaScript calls it.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  binary,
  temporaryFolder,
  workBoard,
  workCatchUp,
  workRow,
  workSweep,
  workTitle,
} from "./support/package.mjs";

const spawned = `v1 ts=0 id=t1 row=spawn parent=- capture=supported rating=2
v1 ts=0 id=t1 row=arm gen=g1 seq=1 state=busy event=user-prompt-submit
`;
const files = [{ lane: "@primary", text: spawned }];
const live = [{ lane: "@primary", id: "t1", gen: "g1\n", state: "v1 gen=g1 seq=1 state=busy\n" }];
const minutes = (count) => count * 60_000;

test("an open turn counts up to now only with a live record", () => {
  const [running] = workBoard({ files, live }, minutes(70)).cards;
  assert.deepEqual([running.minutes, running.budgetMinutes, running.overBudget], [70, 19.8, 3]);
  assert.deepEqual(running.tasks, [{ id: "t1", turns: [{ from: 0, to: minutes(70), open: true }] }]);
  for (const store of [{ files }, { files, live: [] }]) {
    const [card] = workBoard(store, minutes(70)).cards;
    assert.deepEqual([card.minutes, card.exclusions[0].kind], [null, "incomplete"]);
  }
});

test("the cursor keeps an edge from being told twice", () => {
  let cursor = null;
  const told = [30, 70, 71, 120, 70].map((minute) => {
    const sweep = workSweep({ files, live }, cursor, minutes(minute));
    cursor = sweep.cursor;
    return sweep.lines.map((line) => line.match(/crossed \dx/)[0]);
  });
  assert.deepEqual(told, [[], ["crossed 3x"], [], ["crossed 6x"], []]);
});

test("the board and the lines are the command's", (t) => {
  const home = temporaryFolder(t);
  mkdirSync(join(home, "state/work-ledger"), { recursive: true });
  const merged = [1, 2, 3, 4, 5].map((n) => {
    const ending = `v1 ts=${n * 700} id=t1 row=retire gen=g1 seq=2\nv1 ts=${n * 900} id=t1 row=merged\n`;
    const text = (spawned + ending).replaceAll("t1", `c${n}`);
    writeFileSync(join(home, `state/work-ledger/c${n}.events`), text);
    return { lane: "@primary", text };
  });
  const store = { files: merged, live: [] };
  const work = (...args) => binary(home, ["work", "--home", home, ...args]);
  assert.deepEqual(workBoard(store, Date.now()), JSON.parse(work("cards", "--json")));
  assert.deepEqual(workSweep(store, null, Date.now()).lines, [work("check").trimEnd()]);
});

test("a reader that joins late hears the edges, and none of the past digests", () => {
  const merged = Array.from({ length: 10 }, (_, n) => {
    const ending = `v1 ts=600 id=t1 row=retire gen=g1 seq=2\nv1 ts=${900 + n} id=t1 row=merged\n`;
    return { lane: "@primary", text: (spawned + ending).replaceAll("t1", `c${n}`) };
  });
  const store = { files: [...files, ...merged], live };
  const kinds = ({ lines }) => lines.map((line) => line.split(" ")[1]);
  assert.deepEqual(kinds(workSweep(store, null, minutes(70))), ["over-budget", "digest"]);
  const first = workCatchUp(store, minutes(70));
  assert.deepEqual(kinds(first), ["over-budget"]);
  assert.deepEqual(kinds(workSweep(store, first.cursor, minutes(70))), []);
});

test("a bad argument is named", () => {
  assert.throws(() => workBoard({ files: [{ lane: "@primary" }] }, 0), /store/);
  assert.throws(() => workBoard({ files }, Number.NaN), /nowMs/);
  assert.throws(() => workSweep({ files }, 7, 0), /cursor/);
  assert.throws(() => workSweep({ files }, "work-ledger-cursor v2\n", 0), /newer carrycost/);
});

test("rows written in JavaScript are measured, and a value cannot forge another", () => {
  const turn = (seq, state) => Object.entries({ gen: "g1", seq, state, source: "a\nv1 row=merged" });
  const text = workRow("t1", "arm", turn("1", "busy"), 0) + workRow("t1", "turn", turn("2", "idle"), 600_000);
  assert.equal(text.trim().split("\n").length, 2);
  assert.equal(workBoard({ files: [{ lane: "@primary", text }] }, 900_000).cards[0].minutes, 10);
  assert.throws(() => workRow("../t1", "arm", [], 0), /id/);
  assert.equal(workTitle("Fix the cart (Parent: checkout)").parent, "checkout");
});
