// Step reports and handoffs through the package.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as core from "./support/package.mjs";

const STARTED = "2026-03-02T09:00:00Z";
const opening = { runId: "r", testee: "shop", startedAt: STARTED, livePath: "l.md", reportPath: "r.md" };

test("a report written in JavaScript validates, with its unknown row in no sum", () => {
  let report = core.openStepReport(opening);
  report = core.addStep(report, { name: "a|b", outcome: "PASS", sizes: { fresh: [2400], cached: [1600] } });
  report = core.addStep(report, { name: "unseen", outcome: "PASS" });
  const check = core.checkReport(core.finalizeStepReport(report, STARTED));
  assert.deepEqual(check, {
    ok: true,
    errors: [],
    rows: 2,
    unknownRows: 1,
    fresh: 600,
    cached: 400,
    share: 40,
  });
  assert.throws(() => core.addStep(report, { name: "c", outcome: "MAYBE" }), /PASS/);
  assert.throws(() => core.addStep(report, { name: 3 }), /step: .*expected a string/);
});

test("an estimate counts characters, not UTF-16 units", () => {
  assert.equal(core.estimateTokens("🙂".repeat(400)), 100);
});

test("a session drafts a handoff that reads as Markdown", () => {
  const draft = core.read(core.demo(1_796_119_200_000)).draft();
  assert.ok(core.handoffMarkdown(draft).includes(draft.paths_to_keep[0].path));
  assert.match(core.loadToken("Refactor the baseline"), /^refactor-baseline-[a-z]+$/);
});
