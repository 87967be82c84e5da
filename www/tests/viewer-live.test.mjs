// The page as `carrycost view` serves it.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { applyPrice, CLIPBOARD, copied, eventually, says, shows, useBrowser } from "./support/browser.mjs";
import { demo } from "./support/package.mjs";
import { proxy } from "./support/proxy.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { MODEL, shop, Transcript, titled } from "./support/transcript.mjs";

const visit = useBrowser();

/** Chromium itself logs each request that a test cuts. */
const CUT = { expectedErrors: /net::ERR_/ };

async function served(t) {
  const box = sandbox(t);
  const transcript = shop({ cwd: box.project, start: Date.now() - 120_000 });
  const path = box.write("shop.jsonl", transcript.take());
  return {
    box,
    address: await box.view(path),
    append: (context) => appendFileSync(path, transcript.call(context).take()),
    ask: (command) => JSON.parse(box.run(command, path, "--json")),
  };
}

test("an appended call appears without a reload", async (t) => {
  const { address, append } = await served(t);
  const page = await visit(address);
  await shows(page, "connection", "Live");
  await shows(page, "context", "100k");
  append(120_000);
  await shows(page, "context", "120k");
  await shows(page, "spent", "$1.60");
});

test("the page names its session", async (t) => {
  const box = sandbox(t);
  const page = await visit(await box.view(box.write("shop.jsonl", shop().take() + titled("Mend <b>tax"))));
  await shows(page, "session", "s1 Mend <b>tax");
  await eventually(() => page.title(), "s1 Mend <b>tax · carrycost");
});

test("an untick is saved, for the commands and for the next visit", async (t) => {
  const { address, ask } = await served(t);
  const page = await visit(address);
  const isIncluded = () => ask("buckets").files.find(({ path }) => path.endsWith("cart.rs")).included;
  const file = page.getByRole("checkbox", { name: "cart.rs" });
  assert.equal(isIncluded(), true);
  await file.uncheck();
  await eventually(isIncluded, false);
  await page.reload();
  await shows(page, "baseline", `${Math.round(ask("status").B_default / 1_000)}k`);
  assert.equal(await file.isChecked(), false);
});

test("a price holds for the run of the server, and can be taken back", async (t) => {
  const { address, ask } = await served(t);
  const page = await visit(address);
  await shows(page, "spent", "$1.00");
  await applyPrice(page, 20);
  await shows(page, "spent", "$4.00");
  await page.reload();
  await shows(page, "spent", "$4.00");
  assert.equal(ask("status").cost.toFixed(2), "1.00");
  await says(page, /You are trying other prices.*claude-opus-4-6\. They are not stored/s);
  await page.getByText("Try other prices").click();
  await page.getByRole("button", { name: "Reset" }).click();
  await shows(page, "spent", "$1.00");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a dropped connection is shown, and the page catches up when it is back", async (t) => {
  const { address, append } = await served(t);
  const link = await proxy(t, address);
  const page = await visit(link.address, CUT);
  await shows(page, "connection", "Live");

  link.cut("/");
  await shows(page, "connection", "Disconnected");
  assert.match(await page.getByRole("alert").textContent(), /connection is lost/);
  append(120_000);
  await page.getByRole("checkbox", { name: "cart.rs" }).click();
  await page.getByText("carrycost view does not answer").waitFor();
  await shows(page, "context", "100k");

  link.mend();
  await shows(page, "connection", "Live");
  await shows(page, "context", "120k");
  assert.equal(await page.getByText("connection is lost").count(), 0);
});

test("a page left over from another run says that its address has expired", async (t) => {
  const [first, second] = [await served(t), await served(t)];
  const link = await proxy(t, first.address);
  const page = await visit(link.address, { expectedErrors: /net::ERR_|401/ });
  await shows(page, "connection", "Live");
  link.moveTo(second.address);
  await shows(page, "connection", "Refused");
  assert.match(await page.getByRole("alert").textContent(), /address has expired/);
  await page.reload();
  await shows(page, "connection", "Refused");
  assert.match(await page.getByRole("alert").textContent(), /address has expired/);
});

/** Writes a session of the sandbox's project into the agent's folder. */
function begin(box, id, minutesAgo, context) {
  const transcript = new Transcript({ cwd: box.project, id, start: Date.now() - minutesAgo * 60_000 });
  const rows = transcript.prompt(`The task of ${id}.`).call(context).take();
  const path = box.write(`home/.claude/projects/shop/${id}.jsonl`, rows);
  return { path, append: (grown) => appendFileSync(path, transcript.call(grown).take()) };
}

