// The progress record, as JavaScript calls it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { binary, lintMessage, Progress, temporaryFolder } from "./support/package.mjs";

function achieved() {
  const task = Progress.open({ name: "cards", text: "Gift cards", root: "/shop" });
  task.record({ kind: "delegation", name: "build", text: "Build it", contract: "Read the docs" });
  assert.deepEqual([task.next()[0].waitSeconds, task.update()], [60, null]);
  task.record({ kind: "report", name: "build", text: "Built" });
  task.record({ kind: "check", name: "tests", text: "Tests", status: "pass", source: "build" });
  task.record({ kind: "outcome", text: "Cards work", status: "achieved", source: "build" });
  return task;
}

test("a task is updated once, and closes with one retry", () => {
  const task = achieved();
  assert.deepEqual([task.update().result.text, task.update()], ["Cards work", null]);
  assert.equal(task.readiness(), "ready");
  const busy = task.close(() => {
    throw Object.assign(new Error("busy"), { transient: true });
  });
  assert.deepEqual([busy.closure, busy.attempts, busy.limitation], ["closure_unconfirmed", 2, "busy"]);
  assert.deepEqual(
    task.close((text) => text),
    { readiness: "ready", closure: "closed", key: busy.key, attempts: 1, limitation: null },
  );
  assert.equal(new Progress(task.text()).next()[0].action, "done");
});

test("bad input throws its reason and changes nothing", () => {
  const task = achieved();
  const before = task.text();
  assert.throws(() => task.record({ kind: "plan", text: "Spend 12k tokens" }), /a token count/);
  assert.throws(() => task.record({ kind: "plan", text: "Go", tokens: 5 }), /unknown field/);
  assert.throws(() => task.record(undefined), /entry: expected plain data/);
  assert.throws(() => new Progress(before.slice(0, -9)), /line 6/);
  assert.equal(task.text(), before);
  assert.match(lintMessage("checkpoint", "- a\n".repeat(6)).problems[0], /1 bullet too many/);
});

test("it reads the command's record and gives the same answers", (t) => {
  const home = temporaryFolder(t);
  const run = (...args) => JSON.parse(binary(home, ["progress", ...args, "--json"]));
  const { file } = run("open", "Gift cards");
  run("record", "risk", "Refunds are untested", "--name", "refunds");
  const task = new Progress(readFileSync(file, "utf8"));
  assert.deepEqual([task.next(), task.update()], [run("next"), run("update")]);
});
