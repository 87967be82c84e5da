// The overview: on the static page, in `carrycost view` and in a saved report.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually, pick, says, shows, useBrowser, VIEWER } from "./support/browser.mjs";
import { finished, listed, openSession, press, problems } from "./support/overview.mjs";
import { corpus } from "./support/real.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { rollout, shop, Transcript, titled } from "./support/transcript.mjs";

const visit = useBrowser();
const DAY = 86_400_000;
const ALL = "Mend <b>tax $1.00, cx $0.50, old $0.20";

/** Three sessions in two projects. `old` was made 40 days before the others. */
function three(box, folder, start = Date.UTC(2025, 2, 20, 12)) {
  const old = new Transcript({ id: "old", cwd: "/srv/depot", start: start - 40 * DAY }).call(40_000);
  return [
    box.write(`${folder}/s1.jsonl`, shop({ cwd: box.project, start }).take() + titled("Mend <b>tax")),
    box.write(`${folder}/cx.jsonl`, rollout({ cwd: "/srv/depot", id: "cx", context: 100_000, start })),
    box.write(`${folder}/old.jsonl`, old.take() + titled("old")),
  ];
}

async function opened(paths) {
  const page = await visit(VIEWER, { timezoneId: "UTC" });
  await pick(page, "Open files", paths);
  return page;
}

const dollarsIn = (text) => [...text.matchAll(/-?\$[\d.]+\d/g)].map(([sum]) => Number(sum.replace("$", "")));

test("several sessions open on the overview, which a click narrows and Back widens", async (t) => {
  const page = await opened(three(sandbox(t), "logs"));
  await shows(page, "headline", "$1.70 for 5 calls in 3 sessions");
  assert.equal(await listed(page), ALL);
  await says(page, /Feb 8\s–\sMar 20, 2025/);

  await press(page, "depot $0.70");
  await eventually(() => listed(page), "cx $0.50, old $0.20");
  await press(page, "Agent");
  await press(page, "Codex $0.50");
  await shows(page, "headline", "$0.50 for 1 call in 1 session");
  await page.goBack();
  await eventually(() => listed(page), "cx $0.50, old $0.20");
  await press(page, "Remove depot");
  await press(page, "Mar 20, 2025: $1.50");
  await eventually(() => listed(page), "Mend <b>tax $1.00, cx $0.50");
  await press(page, "Model");
  await press(page, "claude-opus-4-6 $1.00");
  await shows(page, "total", "$1.00");

  await openSession(page, "Mend <b>tax");
  await shows(page, "context", "100k");
  await page.goBack();
  await eventually(() => listed(page), "Mend <b>tax $1.00");
});

test("a search finds titles and projects in any case, and totals what it finds", async (t) => {
  const page = await opened(three(sandbox(t), "logs"));
  await page.getByRole("searchbox").fill(" DEPOT ");
  await shows(page, "sessions-total", /^2 sessions2\$0\.70/);
  await page.getByRole("searchbox").fill("tax mend");
  await eventually(() => listed(page), "Mend <b>tax $1.00");
});

test("the demo is a month that opens down to a file, outlasts a reload, and gives way to real files", async (t) => {
  const page = await visit(VIEWER);
  await press(page, "Try the demo");
  await shows(page, "headline", /in \d\d sessions$/);
  const [saving] = dollarsIn(await page.locator(".overview-lead").textContent());
  assert.ok(saving > 0);
  assert.equal(dollarsIn(await page.getByTestId("sessions-total").textContent())[1], saving);
  const parts = page.getByRole("region", { name: "Where it went" });
  await parts.getByText("Carried").click();
  await parts.getByText("Files", { exact: true }).click();
  await parts.getByText(/^shop\/src\/cart\/pricing\.rs/).waitFor();
  await says(page, /Turn the autopilot on/);

  await page.getByRole("button", { name: /^billing \$/ }).click();
  await page.getByRole("button", { name: "Remove billing" }).waitFor();
  await page.locator(".overview[aria-busy=false]").waitFor();
  const narrowed = await page.getByTestId("headline").textContent();
  await page.reload();
  await shows(page, "headline", narrowed);

  await pick(page, "Open files", three(sandbox(t), "logs"));
  await shows(page, "headline", "$1.70 for 5 calls in 3 sessions");
});