/** The first rows of the session that a `/clear` has just begun, which do not say whose it was. */
function beginCleared(box, id) {
  const rows = new Transcript({ cwd: box.project, id, start: Date.now() }).take();
  const command = "<command-name>/clear</command-name>";
  box.write(`home/.claude/projects/shop/${id}.jsonl`, rows.replace("Fix the failing test.", command));
}

function hook(box, id, event, cause) {
  const payload = { hook_event_name: event, session_id: id, source: cause, reason: cause };
  box.shell("carrycost hook", JSON.stringify(payload));
}

const follows = (page, id) => shows(page, "session", new RegExp(`^${id}( |$)`));
const headline = (page, expected) =>
  eventually(() => page.getByRole("heading", { level: 1 }).innerText(), expected);

/** Two live sessions of the sandbox's project, of which `ours` is the later. */
async function twoSessions(t) {
  const box = sandbox(t);
  const session = (...facts) => begin(box, ...facts);
  const [theirs, ours] = [session("theirs", 9, 50_000), session("ours", 5, 70_000)];
  const page = await visit(`${await box.view()}#view=live`, CLIPBOARD);
  await follows(page, "ours");
  return { box, page, ours, theirs, session, picker: page.getByLabel("Follow another session") };
}

test("of two sessions written in turn the page stays with one, until the other is picked", async (t) => {
  const { page, ours, theirs, session, picker } = await twoSessions(t);
  ours.append(71_000);
  await shows(page, "context", "71k");
  theirs.append(51_000);
  session("third", 1, 30_000);
  await eventually(() => picker.textContent(), /^2 other live sessions here/);
  await follows(page, "ours");
  assert.match(await copied(page, "Copy a handoff"), /The task of ours/);

  await picker.selectOption(theirs.path);
  await follows(page, "theirs");
  ours.append(72_000);
  theirs.append(52_000);
  await shows(page, "context", "52k");
  assert.match(await copied(page, "Copy a handoff"), /The task of theirs/);
});

test("a deleted transcript leaves a message that lasts, and a way on", async (t) => {
  const { page, ours, theirs, session, picker } = await twoSessions(t);
  rmSync(ours.path);
  await says(page, /transcript is gone/);
  theirs.append(51_000);
  session("third", 1, 30_000);
  await eventually(() => picker.textContent(), /third/);
  await says(page, /transcript is gone/);
  await shows(page, "connection", "No session");
  await picker.selectOption(theirs.path);
  await shows(page, "context", "51k");
  await shows(page, "connection", "Live");
});

test("eight tabs all keep up", async (t) => {
  const { address, append } = await served(t);
  const tabs = [await visit(address)];
  while (tabs.length < 8) {
    tabs.push(await tabs[0].context().newPage());
    await tabs.at(-1).goto(address);
    await shows(tabs.at(-1), "connection", "Live");
  }
  append(120_000);
  for (const tab of tabs) await shows(tab, "context", "120k");
});

test("an idle page is sent no report twice", async (t) => {
  const page = await visit((await served(t)).address);
  await shows(page, "context", "100k");
  for (const route of ["/api/report", "/api/work", "/api/steps"]) {
    await page.waitForResponse((response) => response.url().endsWith(route) && response.status() === 304);
  }
});

test("a suspended server is not called live, and a failed change is told where it was made", async (t) => {
  const { address, box, append } = await served(t);
  const page = await visit(address, { viewport: { width: 700, height: 600 } });
  await shows(page, "connection", "Live");
  const file = page.getByRole("checkbox", { name: "cart.rs" });
  await file.waitFor();
  box.signal("SIGSTOP");
  await shows(page, "connection", "Disconnected");
  await file.click();
  await applyPrice(page, 20);
  for (const card of ["What the context holds now", "Spend by model"]) {
    await page.getByRole("region", { name: card }).getByText("does not answer").waitFor();
  }
  assert.equal(await file.isChecked(), true);
  box.signal("SIGCONT");
  append(120_000);
  await shows(page, "spent", "$1.60");
  await shows(page, "connection", "Live");
});

