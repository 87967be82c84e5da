// The overview's sections, whose figures are those of the commands.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually, pick, says, shows, useBrowser, VIEWER } from "./support/browser.mjs";
import { brokenDown, linesIn, listed, press } from "./support/overview.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { linked, rollout, shop, Transcript, titled } from "./support/transcript.mjs";

const visit = useBrowser();
const [MINUTE, DAY] = [60_000, 86_400_000];
const IN_UTC = { timezoneId: "UTC" };

const json = (box, ...args) => JSON.parse(box.run(...args, "--json"));
const save = (box, name, rows, title = name) =>
  box.write(`home/.claude/projects/all/${name}.jsonl`, rows + titled(title));

async function opened(paths) {
  const page = await visit(VIEWER, IN_UTC);
  await pick(page, "Open files", paths);
  return page;
}

async function served(box) {
  const page = await visit(await box.view(), IN_UTC);
  await press(page, "Overview");
  return page;
}

/** The saved overview's page, and its data as text. */
async function saved(box, ...flags) {
  const out = join(box.root, "report.html");
  box.run("report", "--overview", "-o", out, ...flags);
  const [, data] = /id="carrycost-data">(.*?)<\/script>/s.exec(readFileSync(out, "utf8"));
  return [await visit(pathToFileURL(out).href, { ...IN_UTC, offline: true }), data];
}

/** `s1` goes from `main` to `tax`, which gets a pull request. The other two stay on their branches. */
function branches(box) {
  const [start, at] = [Date.UTC(2025, 2, 20, 12), (id, more) => new Transcript({ id, start, ...more })];
  const moving = at("s1", { branch: "main" }).call(40_000);
  moving.branch = "tax";
  return [
    save(box, "s1", moving.call(60_000).take() + linked("acme/shop", 7, start + MINUTE)),
    save(box, "s2", at("s2", { branch: "tax-2" }).call(200_000).take()),
    save(
      box,
      "s3",
      at("s3", { branch: "main", cwd: "/srv/depot", start: start - 30 * DAY })
        .call(20_000)
        .take(),
    ),
  ];
}

test("the breakdown has the rows of `usage --by`, and a row narrows to its calls", async (t) => {
  const box = sandbox(t);
  const page = await opened(branches(box));
  await press(page, "Breakdown");
  const tables = {
    branch: ["Branch", "tax-2 shop $1.00, tax shop $0.30, main shop $0.20, main depot $0.10"],
    pr: ["Pull request", "No pull request $1.30, acme/shop#7 $0.30"],
    month: ["Month", "February 2025 $0.10, March 2025 $1.50"],
  };
  for (const [by, [name, rows]] of Object.entries(tables)) {
    await press(page, name);
    await eventually(() => brokenDown(page), rows);
    const commands = json(box, "usage", "--by", by, "--since", "all").rows;
    assert.deepEqual(
      rows.match(/\$[\d.]+/g),
      commands.map(({ cost }) => `$${cost.toFixed(2)}`),
    );
  }
  await press(page, "February 2025");
  await eventually(() => listed(page), "s3 $0.10");
  await page.goBack();
  await press(page, "Pull request");
  await press(page, "acme/shop#7");
  await shows(page, "headline", "$0.30 for 1 call in 1 session");
  await page.goBack();
  await press(page, "Branch");
  await press(page.getByRole("row", { name: /^main shop/ }), "main");
  await shows(page, "headline", "$0.20 for 1 call in 1 session");
  await press(page, "Remove shop");
  await shows(page, "headline", "$0.30 for 2 calls in 2 sessions");
});

test("a search for a branch counts that branch's calls only, as `usage --branch` does", async (t) => {
  const box = sandbox(t);
  const paths = branches(box);
  for (const page of [await opened(paths), (await saved(box, "--since", "all"))[0]]) {
    for (const [branch, rows] of [
      ["main", "s1 $0.20, s3 $0.10"],
      ["tax", "s1 $0.30"],
    ]) {
      await page.getByRole("searchbox").fill(branch);
      await eventually(() => listed(page), rows);
      const { calls, cost } = json(box, "usage", "--branch", branch, "--since", "all").total;
      await shows(page, "sessions-total", new RegExp(`sessions?${calls}\\$${cost.toFixed(2)}`));
    }
    await shows(page, "found", /^Only the calls on the branch tax count\. 1 session had others too/);
    await press(page, "Find it in titles and other names too");
    await eventually(() => listed(page), "s2 $1.00, s1 $0.30");
    await page.getByRole("searchbox").fill("shop#7");
    await eventually(() => listed(page), "s1 $0.30");
  }
});

