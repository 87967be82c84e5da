// The page as `carrycost view` serves it.

import assert from "node:assert/strict";
import { appendFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { applyPrice, CLIPBOARD, copied, eventually, says, shows, useBrowser } from "./support/browser.mjs";
import { proxy } from "./support/proxy.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { MODEL, shop, Transcript, titled } from "./support/transcript.mjs";

const visit = useBrowser();

/** Chromium itself logs each request that a test cuts. */
const CUT = { expectedErrors: /net::ERR_/ };

async function served(t) {
  const box = sandbox(t);
  const transcript = shop({ cwd: box.project });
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
  await page.getByText("Try other prices").click();
  await page.getByRole("button", { name: "Reset" }).click();
  await shows(page, "spent", "$1.00");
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

/** Two live sessions of the sandbox's project, of which `ours` is the later. */
async function twoSessions(t) {
  const box = sandbox(t);
  const session = (id, minutesAgo, context) => {
    const transcript = new Transcript({ cwd: box.project, id, start: Date.now() - minutesAgo * 60_000 });
    const rows = transcript.prompt(`The task of ${id}.`).call(context).take();
    const path = box.write(`home/.claude/projects/shop/${id}.jsonl`, rows);
    return { path, append: (grown) => appendFileSync(path, transcript.call(grown).take()) };
  };
  const [theirs, ours] = [session("theirs", 9, 50_000), session("ours", 5, 70_000)];
  const page = await visit(`${await box.view()}#view=live`, CLIPBOARD);
  await shows(page, "session", "ours");
  return { page, ours, theirs, session, picker: page.getByLabel("Follow another session") };
}

test("of two sessions written in turn the page stays with one, until the other is picked", async (t) => {
  const { page, ours, theirs, session, picker } = await twoSessions(t);
  ours.append(71_000);
  await shows(page, "context", "71k");
  theirs.append(51_000);
  session("third", 1, 30_000);
  await eventually(() => picker.textContent(), /^2 other live sessions here/);
  await shows(page, "session", "ours");
  assert.match(await copied(page, "Copy a handoff"), /The task of ours/);

  await picker.selectOption(theirs.path);
  await shows(page, "session", "theirs");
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
  for (const route of ["/api/report", "/api/work"]) {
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