test("a changed settings file reaches the page, and a broken one is named", async (t) => {
  const { address, box } = await served(t);
  const page = await visit(address);
  const settle = (text) => box.write("home/.config/carrycost/config.toml", text);
  await shows(page, "spent", "$1.00");
  settle(`[models."${MODEL}"]\ninput = 10\noutput = 10\ncache_read = 1\n`);
  await says(page, /\$2\.00 recorded, at your prices/);
  settle("[models");
  await says(page, /earlier settings still apply.*config\.toml/);
  await shows(page, "spent", "$2.00");
  settle("");
  await shows(page, "spent", "$1.00");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a session that has ended says so and gives no advice, and a restart is followed", async (t) => {
  const box = sandbox(t);
  const rows = demo(Date.now() - 60_000).replaceAll(/"cwd":"[^"]*"/g, `"cwd":${JSON.stringify(box.project)}`);
  const path = box.write("home/.claude/projects/shop/long.jsonl", rows);
  const page = await visit(await box.view());
  await headline(page, /at the next break/);
  hook(box, JSON.parse(box.run("status", path, "--json")).sessionId, "SessionEnd", "prompt_input_exit");
  await headline(page, "This session has ended.");
  await shows(page, "connection", "Ended");
  assert.doesNotMatch(await page.locator(".hero").innerText(), /compact|restart|hand off/i);
  begin(box, "again", 1, 30_000);
  await follows(page, "again");
  await shows(page, "connection", "Live");
});

