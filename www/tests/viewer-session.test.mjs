// One session's page: the next step, ticks, prices, the account and the replay.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAccessible } from "./support/accessibility.mjs";
import {
  applyPrice,
  CLIPBOARD,
  copied,
  eventually,
  pick,
  says,
  shows,
  useBrowser,
  VIEWER,
} from "./support/browser.mjs";
import { openSession } from "./support/overview.mjs";
import { demo } from "./support/package.mjs";
import { corpus } from "./support/real.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { forked, rollout, shop, Transcript, titled } from "./support/transcript.mjs";

const visit = useBrowser();

const DAY_MS = 86_400_000;
const headline = (page, expected) =>
  eventually(() => page.getByRole("heading", { level: 1 }).innerText(), expected);
const tick = (page, name) => page.getByRole("checkbox", { name, exact: true });

async function viewing(box, text, options = CLIPBOARD) {
  const path = box.write("s.jsonl", text);
  const page = await visit(await box.view(path), options);
  await page.getByTestId("context").waitFor();
  return { page, path };
}

function reportOn(box, path, options) {
  const out = join(box.root, "report.html");
  box.run("report", path, "-o", out);
  return visit(pathToFileURL(out).href, options);
}

test("the advised step is one click, and goes once the autopilot is on", async (t) => {
  const box = sandbox(t);
  const { page, path } = await viewing(box, demo(Date.now()));
  await headline(page, "Compact at the next break.");
  assert.equal(await copied(page, "Copy /compact"), "/compact");
  await says(page, /Copied\. Send it to Claude Code/);
  box.write("home/.claude/settings.json", "{}");
  box.run("autopilot", "on", "--yes");
  box.startPlugin(path);
  await headline(page, "Autopilot restarts at your next prompt.");
  assert.equal(await page.locator(".verdict .lamp-green").count(), 1);
  assert.equal(await page.getByRole("button", { name: "Copy /compact" }).count(), 0);
  assert.equal(await page.locator(".advised").count(), 0);
  box.write("home/.claude/settings.json", '{"disableAllHooks": true}');
  await says(page, /The autopilot is on, but not at work/);
  await headline(page, "Compact at the next break.");
});

test("a cold session's step is a drafted handoff", async (t) => {
  const rows = demo(Date.now() - DAY_MS / 48).replaceAll("ephemeral_1h", "ephemeral_5m");
  const { page } = await viewing(sandbox(t), rows);
  await headline(page, "Start afresh.");
  assert.match(await page.locator(".advised").innerText(), /Start afresh from a draft/);
  assert.equal(await page.locator(".next-steps .primary").innerText(), "Copy a handoff");
  assert.match(await copied(page, "Copy a handoff"), /Run everything once more and tidy up/);
});

test("a handoff of the ticked files uses the skill that is installed, or none", async (t) => {
  const box = sandbox(t);
  const { page } = await viewing(box, shop({ cwd: box.project }).take());
  const request = () => copied(page, "Hand off with the ticked files");
  await tick(page, "src/cart.rs").uncheck();
  assert.match(await request(), /^Write HANDOFF\.md .* Keep exactly these: \["src\/tax\.rs"\]$/);
  box.write("home/.claude/skills/carrycost-handoff/SKILL.md", "");
  await eventually(request, /^\/carrycost-handoff Keep/);
});

test("Codex is given its own skill, and never that of Claude Code", async (t) => {
  const box = sandbox(t);
  box.write("home/.claude/skills/carrycost-handoff/SKILL.md", "");
  const { page } = await viewing(box, rollout({ cwd: box.project, id: "c1", context: 90_000 }));
  const step = async () => {
    const answer = await fetch(page.url().replace("/?", "/api/report?"));
    return (await answer.json()).words.steps.handoff.text;
  };
  assert.match(await step(), /^Write HANDOFF\.md/);
  box.write("home/.codex/skills/carrycost-handoff/SKILL.md", "");
  await eventually(step, "$carrycost-handoff");
});