test("a closed session leaves the totals, and stays out until its file is opened again", async (t) => {
  const box = sandbox(t);
  const paths = three(box, "logs");
  const page = await opened(paths);
  await press(page, "Close cx");
  await shows(page, "headline", "$1.20 for 4 calls in 2 sessions");
  await pick(page, "Open files", box.write("new.jsonl", shop({ id: "new" }).take()));
  await shows(page, "headline", "$2.20 for 7 calls in 3 sessions");
  await pick(page, "Open files", paths[1]);
  await shows(page, "headline", "$2.70 for 8 calls in 4 sessions");
  await press(page, "Close all");
  await page.getByText("Drop transcripts").waitFor();
});

test("a file that is opened twice, under any name, is one row", async (t) => {
  const box = sandbox(t);
  const paths = three(box, "logs");
  const page = await opened(paths);
  await eventually(() => listed(page), ALL);
  const copy = box.write("s1 (1).jsonl", shop({ cwd: box.project, start: Date.UTC(2025, 2, 20, 12) }).take());
  await pick(page, "Open files", [paths[0], copy, box.write("bad.jsonl", "")]);
  await eventually(async () => (await problems(page)).join(), "bad.jsonl is empty.");
  await pick(page, "Open a folder", join(box.root, "logs"));
  await page.getByRole("alert").waitFor({ state: "detached" });
  await finished(page);
  await page.locator(".overview[aria-busy=false]").waitFor();
  assert.equal(await listed(page), ALL);
});

test("a file that is cut in mid-line, or has a broken line, says so", async (t) => {
  const box = sandbox(t);
  const page = await opened([
    box.write(
      "cut.jsonl",
      shop()
        .take()
        .replace("\n", `\n${titled("s1")}`)
        .slice(0, -60),
    ),
    box.write(
      "torn.jsonl",
      shop({ id: "torn" }).take().replace("\n", '\n{"type":"assist\n') + titled("torn"),
    ),
  ]);
  await eventually(() => listed(page), "torn $1.00+?, s1 $0.50+?");
  const cut = "cut.jsonl may have cost more: 1 file ends in the middle of a line.";
  assert.deepEqual((await problems(page)).sort(), [
    cut,
    "torn.jsonl may have cost more: 1 line could not be read.",
  ]);
  await openSession(page, "s1");
  await shows(page, "spent", "$0.50+?");
  assert.deepEqual(await problems(page), [cut]);
});