test("an old session is idle, also when it is opened from the overview, and stays once picked", async (t) => {
  const box = sandbox(t);
  const old = begin(box, "old", 21 * 1_440, 300_000);
  const page = await visit(await box.view());
  await shows(page, "connection", "Idle");
  await headline(page, "This session is idle.");
  assert.equal(await page.locator(".advised, .next-steps .primary").count(), 0);
  begin(box, "new", 1, 30_000);
  await follows(page, "new");
  await page.getByLabel("Follow another session").selectOption(old.path);
  await page
    .getByRole("region", { name: "Running sessions" })
    .getByRole("button", { name: /^Follow new/ })
    .click();
  await follows(page, "new");

  await page.goto(page.url().replace(/#.*|$/, "#view=overview&session=old"));
  await headline(page, "This session is idle.");
  await shows(page, "connection", "Connected");
});

test("after a quit with two others running, the page stays and offers them by their titles", async (t) => {
  const { box, page, theirs, session } = await twoSessions(t);
  appendFileSync(theirs.path, titled("Mend <b>tax"));
  session("third", 1, 30_000);
  await eventually(() => page.getByLabel("Follow another session").textContent(), /^2 other live/);
  hook(box, "ours", "SessionEnd", "prompt_input_exit");
  const offers = page.getByRole("region", { name: "Running sessions" }).getByRole("button");
  await eventually(
    async () => (await offers.allTextContents()).join(),
    "Follow third Fix the failing test.,Follow theirs Mend <b>tax",
  );
  await follows(page, "ours");
  await offers.last().click();
  await follows(page, "theirs");
});

test("a /clear that could be either terminal's moves nothing, and one that the hooks saw is followed", async (t) => {
  const { box, page, picker } = await twoSessions(t);
  beginCleared(box, "unsure");
  await eventually(() => picker.textContent(), /unsure/);
  await follows(page, "ours");
  await shows(page, "connection", "Live");
  hook(box, "ours", "SessionEnd", "clear");
  hook(box, "ours-2", "SessionStart", "clear");
  beginCleared(box, "ours-2");
  await follows(page, "ours-2");
});

for (const [following, isNamed] of [
  ["the project", false],
  ["a named session", true],
]) {
  test(`the overview keeps up with calls, subagents and the quota while following ${following}`, async (t) => {
    const box = sandbox(t);
    const [other, named] = [begin(box, "other", 9, 200_000), begin(box, "named", 5, 200_000)];
    const read = (used) => {
      const five_hour = { used_percentage: used, resets_at: Math.round(Date.now() / 1e7) * 1e4 + 12_000 };
      box.shell("carrycost statusline", JSON.stringify({ session_id: "other", rate_limits: { five_hour } }));
    };
    read(53);
    const page = await visit(`${await box.view(...(isNamed ? [named.path] : []))}#view=overview`);
    await shows(page, "headline", /^\$2\.00 /);
    await says(page, /53% used/);
    other.append(400_000);
    await shows(page, "headline", /^\$4\.00 /);
    const helper = new Transcript({ cwd: box.project, id: "other", agent: "a1", start: Date.now() - 60_000 });
    const path = box.write(
      "home/.claude/projects/shop/other/subagents/agent-a1.jsonl",
      helper.call(200_000).take(),
    );
    await shows(page, "headline", /^\$5\.00 /);
    appendFileSync(path, helper.call(200_000).take());
    await shows(page, "headline", /^\$6\.00 /);
    read(97);
    await says(page, /97% used/);
  });
}

test("an idle overview is not worked out again", async (t) => {
  const box = sandbox(t);
  begin(box, "one", 9, 200_000);
  const page = await visit(`${await box.view()}#view=overview`);
  await shows(page, "headline", /^\$1\.00 /);
  const revision = async () =>
    (await page.waitForResponse((response) => response.url().endsWith("/api/revision"))).text();
  await revision();
  const asked = [];
  page.on("request", (request) => request.url().endsWith("/api/overview") && asked.push(request));
  assert.equal(new Set([await revision(), await revision(), await revision()]).size, 1);
  assert.equal(asked.length, 0);
});

test("a trial is named on the overview too, and ends there", async (t) => {
  const { page } = await twoSessions(t);
  await applyPrice(page, 50);
  await says(page, /You are trying other prices/);
  await page.getByRole("button", { name: "Overview", exact: true }).click();
  await shows(page, "headline", /^\$6\.00 /);
  await page.getByRole("button", { name: "End the trial" }).click();
  await shows(page, "headline", /^\$0\.60 /);
});

test("a price multiplier scales every cost, saving and receipt of the overview alike", async (t) => {
  const box = sandbox(t);
  const start = Date.now() - 7_200_000;
  for (const id of ["s1", "s2", "s3", "s4", "s5"]) {
    const session = new Transcript({ id, cwd: box.project, start });
    session.isCached = true;
    for (let context = 20_000; context < 400_000; context += 2_000) session.call(context);
    box.write(`home/.claude/projects/shop/${id}.jsonl`, session.take());
  }
  const act = { version: 1, at: start, agent: "claude", session: "s1", deed: "lightened", bytes: 30_000 };
  box.write("home/.local/share/carrycost/autopilot/acts.jsonl", JSON.stringify(act));
  const money = async (multiplier) => {
    box.write("home/.config/carrycost/config.toml", `usage.priceMultiplier = ${multiplier}`);
    const asked = { method: "POST", headers: { "Content-Type": "application/json" }, body: "{}" };
    const answer = await fetch((await box.view()).replace("/?", "/api/overview?"), asked);
    const { audit, sessions, autopilot } = await answer.json();
    const savings = [audit, audit.findings[0], sessions[0]].map(({ saving }) => saving);
    const figures = [audit.pricedCost, ...savings, sessions[0].autopilotSaving, autopilot.levers[0].net];
    assert.ok(
      figures.every((figure) => figure > 0),
      `${figures}`,
    );
    return figures.map((figure) => (figure / multiplier).toFixed(4));
  };
  assert.deepEqual(await money(0.5), await money(1));
});

test("what was watched without hooks outlasts its transcript", async (t) => {
  const box = sandbox(t);
  const session = begin(box, "only", 5, 200_000);
  const page = await visit(`${await box.view()}#view=live`);
  await shows(page, "spent", "$1.00");
  session.append(400_000);
  await shows(page, "spent", "$3.00");
  // With the agent's folder out of sight, `usage` tells only what is stored.
  const stored = () =>
    JSON.parse(box.shell('CLAUDE_CONFIG_DIR="$HOME/none" carrycost usage --json')).total.cost;
  await eventually(stored, 3);
  rmSync(session.path);
  await says(page, /transcript is gone/);
  assert.equal(JSON.parse(box.run("usage", "--json")).total.cost, 3);
});

test("the project's step reports get a tab as they are written, with their trend", async (t) => {
  const { box, address } = await served(t);
  const report = readFileSync(new URL("../../tests/cases/step-report.md", import.meta.url), "utf8");
  box.write("shop/docs/dogfood/README.md", "# How we dogfood");
  const page = await visit(address);
  await shows(page, "context", "100k");
  const tab = page.getByRole("button", { name: "Step ledgers" });
  assert.equal(await tab.count(), 0);
  box.write("shop/docs/dogfood/first.md", report);
  await tab.click();
  await says(page, /A valid report.*~3,700/s);
  box.write("shop/docs/dogfood/second.md", report.replace(/^(run_id: .*)$/m, "$1-again"));
  await says(page, /Reuse across 2 runs/);
  await page.reload();
  await says(page, /A valid report/);
});

test("the overview keeps its figures while the connection is lost, and then catches up", async (t) => {
  const box = sandbox(t);
  const session = begin(box, "one", 9, 200_000);
  const link = await proxy(t, await box.view());
  const page = await visit(`${link.address}#view=overview`, CUT);
  await shows(page, "headline", /^\$1\.00 /);
  link.cut("/");
  await shows(page, "connection", "Disconnected");
  session.append(400_000);
  await shows(page, "headline", /^\$1\.00 /);
  link.mend();
  await shows(page, "headline", /^\$3\.00 /);
});