test("an unticked folder covers the files that come later", async (t) => {
  const box = sandbox(t);
  const transcript = shop({ cwd: box.project }).read(110_000, "docs/a/one.md").read(120_000, "docs/b/two.md");
  const { page, path } = await viewing(box, transcript.call(130_000).take());
  await tick(page, "docs/").uncheck();
  await says(page, /two\.md\s+your choice/);
  appendFileSync(path, transcript.read(140_000, "docs/new.md").call(150_000).take());
  assert.equal(await tick(page, "docs/new.md").isChecked(), false);
  assert.equal(await tick(page, "src/cart.rs").isChecked(), true);
});

test("ticking a file that was out like its siblings leaves the others out", async (t) => {
  const box = sandbox(t);
  const transcript = new Transcript({ cwd: box.project }).read(40_000, "first.md").call(50_000);
  const { page, path } = await viewing(box, transcript.take());
  await tick(page, "first.md").uncheck();
  await says(page, /your choice/);
  appendFileSync(path, transcript.read(60_000, "second.md").read(70_000, "third.md").call(80_000).take());
  await says(page, /third\.md\s+like its siblings/);
  await tick(page, "second.md").check();
  await says(page, /second\.md\s+your choice/);
  const states = ["first.md", "second.md", "third.md"].map((name) => tick(page, name).isChecked());
  assert.deepEqual(await Promise.all(states), [false, true, false]);
});

test("the untouched price form changes nothing past 200k, and own prices are called so", async (t) => {
  // 100k at $3, and 300k at the long context's $6.
  const transcript = new Transcript({ model: "claude-sonnet-4-5" }).call(100_000).call(300_000);
  const { page } = await viewing(sandbox(t), transcript.take());
  await shows(page, "spent", "$2.10");
  await page.getByText("Try other prices").click();
  assert.equal(await page.getByLabel("Input", { exact: true }).inputValue(), "3");
  await page.getByRole("button", { name: "Apply prices" }).click();
  await says(page, /nothing has changed/);
  await page.reload();
  await says(page, /\$2\.10 recorded, at list price/);
  await applyPrice(page, 10);
  await says(page, /\$4\.00 recorded, at your prices/);
  assert.doesNotMatch(await page.locator("main").innerText(), /list price/);
});

test("a read price of nothing advises nothing", async (t) => {
  const { page } = await viewing(sandbox(t), demo(Date.now()));
  await page.getByText("Try other prices").click();
  await page.getByLabel("Cache read").fill("0");
  await page.getByRole("button", { name: "Apply prices" }).click();
  await headline(page, "Keep going.");
  await says(page, /re-reading the context is free/);
});

test("a replay moves the page, hides what is only of the present, and leaves the slider in place", async (t) => {
  const { page } = await viewing(sandbox(t), demo(Date.now()));
  const slider = page.getByRole("slider", { name: "Replay the session" });
  const present = [
    /Your choices/,
    /Copy \/compact/,
    /What the context holds/,
    /Spend by model/,
    /Compacted from/,
  ];
  const shown = async () => {
    const text = await page.locator("main").innerText();
    return present.filter((pattern) => pattern.test(text)).length;
  };
  await eventually(shown, present.length);
  await slider.focus();
  const place = await slider.boundingBox();
  await page.keyboard.press("Home");
  await headline(page, "Keep going.");
  assert.equal(await shown(), 0);
  assert.deepEqual(await slider.boundingBox(), place);
  await page.getByRole("button", { name: /Back to now/ }).click();
  await eventually(shown, present.length);
});

test(
  "a compacted session shows its whole rent, its compactions and what was dearest",
  corpus(),
  async (t) => {
    const box = sandbox(t);
    const path = join(corpus().folder, "claude/c14.jsonl");
    const { account } = JSON.parse(box.run("history", path, "--json"));
    assert.ok(account.rent > 10 && account.compactions.length === 2);
    const page = await reportOn(box, path);
    await shows(page, "rent", `$${account.rent.toFixed(2)}`);
    const text = await page.locator("main").innerText();
    const [file] = account.parts[1].parts.find(({ name }) => name === "file").parts;
    for (const words of [
      ...account.compactions.map(({ words }) => words),
      file.label,
      account.results[0].label,
    ]) {
      assert.ok(text.includes(words), words);
    }
    assert.ok((await page.evaluate(() => document.documentElement.scrollHeight)) < 2_000);
  },
);

