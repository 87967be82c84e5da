// Opens transcripts as the static page does, and prints the milliseconds that it took.
// Usage: page.mjs node FOLDER | page.mjs folder FOLDER | page.mjs file FILE TIMES

import { closeSync, mkdtempSync, openSync, readdirSync, readSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch, pick, VIEWER } from "../../www/tests/support/browser.mjs";
import { Catalogue, Usage } from "../../www/tests/support/package.mjs";

/** A person takes at least this long to find a file. */
const CHOOSING_MS = 3_000;

function diskHost() {
  const buffer = new Uint8Array(1 << 20);
  return {
    isWindows: () => false,
    variable: () => null,
    home: () => null,
    realPath: () => null,
    list: (folder) => readdirSync(folder),
    stamp(path) {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats && { kind: stats.isFile() ? "file" : "folder", size: stats.size, modifiedMs: stats.mtimeMs };
    },
    read(path, offset, length) {
      const file = openSync(path);
      const count = readSync(file, buffer, 0, Math.min(length, buffer.length), offset);
      closeSync(file);
      return buffer.subarray(0, count);
    },
  };
}

/** The page's work without a browser: the same wasm, from the folder to the overview's figures. */
function inNode(folder) {
  const [start, usage] = [performance.now(), new Usage()];
  usage.addAll(new Catalogue(diskHost(), [folder]));
  if (usage.overview({}, Date.now()).sessions.length === 0) throw new Error("the wasm found no session");
  return performance.now() - start;
}

/** The page keeps the time, from the picker's answer until `drawn` is there, so the driver's own work is left out. */
async function timedOpening(page, button, path, drawn) {
  await page.evaluate((drawn) => {
    window.took = new Promise((resolve) => {
      let start;
      addEventListener("change", () => (start = performance.now()), { capture: true, once: true });
      const look = () => document.querySelector(drawn) && resolve(performance.now() - start);
      new MutationObserver(look).observe(document.body, { childList: true, subtree: true, attributes: true });
    });
  }, drawn);
  await page.waitForTimeout(CHOOSING_MS);
  await pick(page, button, path);
  const took = await page.evaluate(() => window.took);
  await page.getByRole("button", { name: "Close all" }).click();
  return took;
}

/** The time of the last of several openings in one page. */
async function inPage(times, ...opening) {
  const home = mkdtempSync(join(tmpdir(), "carrycost-benchmark-"));
  const browser = await launch(home);
  try {
    const page = await browser.newPage();
    await page.goto(VIEWER);
    for (let earlier = 1; earlier < times; earlier++) await timedOpening(page, ...opening);
    return await timedOpening(page, ...opening);
  } finally {
    await browser.close();
    rmSync(home, { recursive: true, force: true });
  }
}

const [way, path, times] = process.argv.slice(2);
const WAYS = {
  node: () => inNode(path),
  folder: () => inPage(1, "Open a folder", path, "[data-testid=headline]"),
  file: () => inPage(Number(times), "Open files", path, "[data-testid=backtest]"),
};
console.log(await WAYS[way]());
