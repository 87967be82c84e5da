// The file that `carrycost report` writes.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually, shows, useBrowser } from "./support/browser.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { shop, Transcript, titled } from "./support/transcript.mjs";

const visit = useBrowser();

function reportOn(t, transcript) {
  const box = sandbox(t);
  const out = join(box.root, "report.html");
  box.run("report", box.write("shop.jsonl", transcript.take()), "-o", out);
  return visit(pathToFileURL(out).href, { offline: true });
}

test("a report opens offline, and an untick still moves its figures", async (t) => {
  const page = await reportOn(t, shop());
  await shows(page, "context", "100k");
  await shows(page, "spent", "$1.00");
  assert.equal(await page.getByText(/Open files|Apply prices/).count(), 0);
  const baseline = async () => Number.parseFloat(await page.getByTestId("baseline").textContent());
  const before = await baseline();
  await page.getByRole("checkbox", { name: "cart.rs" }).uncheck();
  await eventually(async () => (await baseline()) < before, true);
});

test("markup in a report's data is shown as text", async (t) => {
  const [model, name] = ["</script><img src=x>", "<!--<script>.rs"];
  const page = await reportOn(t, new Transcript({ model }).read(40_000, name).call(60_000));
  await shows(page, "context", "60k");
  const text = await page.locator("main").innerText();
  assert.ok(text.includes(model) && text.includes(name));
  assert.equal(await page.locator("img").count(), 0);
});

test("a report names its session without the title, which may quote a prompt", async (t) => {
  const page = await reportOn(t, { take: () => shop().take() + titled("Mend the secret") });
  await shows(page, "session", "s1");
  assert.doesNotMatch(await page.content(), /Mend the secret/);
});
