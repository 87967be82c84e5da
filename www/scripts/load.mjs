// Opens a folder of transcripts on the static page, and tells how long that took and the page's longest stall.
// Usage: node www/scripts/load.mjs FOLDER

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { launch, pick, VIEWER } from "../tests/support/browser.mjs";

const home = mkdtempSync(join(tmpdir(), "carrycost-load-"));
const browser = await launch(home);
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(0);
  await page.goto(VIEWER);
  await page.getByText("Drop transcripts").waitFor();
  await page.evaluate(() => {
    window.stalls = [];
    const note = (tasks) => window.stalls.push(...tasks.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  const timed = async (name, act, done) => {
    const start = Date.now();
    await act();
    await page.locator(done).waitFor();
    const seconds = ((Date.now() - start) / 1_000).toFixed(1);
    await page.waitForTimeout(500);
    const stalls = await page.evaluate(() => window.stalls.splice(0).map(Math.round));
    console.log(`${name}: ${seconds} s; stalls of over 50 ms: ${stalls.join(", ") || "none"}`);
  };
  const settled = ".overview[aria-busy=false] .overview-sessions";
  await timed("Opening", () => pick(page, "Open a folder", resolve(process.argv[2])), settled);
  console.log(await page.getByTestId("headline").textContent());
  await timed(
    "Narrowing",
    () => page.locator("button.overview-key").first().click(),
    `.overview:has(.overview-chip)[aria-busy=false]`,
  );
  await timed(
    "The dearest session",
    () => page.locator(".overview-name").first().click(),
    "[data-testid=backtest]",
  );
} finally {
  await browser.close();
  rmSync(home, { recursive: true, force: true });
}