async function completes(transcript, folder, before, after) {
  const page = await opened(transcript);
  await shows(page, "spent", before);
  assert.match((await problems(page)).join(), /Open its subagents' files too/);
  await pick(page, "Open a folder", folder);
  await shows(page, "spent", after);
  assert.deepEqual([await problems(page), await listed(page)], [[], ""]);
}

test("a session without its subagents says so, and takes them in when they come", async (t) => {
  const box = sandbox(t);
  const start = { type: "tool_use", id: "t", name: "Agent", input: { subagent_type: "Explore" } };
  const parent = new Transcript().call(40_000, start).result("t", "Found it.").call(60_000);
  const path = box.write("s1.jsonl", parent.take());
  box.write("s1/subagents/agent-a.jsonl", new Transcript({ agent: "a" }).call(100_000).take());
  for (const folder of ["s1", "s1/subagents"])
    await completes(path, join(box.root, folder), "$0.50+?", "$1.00");
});

test("so does a real one", { skip: corpus().skip }, () => {
  return completes(
    join(corpus().folder, "claude/c34.jsonl"),
    join(corpus().folder, "claude/c34"),
    "$1.97+?",
    "$5.45",
  );
});

test("view opens on the last 30 days of the history, which outlasts a reload and a transcript", async (t) => {
  const box = sandbox(t);
  const [, codex] = three(box, "home/.claude/projects/all", Date.now() - DAY);
  const page = await visit(await box.view(), { expectedErrors: /status of 400/ });
  await eventually(() => listed(page), "Mend <b>tax $1.00, cx $0.50");
  await press(page, "All time");
  await press(page, "depot $0.70");
  await page.getByRole("searchbox").fill("c");
  rmSync(codex);
  await page.reload();
  await eventually(() => listed(page), "cx $0.50, old $0.20");
  assert.equal(await page.getByRole("searchbox").inputValue(), "c");

  await openSession(page, "old");
  await page.reload();
  await shows(page, "context", "40k");
  await press(page, "All sessions");
  await openSession(page, "cx");
  await says(page, /Its transcript is gone/);
  await page.goBack();
  await press(page, "Remove depot");
  await openSession(page, "Mend <b>tax");
  await shows(page, "context", "100k");
  assert.match(page.url(), /view=live/);
});

test("a saved overview opens offline, and holds no title", async (t) => {
  const box = sandbox(t);
  three(box, "logs");
  const out = join(box.root, "report.html");
  box.run("report", "--overview", join(box.root, "logs"), "-o", out);
  const page = await visit(pathToFileURL(out).href, { offline: true });
  await eventually(() => listed(page), "s1 $1.00, cx $0.50, old $0.20");
  await press(page, "Agent");
  await says(page, /Claude Code\s+\$1\.20\s+Codex\s+\$0\.50/);
});

/** Forty sessions, each in a project of its own, which cost $0.05, $0.10 and so on. */
function forty(box, folder, start) {
  return Array.from({ length: 40 }, (_, n) => {
    const [id, cwd] = [`s${n + 10}`, `/srv/store-${n + 10}`];
    const title = titled(`Work out why checkout number ${n + 10} is flaky`);
    return box.write(
      `${folder}/${id}.jsonl`,
      new Transcript({ id, cwd, start }).call((n + 1) * 10_000).take() + title,
    );
  });
}

test("the way back from a session finds the sort, the rows, what was open and the scroll place", async (t) => {
  const box = sandbox(t);
  const paths = forty(box, "home/.claude/projects/all", Date.now() - DAY);
  for (const open of [() => opened(paths), async () => visit(await box.view())]) {
    const page = await open();
    await page.getByRole("region", { name: "Where it went" }).locator("summary").first().click();
    await press(page, "Cost");
    await press(page, "Show 15 more");
    await eventually(() => listed(page), /^Work out why checkout number 10 .* number 49 is flaky \$[\d.]+$/);
    const row = page.getByRole("button", { name: /^Work out why checkout number 45/ });
    const seen = async () =>
      [await listed(page), await page.locator("details[open]").count(), (await row.boundingBox()).y].join();
    await row.scrollIntoViewIfNeeded();
    const left = await seen();
    assert.ok((await page.evaluate(() => scrollY)) > 500);
    for (const goBack of [() => page.goBack(), () => press(page, "All sessions")]) {
      await row.click();
      await shows(page, "context", "360k");
      assert.equal(await page.evaluate(() => scrollY), 0);
      // A served page then asks for the history again, so the rows come later than the page.
      await page.evaluate(() => dispatchEvent(new Event("focus")));
      await goBack();
      await eventually(seen, left);
    }
  }
});

test("the legend sums what it does not name", async (t) => {
  const page = await opened(forty(sandbox(t), "logs"));
  await eventually(() => page.locator(".overview-legend summary").textContent(), "34 more$29.75");
});

test("a narrow page shows a session's whole title and its project, and nothing sticks out", async (t) => {
  const page = await opened(forty(sandbox(t), "logs"));
  await shows(page, "headline", /40 sessions$/);
  const isCut = (it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1;
  for (const width of [220, 280, 360]) {
    await page.setViewportSize({ width, height: 700 });
    const row = page.locator(".overview-sessions tbody tr").first();
    assert.equal(await row.locator(".overview-project").innerText(), "store-49");
    for (const part of ["th button", "th button span", ".overview-project"])
      assert.equal(await row.locator(part).evaluate(isCut), false, `${part} at ${width}`);
    for (const section of ["Breakdown", "What changed", "Summary"]) {
      await press(page, section);
      assert.equal(await page.locator(".overview").evaluate(isCut), false, `${section} at ${width}`);
    }
  }
});
