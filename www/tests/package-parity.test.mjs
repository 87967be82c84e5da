// The package and the binary give the same reports, to the last digit.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { advisedContexts, backtest } from "../../pkg/carrycost.js";
import { binary, demo, read, root, temporaryFolder } from "./support/package.mjs";
import { corpus } from "./support/real.mjs";

const filesUnder = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .sort()
    .map((name) => join(folder, name));

const isSubagentFile = (file) => /^(agent-.*\.jsonl|calls\.jsonl\.record)$/.test(basename(file));

/** A copy with only its subagents beside it. The binary would find a fork's ancestor, which the package is not given. */
function alone(home, file) {
  const copy = join(mkdtempSync(join(home, "alone-")), basename(file));
  const folderOf = (transcript) => transcript.replace(/\.jsonl$/, "");
  cpSync(file, copy);
  if (existsSync(folderOf(file))) cpSync(folderOf(file), folderOf(copy), { recursive: true });
  return copy;
}

function compare(home, file) {
  const session = read(readFileSync(file));
  if (session.status().agent === null) {
    assert.throws(() => binary(home, ["status", file]), /is not a transcript/);
    return session.status();
  }
  for (const subagent of filesUnder(file.replace(/\.jsonl$/, "")).filter(isSubagentFile)) {
    session.pushSubagent(subagent, readFileSync(subagent));
  }
  const report = session.report();
  for (const part of ["status", "history", "buckets"]) {
    assert.deepEqual(session[part](), JSON.parse(binary(home, [part, file, "--json"])));
    assert.deepEqual(report[part], session[part]());
  }
  const simulated = backtest([report.history]);
  // The binary lists only the sessions with a call of their own, and a child is no session.
  simulated.sessions = report.history.calls.every((call) => call.isInherited)
    ? []
    : [{ ...simulated.sessions[0], file }];
  const expected = report.status.thread === "main" ? simulated : backtest([]);
  assert.deepEqual(JSON.parse(binary(home, ["backtest", file, "--json"])), expected);
  assert.equal(advisedContexts(report.history).length, report.history.calls.length);
  session.free();
  return report.status;
}

async function compareAll(t, folder) {
  const home = temporaryFolder(t);
  const statuses = [];
  for (const file of filesUnder(folder).filter((file) => file.endsWith(".jsonl"))) {
    await t.test(file.slice(folder.length + 1), () => void statuses.push(compare(home, alone(home, file))));
  }
  assert.ok(statuses.some((status) => status.reliable));
  return statuses;
}

test("every case", (t) => compareAll(t, join(root, "tests/cases")));

test("every real transcript", { skip: corpus().skip }, async (t) => {
  const statuses = await compareAll(t, corpus().folder);
  assert.ok(statuses.some((status) => status.subagents.calls > 0));
});

test("the demo", (t) => {
  const home = temporaryFolder(t);
  writeFileSync(join(home, "demo.jsonl"), demo(1_796_119_200_000));
  assert.equal(compare(home, join(home, "demo.jsonl")).lamp, "red");
});
