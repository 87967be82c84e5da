// The package's quota query.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as carrycost from "./support/package.mjs";

const minute = (number) => Date.UTC(2026, 11, 1, 0, number);
const reading = (at, usedPercent) => ({
  at: minute(at),
  windowMinutes: 300,
  usedPercent,
  resetsAt: minute(300),
});

test("a rise is shared among the calls before it, and a stale reading changes nothing", () => {
  const readings = [reading(10, 5), reading(20, 13), reading(25, 5), reading(30, 20)];
  const calls = [
    { at: minute(15), sessionId: "a", cost: 3 },
    { at: minute(16), sessionId: "b", cost: 1 },
  ];
  const [window, ...others] = carrycost.quota("codex", readings, calls, minute(60));
  assert.deepEqual(
    window.sessions.map(({ sessionId, usedPercent }) => [sessionId, usedPercent]),
    [
      ["a", 6],
      ["b", 2],
    ],
  );
  assert.deepEqual(
    [window.usedPercent, window.elsewherePercent, window.percentPerDollar, others],
    [20, 7, null, []],
  );
});

test("a bad argument is named", () => {
  assert.throws(() => carrycost.quota("nobody", [], [], minute(0)), /agent: /);
  assert.throws(() => carrycost.quota("codex", [{ at: "noon" }], [], minute(0)), /readings: /);
});