test("a fork's timeline and cards count the same misses, and mark its parent's calls", async (t) => {
  const box = sandbox(t);
  const afterPause = (transcript, context) => {
    transcript.start += DAY_MS;
    return transcript.call(context);
  };
  const transcript = Object.assign(new Transcript(), { isCached: true }).call(40_000);
  const rows = afterPause(transcript, 60_000).take();
  transcript.id = "f1";
  const own = afterPause(transcript.after(rows).call(80_000), 100_000).take();
  box.write("s1.jsonl", rows);
  const fork = box.write("f1.jsonl", forked(rows, "s1", "f1") + own);
  const page = await reportOn(box, fork);

  // Its one miss writes 80k again, at $6.25 in place of $0.50 a million.
  await says(page, /1 cache miss, \$0\.46 extra/);
  await says(page, /Cache misses\s+paying for a whole context again\s+\$0\.46/);
  assert.equal(JSON.parse(box.run("status", fork, "--json")).cacheMisses, 1);
  await says(page, /the parent’s calls 1 to 2.*This fork’s own calls only/s);
  const { cost } = JSON.parse(box.run("status", fork, "--json"));
  const { calls, segments } = JSON.parse(box.run("history", fork, "--json"));
  for (const total of [calls.at(-1).totalCost, segments[0].cost]) assert.ok(Math.abs(total - cost) < 1e-9);
  await page.getByRole("slider", { name: "Replay the session" }).fill("1");
  await says(page, /Call 2 of 4 .* paid by the parent/);
  await shows(page, "spent", "$0.00");
});

for (const width of [1280, 320]) {
  test(`at ${width} px, a dear result leads to its call, with the way back in sight`, async (t) => {
    const { page } = await viewing(sandbox(t), demo(Date.now()), { viewport: { width, height: 700 } });
    const isInSight = (locator) =>
      locator.evaluate((element) => {
        const { top, bottom } = element.getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight;
      });
    const result = page.getByRole("region", { name: "Dearest single results" }).getByRole("button").first();
    await result.click();
    const back = page.getByRole("button", { name: "Back to now" });
    for (const wanted of [
      back,
      page.getByTestId("context"),
      page.getByRole("img", { name: "Context by call" }),
    ])
      await eventually(() => isInSight(wanted), true);
    await says(page, /Replaying call \d+, the first to carry \S/);
    await back.click();
    await says(page, /Spend by model/);
    await eventually(() => isInSight(result), true);
  });
}

test("what was spent shows between a compaction and the next call", async (t) => {
  const compaction = { type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "manual" } };
  const { page } = await viewing(sandbox(t), `${shop().take()}${JSON.stringify(compaction)}\n`);
  await shows(page, "context", "unknown");
  await shows(page, "spent", "$1.00");
});

test("a session shows the autopilot's state, its levers and its own receipts", async (t) => {
  const box = sandbox(t);
  const start = Date.now() - 3_600_000;
  const [path] = ["s1", "s2"].map((id) => {
    const session = Object.assign(new Transcript({ id, cwd: box.project, start }), { isCached: true });
    for (let context = 20_000; context < 120_000; context += 2_000) session.call(context);
    return box.write(`home/.claude/projects/shop/${id}.jsonl`, session.take());
  });
  const page = await visit(await box.view(path));
  await shows(page, "autopilot-state", "Off");
  assert.equal(await page.getByTestId("autopilot-receipts").count(), 0);

  box.run("autopilot", "on", "--yes");
  const lightened = (session) =>
    `${JSON.stringify({ version: 1, at: start, agent: "claude", session, deed: "lightened", bytes: 30_000 })}\n`;
  const acts = box.write("home/.local/share/carrycost/autopilot/acts.jsonl", lightened("s1"));
  const { net } = JSON.parse(box.run("autopilot", "status", "--json")).month;
  assert.ok(net > 0.1);
  const saved = `The autopilot has saved about $${net.toFixed(2)} in this session.`;
  appendFileSync(acts, lightened("s2"));
  box.startPlugin(path);
  await shows(page, "autopilot-state", "At work");
  await shows(page, "autopilot-receipts", saved);
  assert.equal(await page.locator(".verdict .lamp").innerText(), "The cache is cold");
  await says(page, /A lighter floor\s+left unused tools.*Logs\s+puts a log .*\s+not used yet/s);
  await assertAccessible(page, "a session under the autopilot");

  await page.goto(`${page.url().split("#")[0]}#view=overview&session=s2`);
  await shows(page, "session", /s2/);
  await shows(page, "autopilot-receipts", saved);
  await shows(await reportOn(box, path), "autopilot-receipts", saved);
});

