// The page as `carrycost view` serves it.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { applyPrice, eventually, shows, useBrowser } from "./support/browser.mjs";
import { proxy } from "./support/proxy.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { shop, titled } from "./support/transcript.mjs";

const visit = useBrowser();

/** Chromium itself logs each request that a test cuts. */
const CUT = { expectedErrors: /net::ERR_/ };

async function served(t) {
  const box = sandbox(t);
  const transcript = shop({ cwd: box.project });
  const path = box.write("shop.jsonl", transcript.take());
  return {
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
