// The static page's main path in an ordinary Firefox, driven through WebDriver BiDi.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { eventually, VIEWER } from "../support/browser.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { rollout, shop, Transcript, titled } from "../support/transcript.mjs";
import { dragFolder, startDesktop } from "./desktop.mjs";

async function openViewer(box, options = {}) {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    env: { HOME: box.home, PATH: process.env.PATH },
    defaultViewport: { width: 1280, height: 900 },
    ...options,
  });
  box.onEnd(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  const shows = (id, expected) =>
    eventually(
      () => page.evaluate((id) => document.querySelector(`[data-testid=${id}]`)?.textContent, id),
      expected,
    );
  await page.goto(VIEWER);
  return { page, shows, faults };
}

test("a dropped folder gives each session its subagents, however many files it holds", async (t) => {
  const box = sandbox(t);
  const env = await startDesktop(box);
  const window = { headless: false, env, defaultViewport: null, args: ["--width=1280", "--height=900"] };
  const { page, shows, faults } = await openViewer(box, window);
  // Large enough that its two ends are fetched apart.
  box.write(
    "logs/shop/one.jsonl",
    shop({ id: "one" }).read(100_000, "src/big.rs", 9_000).take() + titled("one"),
  );
  box.write(
    "logs/shop/one/subagents/agent-a.jsonl",
    new Transcript({ id: "one", agent: "a" }).call(100_000).take(),
  );
  for (let n = 0; n < 120; n++)
    box.write(`logs/depot/${n}.jsonl`, new Transcript({ id: `d${n}` }).call(20_000).take());
  await page.waitForSelector(".page-drop");
  const { hover, drop } = await dragFolder(box, env, join(box.root, "logs"));
  await eventually(async () => hover() && (await page.$(".page-drop-overlay")) !== null, true);
  drop();
  await shows("headline", "$14.00 for 125 calls in 121 sessions");
  await page.click('.overview-name[title="one"]');
  await shows("spent", "$2.00");
  assert.deepEqual(faults, []);
});

test("files open on the overview, which narrows, leads to a session and comes back", async (t) => {
  const box = sandbox(t);
  const { page, shows, faults } = await openViewer(box);
  const picker = await page.waitForSelector("input[type=file]");
  await picker.uploadFile(
    box.write("s1.jsonl", shop().take() + titled("Mend the tax")),
    box.write("cx.jsonl", rollout({ cwd: "/srv/depot", id: "cx", context: 100_000 })),
  );
  await shows("headline", "$1.50 for 4 calls in 2 sessions");
  const heights = await page.$$eval(".overview-bar i", (bars) => bars.map((bar) => bar.offsetHeight));
  assert.ok(heights.length === 2 && heights.every((height) => height > 20), `the bars are ${heights} high`);
  await page.click('.overview-key[title="/srv/shop"]');
  await shows("headline", "$1.00 for 3 calls in 1 session");

  await page.click('.overview-name[title="Mend the tax"]');
  await shows("context", "100k");
  await shows("backtest", /^Of \$1\.00/);
  await page.evaluate(() => history.back());
  await shows("headline", "$1.00 for 3 calls in 1 session");
  assert.deepEqual(faults, []);
});
