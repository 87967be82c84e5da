// Real Chromium. Every page fails its test if it logs an error or asks for anything from elsewhere.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { chromium } from "playwright-core";

export const VIEWER = new URL("../../../pkg/viewer.html", import.meta.url).href;

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export function launch(home) {
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  return chromium.launch({ executablePath, args: FLAGS, env: { HOME: home, PATH: process.env.PATH } });
}

/** One browser for a test file. Returns `visit(url, options)`, which opens a watched page in it. */
export function useBrowser() {
  const home = mkdtempSync(join(tmpdir(), "carrycost-browser-"));
  const faults = [];
  let browser;
  before(async () => {
    browser = await launch(home);
  });
  // This runs before a test's own clean-up, so that a page is gone before its server is.
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    assert.deepEqual(faults.splice(0), []);
  });
  after(async () => {
    await browser?.close();
    rmSync(home, { recursive: true, force: true });
  });

  return async (url, { expectedErrors, ...options } = {}) => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
    const own = url.startsWith("file:") ? url : `${new URL(url).origin}/`;
    context.on("request", (request) => {
      const address = request.url();
      if (!address.startsWith(own) && !/^(blob|data):/.test(address)) faults.push(`request: ${address}`);
    });
    // A request that the content security policy stops shows up here.
    context.on("console", (message) => {
      if (message.type() === "error" && !expectedErrors?.test(message.text())) faults.push(message.text());
    });
    context.on("weberror", (error) => faults.push(String(error.error())));
    const page = await context.newPage();
    await page.goto(url);
    return page;
  };
}

/** Waits until `read` gives `expected`, which may be a pattern, and fails with the last value if not. */
export async function eventually(read, expected) {
  const holds = (value) => (expected instanceof RegExp ? expected.test(value) : value === expected);
  const deadline = Date.now() + 30_000;
  let value = await read();
  while (!holds(value) && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    value = await read();
  }
  assert.ok(holds(value), `expected ${expected}, found ${value}`);
}

export function shows(page, testId, expected) {
  return eventually(() => page.getByTestId(testId).textContent(), expected);
}

export function says(page, pattern) {
  return eventually(() => page.locator("main").innerText(), pattern);
}

/** Gives paths to the picker behind a button. */
export async function pick(page, button, paths) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: button }).click(),
  ]);
  await chooser.setFiles(paths);
}

/** Drags files and folders in from the desktop. Returns the way to let go. */
export async function drag(page, paths) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  const send = (type) => devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  await send("dragEnter");
  await send("dragOver");
  return () => send("drop");
}

/** Sets every price of the session's model to the same dollars per million tokens. */
export async function applyPrice(page, dollars) {
  const input = page.getByLabel("Input", { exact: true });
  if (!(await input.isVisible())) await page.getByText("Try other prices").click();
  for (const field of await page.locator("form input[type=number]").all()) await field.fill(`${dollars}`);
  await page.getByRole("button", { name: "Apply prices" }).click();
}

/** The options of a page whose clipboard a test reads. */
export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

/** Presses a button, and returns what it copied. */
export async function copied(page, button) {
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name: button }).click();
  await eventually(read, /./);
  return read();
}