test("a budget shows with what is spent of it, and dropped files say nothing of the autopilot", async (t) => {
  const box = sandbox(t);
  const page = await visit(VIEWER);
  for (const [budget, words] of [
    ["$4", /^This session has cost \$1\.00 at list price, 25% of its \$4\.00 budget/],
    ["$0.50", /which is past its \$0\.50 budget/],
    ["5 euros", /^This session has no budget/],
  ]) {
    const rows = shop()
      .take()
      .replace("failing test.", () => `failing test. (budget: ${budget})`);
    await pick(page, "Open files", box.write("s.jsonl", rows));
    await shows(page, "budget", words);
    const overflow = (box) => box.scrollHeight - box.clientHeight;
    assert.equal(await page.getByRole("region", { name: "Budget" }).evaluate(overflow), 0);
    assert.equal(await page.getByRole("region", { name: "The autopilot" }).count(), 0);
    await page.getByRole("button", { name: "Close all" }).click();
  }
});

test("a date has its year unless that is this one", async (t) => {
  const old = await viewing(sandbox(t), shop({ start: Date.UTC(2025, 2, 15, 12) }).take());
  await says(old.page, /last call Mar 1\d, 2025/);
  const fresh = await viewing(sandbox(t), shop({ start: Date.now() }).take());
  await says(fresh.page, /last call \w+ \d+, \d\d:\d\d/);
});

test("file names stay whole in the width of a side bar", async (t) => {
  const box = sandbox(t);
  const transcript = shop()
    .read(110_000, "src/shop/checkout.rs")
    .read(120_000, "src/shop/tax.rs")
    .call(130_000);
  const page = await reportOn(box, box.write("s.jsonl", transcript.take()));
  const name = page.locator(".buckets").getByText("checkout.rs");
  // The page's margins take 32 px that a side bar does not have.
  for (const width of [220, 170]) {
    await page.setViewportSize({ width: width + 32, height: 800 });
    const isOnOneLine = () =>
      name.evaluate((span) => span.offsetHeight < 25 && span.scrollWidth <= span.clientWidth);
    await eventually(isOnOneLine, true);
  }
});

test("at 220 px, no figure is cut off, and the account's names and notes have room", async (t) => {
  const box = sandbox(t);
  const viewport = { width: 220, height: 800 };
  const page = await reportOn(box, box.write("s.jsonl", demo(Date.now())), { viewport });
  await page.getByTestId("rent").waitFor();
  const texts = (selector, isFaulty) => page.locator(selector).evaluateAll(isFaulty);
  const cut = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent);
  const crushed = (all) => all.filter((one) => one.offsetWidth < 90).map((one) => one.textContent);
  assert.deepEqual(await texts(".figures dd", cut), []);
  assert.deepEqual(await texts(".priced .note, .priced .path, .scrubber .about", crushed), []);
  await page.getByText("Compare the policies").click();
  await eventually(() => page.evaluate(() => document.documentElement.scrollWidth), 220);
});

test("ticks that are not saved outlast another session, and a folder's holds there too", async (t) => {
  const box = sandbox(t);
  const page = await visit(VIEWER);
  await pick(page, "Open files", [
    box.write("one.jsonl", shop({ id: "one" }).take() + titled("one")),
    box.write(
      "two.jsonl",
      new Transcript({ id: "two" }).read(40_000, "src/new.rs").call(50_000).take() + titled("two"),
    ),
  ]);
  const states = (...names) => Promise.all(names.map((name) => tick(page, name).isChecked()));
  await openSession(page, "one");
  await tick(page, "src/").uncheck();
  await tick(page, "src/tax.rs").check();
  await page.goBack();
  await openSession(page, "two");
  assert.deepEqual(await states("src/new.rs"), [false]);
  await page.goBack();
  await openSession(page, "one");
  assert.deepEqual(await states("src/cart.rs", "src/tax.rs"), [false, true]);
});
