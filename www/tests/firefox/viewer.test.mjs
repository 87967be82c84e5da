// The static page's main path in an ordinary Firefox, driven through WebDriver BiDi.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { eventually, VIEWER } from "../support/browser.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { rollout, shop, titled } from "../support/transcript.mjs";

test("files open on the overview, which narrows, leads to a session and comes back", async (t) => {
  const box = sandbox(t);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    env: { HOME: box.home, PATH: process.env.PATH },
    defaultViewport: { width: 1280, height: 900 },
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
