// Work cards, in the static page and in the live dashboard.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pick, says, useBrowser, VIEWER } from "./support/browser.mjs";
import { events } from "./support/events.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { shop } from "./support/transcript.mjs";

const visit = useBrowser();
const START = 1_790_000_000;

test("a home's folder shows each card once, what is left out, and the pace", async (t) => {
  const box = sandbox(t);
  for (const index of [0, 1, 2, 3, 4]) {
    const text = events(`c${index}`, { start: START + index * 3_600, turns: [20], rating: 2, merged: true });
    box.write(`ledger/state/work-ledger/c${index}.events`, text);
    box.write(`ledger/data/work-ledger/@primary/c${index}.events`, text.replaceAll("\n", "\r\n"));
  }
  box.write("ledger/data/work-ledger/east/plain.events", events("plain", { start: START, turns: [5, 7] }));
  const page = await visit(VIEWER);
  await pick(page, "Open a folder", join(box.root, "ledger"));
  await says(page, /Pace by digest.*c0 to c4.*6\.00/s);
  assert.equal(await page.locator(".work-cards tbody tr").count(), 6);
  await says(page, /c4\s+@primary\s+merged\s+2\s+20 min\s+20 min\s+1\.0×/);
  await page.getByRole("button", { name: "plain" }).click();
  await says(page, /Turns of plain.*unrated \w+/s);
  assert.equal(await page.getByRole("img", { name: "2 turns" }).count(), 1);
});

test("the live dashboard follows a card as it runs away", async (t) => {
  const box = sandbox(t);
  const start = Math.floor(Date.now() / 1_000) - 4 * 3_600;
  const [early, late] = [[10], [10, 60]].map((turns) =>
    events("tax", { start, turns, rating: 2, project: "shop" }),
  );
  const state = "home/.local/share/carrycost/state";
  const file = box.write(`${state}/work-ledger/tax.events`, early);
  box.write(`${state}/tax.busy-gen`, "g1\n");
  box.write(`${state}/tax.busy-state`, "v1 gen=g1 seq=2 state=idle\n");
  const page = await visit(await box.view(box.write("shop.jsonl", shop().take())));
  await page.getByRole("button", { name: "Work cards" }).click();
  await says(page, /No card in flight is running away/);
  await page.getByRole("button", { name: "Session", exact: true }).click();
  appendFileSync(file, late.slice(early.length));
  box.write(`${state}/tax.busy-state`, "v1 gen=g1 seq=4 state=idle\n");
  await says(page, /Running away\s+tax in shop is taking far longer/);
  await page.getByRole("button", { name: "Show the cards" }).click();
  await says(page, /tax in shop is taking far longer.*tax\s+shop.*70 min\s+20 min\s+3\.5×/s);
  appendFileSync(file, `v1 ts=${start + 9_000} id=tax row=merged pr=-\n`);
  await says(page, /0 cards in flight\s+No measured card with a budget or a rating is in flight/);
});

test("a card with a budget is said to pass that, and not a rating", async (t) => {
  const box = sandbox(t);
  const start = Math.floor(Date.now() / 1_000) - 4 * 3_600;
  const state = "home/.local/share/carrycost/state";
  box.write(`${state}/work-ledger/tax.events`, events("tax", { start, turns: [70], budget: 20 }));
  box.write(`${state}/tax.busy-gen`, "g1\n");
  box.write(`${state}/tax.busy-state`, "v1 gen=g1 seq=2 state=idle\n");
  const page = await visit(await box.view(box.write("shop.jsonl", shop().take())));
  await says(page, /Running away\s+tax is taking far longer than its budget allows\./);
});

test("a branch's own file opens, and says where its turns are", async (t) => {
  const file = sandbox(t).write(
    "feat-cart.events",
    `v1 ts=${START} id=feat-cart row=branch name=feat/cart\n`,
  );
  const page = await visit(VIEWER);
  await pick(page, "Open files", [file]);
  await says(page, /Turns of feat-cart\s+These rows only name the card/);
});