test("what changed is what `audit --compare` says", async (t) => {
  const box = sandbox(t);
  const ago = (days) => Date.now() - days * DAY;
  save(box, "first", shop({ id: "first", start: ago(40) }).take());
  save(box, "then", shop({ id: "then", start: ago(10) }).take());
  const more = shop({ id: "now", cwd: "/srv/depot", start: ago(2) })
    .call(200_000)
    .call(300_000);
  save(box, "now", more.take());
  const page = await served(box);
  await press(page, "7 days");
  await page.getByRole("button", { name: /^Up \$2\.50 \(250%\) from \$1\.00/ }).click();
  await eventually(() => linesIn(page, "Projects that moved most"), "depot +$3.50, shop -$1.00");
  const printed = box
    .run("audit", "--compare", "--since", "7d")
    .split("\n\n")
    .find((it) => /^What changed/.test(it));
  const causes = [...printed.matchAll(/^ *([-+]?\$[\d.]+) +(\S+(?: \S+)*)/gm)];
  assert.ok(causes.length > 3, printed);
  assert.equal(
    await linesIn(page, "What changed"),
    causes.map(([, sum, name]) => `${name} ${sum}`).join(", "),
  );
  await press(page, "now");
  await shows(page, "context", "300k");
  await page.goBack();
  await press(page, "All time");
  await says(page, /This period has none before it/);
});

/** Codex's window stands at 90% after three sessions. */
function quota(box, { endedAgo = 0, minutes = 300 } = {}) {
  const fifth = (minutes / 5) * MINUTE;
  const resetsAt = Date.now() + fifth - endedAgo;
  const sessions = [
    ["aa", "/srv/shop", 10],
    ["bb", "/srv/shop", 30],
    ["cc", "/srv/depot", 90],
  ];
  return sessions.map(([id, cwd, used], n) => {
    const start = resetsAt - Math.round((2 - n / 6) * fifth);
    const primary = { used_percent: used, window_minutes: minutes, resets_at: Math.floor(resetsAt / 1_000) };
    const payload = { type: "token_count", info: null, rate_limits: { primary } };
    const reading = { timestamp: new Date(start + 9).toISOString(), type: "event_msg", payload };
    const rows = `${rollout({ cwd, id, context: 100_000, start })}${JSON.stringify(reading)}\n`;
    return box.write(`home/.codex/sessions/rollout-${id}.jsonl`, rows);
  });
}

const WINDOW = "Codex, 5-hour window: 90% used";

test("every surface tells which sessions used the quota, as `quota` does", async (t) => {
  const box = sandbox(t);
  const paths = quota(box);
  assert.match(box.run("quota"), /cc +depot +60% .*bb +shop +20% .*before the first reading +10%/s);
  for (const open of [() => opened(paths), () => served(box), async () => (await saved(box))[0]]) {
    const page = await open();
    await page.getByRole("button", { name: WINDOW }).click();
    await eventually(() => linesIn(page, WINDOW), "cc 60%, bb 20%, before the first reading 10%");
    await says(page, /cc\s+depot · 1 call · \$0\.50/);
  }
});

