// Step reports in the static page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pick, says, useBrowser, VIEWER } from "./support/browser.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { shop } from "./support/transcript.mjs";

const visit = useBrowser();
const SAMPLE = readFileSync(new URL("../../tests/cases/step-report.md", import.meta.url), "utf8");

async function opened(t, files) {
  const box = sandbox(t);
  const page = await visit(VIEWER);
  const paths = Object.entries(files).map(([name, text]) => box.write(name, text));
  await pick(page, "Open files", paths);
  return page;
}

test("a valid report shows its steps and figures", async (t) => {
  const page = await opened(t, { "run.md": SAMPLE.replaceAll("\n", "\r\n") });
  await says(page, /A valid report.*~3,700.*~2,050.*~36%/s);
  assert.equal(await page.locator("table.steps tbody tr").count(), 4);
});

test("a warning is shown, and leaves the report valid", async (t) => {
  const page = await opened(t, { "run.md": SAMPLE.replace("39%", "38%") });
  await says(page, /A valid report.*Line 36: [^\n]*row_share/s);
});

test("an error is shown at its line, an unknown row is marked, and markup stays text", async (t) => {
  const row = "| <img src=x> | 1 | PASS | — | — | ~unknown | ~unknown | 0% | none seen | 1s |";
  const lines = SAMPLE.split("\n");
  const at = lines.findLastIndex((line) => line.startsWith("|")) + 1;
  const page = await opened(t, { "run.md": lines.toSpliced(at, 0, row).join("\n") });
  await says(page, new RegExp(`Line ${at + 1}: [^\n]*unknown_row_with_numeric_cache`));
  await says(page, /<img src=x>\s+PASS\s+not observable, left out\s+unknown\s+unknown/);
  assert.equal(await page.locator("main img").count(), 0);
});

test("several reports give a trend, beside the sessions opened with them", async (t) => {
  const table = "| Step | Fresh | Cached |\n|-|-|-|\n| build | ~900 | ~100 |\n";
  const page = await opened(t, { "a.md": table, "b.md": SAMPLE, "shop.jsonl": shop().take() });
  await page.getByRole("button", { name: "Step ledgers" }).click();
  await says(page, /Reuse across 2 runs.*moved by \+26 points/s);
  await page.getByRole("button", { name: "a.md" }).click();
  await says(page, /Step ledger: a\.md/);
  await page.getByRole("button", { name: "Sessions" }).click();
  await page.getByTestId("context").waitFor();
});

test("a project's folder counts each run once, and a broken report is shown and marked", async (t) => {
  const box = sandbox(t);
  const onDay = (day) => SAMPLE.replaceAll("20260302", `2026030${day}`).replaceAll("03-02", `03-0${day}`);
  for (const day of [2, 3]) {
    box.write(`site/.spur/run/dogfood/live-${day}.md`, onDay(day));
    box.write(`site/docs/dogfood/run-${day}.md`, onDay(day));
  }
  box.write("site/README.md", "# How we dogfood\n\n| Step | Outcome |\n|-|-|\n| Pay | A receipt |\n");
  const page = await visit(VIEWER);
  await pick(page, "Open a folder", join(box.root, "site"));
  await says(page, /Reuse across 2 runs.*A valid report.*run-3\.md/s);
  await pick(page, "Open files", [box.write("old.md", onDay(1).replace("| PASS |", "| MAYBE |"))]);
  await says(page, /across 3 runs.*1 report with errors.*old\.md\s+1 error.*1 error to mend/s);
  await pick(page, "Open files", [box.write("new.md", onDay(4))]);
  await says(page, /across 4 runs.*old\.md\s+1 error.*A valid report.*new\.md/s);
});