test("two sign-ins have a window each, which a redacted report only numbers", async (t) => {
  const box = sandbox(t);
  for (const [n, path] of quota(box).entries()) {
    const signedIn = `"creator_account_id":"${n < 2 ? "work" : "own"}","cwd"`;
    writeFileSync(path, readFileSync(path, "utf8").replace('"cwd"', signedIn));
  }
  const windows = async (page) => (await page.locator(".overview-tile").allTextContents()).sort().join("\n");
  const printed = box.run("quota").match(/^Codex \(sign-in .*/gm);
  assert.equal(printed.length, 2);
  const page = await served(box);
  await eventually(() => windows(page), printed.sort().join("\n"));
  const [shared, data] = await saved(box, "--redact");
  await eventually(() => windows(shared), /^Codex \(account-1\), .*\nCodex \(account-2\), /);
  assert.doesNotMatch(data, /sign-in/);
});

test("a window that has reset takes one line, and no place in the summary", async (t) => {
  const page = await opened(quota(sandbox(t), { endedAgo: 13 * DAY }));
  await shows(page, "headline", /3 sessions$/);
  assert.doesNotMatch(await page.locator("main").innerText(), /5-hour/);
  await press(page, "Quota");
  await says(page, /5-hour window: reset, after reaching 90%/);
  assert.equal(await page.locator(".card, meter").count(), 0);
});

test("budgets stand as in `quota`, whatever the page is narrowed to", async (t) => {
  const box = sandbox(t);
  box.write("home/.config/carrycost/config.toml", "[budget]\ndaily = 1.5\nmonthly = 100\n");
  // Within the last minute, and so on one day, but for a run at midnight.
  const start = Math.max(Date.now() - MINUTE, new Date().setUTCHours(0, 0, 0, 0));
  save(box, "s1", new Transcript({ start }).call(200_000).take());
  save(box, "s2", new Transcript({ id: "s2", cwd: "/srv/depot", start }).call(200_000).take());
  const page = await served(box);
  await press(page, "depot $1.00");
  await shows(page, "headline", /^\$1\.00/);
  await press(page, "Budget today: $2.00 of $1.50");
  const card = page.getByRole("region", { name: "Budgets" });
  const [, ...standings] = box.run("quota").split("Budgets")[1].trimEnd().split("\n");
  assert.equal(standings.length, 2);
  for (const standing of standings) await card.getByText(standing).waitFor();
  assert.equal(await card.locator("meter.over").count(), 1);
  await press(page, "Show today");
  await shows(page, "headline", /^\$2\.00/);
});

test("a saved report tells of no title, and of no work outside what it is about", async (t) => {
  const box = sandbox(t);
  box.write("home/.config/carrycost/config.toml", "[budget]\nmonthly = 100\n");
  quota(box);
  box.write(
    "home/.codex/session_index.jsonl",
    `${JSON.stringify({ id: "cc", thread_name: "Sell Zebra" })}\n`,
  );
  assert.match(box.run("quota"), /Sell Zebra/);
  const [page, whole] = await saved(box);
  await press(page, "Quota and budgets");
  await says(page, /when this report was saved.*its \$100\.00 budget.*depot/s);
  assert.doesNotMatch(whole, /Zebra/);
  assert.doesNotMatch((await saved(box, "--project", "shop"))[1], /depot|Budget|5-hour/);
  assert.doesNotMatch((await saved(box, "--redact"))[1], /Zebra|depot|shop|"cc"/);
});

test("a saved report's quota names only the sessions that the report lists", async (t) => {
  const box = sandbox(t);
  quota(box, { minutes: 10_080 });
  save(box, "s1", shop({ start: Math.max(Date.now() - MINUTE, new Date().setUTCHours(0, 0, 0, 0)) }).take());
  const [page] = await saved(box, "--since", "today");
  await press(page, "Quota");
  await eventually(
    () => linesIn(page, "Codex, weekly window: 90% used"),
    /a session outside this report 20%/,
  );
});

test("a redacted report keeps namesakes apart, and names no branch or pull request", async (t) => {
  const box = sandbox(t);
  branches(box);
  const namesake = { id: "s4", cwd: "/opt/shop", branch: "main", start: Date.UTC(2025, 2, 21) };
  save(box, "s4", new Transcript(namesake).call(80_000).take(), "Sell Zebra");
  const [page, data] = await saved(box, "--redact", "--period", "2025-03");
  assert.doesNotMatch(data, /shop|depot|acme|"main"|tax|Zebra/);
  await page.getByRole("searchbox").fill("project-2");
  await eventually(() => listed(page), "session-3 $0.40");
  await press(page, "Breakdown");
  const rows =
    "branch-1 project-1 $1.00, branch-2 project-2 $0.40, branch-3 project-1 $0.30, branch-4 project-1 $0.20";
  await eventually(() => brokenDown(page), rows);
  await press(page, "Project");
  await eventually(() => brokenDown(page), "project-1 $1.50, project-2 $0.40");
  await press(page, "What changed");
  await says(page, /session-3\s+project-2/);
});

test("a price that the agent disputes is told above the figures", async (t) => {
  const box = sandbox(t);
  const timestamp = new Date(Date.now() - MINUTE).toISOString();
  const usage = { input: 100_000, output: 0, cacheRead: 0, cacheWrite: 0, cost: { total: 0.8 } };
  const message = { role: "assistant", provider: "anthropic", model: "claude-opus-4-6", content: [], usage };
  const rows = [
    { type: "session", version: 3, id: "pi", timestamp, cwd: "/srv/shop" },
    { type: "message", id: "m", parentId: null, timestamp, message },
  ];
  const disputed = box.write("pi.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const page = await opened([disputed, box.write("s1.jsonl", shop().take())]);
  await eventually(
    () => page.getByRole("note").textContent(),
    /recorded \$0\.80 for 1 call .* against \$0\.50/,
  );
  await says(page, /The price table is built in, as of \d{4}-/);
});

test("the autopilot's state and receipts are those of `autopilot status`", async (t) => {
  const box = sandbox(t);
  const start = Date.now() - 60 * MINUTE;
  const session = new Transcript({ id: "s1", cwd: box.project, start });
  session.isCached = true;
  for (let context = 20_000; context < 120_000; context += 2_000) session.call(context);
  save(box, "s1", session.take());
  const page = await served(box);
  await press(page, "Autopilot");
  await says(page, /Claude Code: off.*autopilot on shows what it would have saved/s);

  box.run("autopilot", "on", "--yes");
  const act = { version: 1, at: start, agent: "claude", session: "s1", deed: "lightened", bytes: 30_000 };
  box.write("home/.local/share/carrycost/autopilot/acts.jsonl", JSON.stringify(act));
  const { net } = json(box, "autopilot", "status").month;
  assert.ok(net > 0.1);
  await page.reload();
  await eventually(() => linesIn(page, "The autopilot"), `A lighter floor $${net.toFixed(2)}`);
  await shows(page, "autopilot", `The autopilot has saved about $${net.toFixed(2)} in this period.`);
  const [, levers] = /on since .*?, (with .*)/.exec(box.run("autopilot", "status"));
  await says(page, new RegExp(`Claude Code: on since .*, ${levers}`));

  box.write("home/.claude/settings.json", JSON.stringify({ disableAllHooks: true }));
  await press(page, "Summary");
  await page.reload();
  await press(page, "The autopilot is not acting in Claude Code. See why.");
  await says(page, /Claude Code: on, but idle: .*disableAllHooks/);
  assert.doesNotMatch((await saved(box))[1], /disableAllHooks/);
});
