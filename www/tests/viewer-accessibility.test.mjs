// Each screen of the static page, in each theme: contrast, names and the keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, keyboardFaults, standardFaults } from "./support/accessibility.mjs";
import { pick, shows, useBrowser, VIEWER } from "./support/browser.mjs";
import { openDemoSession } from "./support/overview.mjs";
import { sandbox } from "./support/sandbox.mjs";

const visit = useBrowser();

for (const colorScheme of ["light", "dark"]) {
  test(`the ${colorScheme} theme can be read, and used by keyboard`, async (t) => {
    const page = await visit(VIEWER, { colorScheme });
    await pick(page, "Open files", sandbox(t).write("notes.txt", "No transcript"));
    await page.getByRole("alert").waitFor();
    await assertAccessible(page, "the welcome with a notice");

    await openDemoSession(page);
    await shows(page, "backtest", /saved/);
    for (const fold of await page.locator("summary").all()) await fold.click();
    await assertAccessible(page, "a session");
    await page.getByRole("slider", { name: "Replay the session" }).fill("5");
    await assertAccessible(page, "a replay");

    await page.goBack();
    await page.locator(".overview[aria-busy=false] .overview-sessions").waitFor();
    await assertAccessible(page, "the overview");
  });
}

test("the checks find pale text, a hidden focus and a trap", async () => {
  const page = await visit(VIEWER, { colorScheme: "light" });
  const demo = page.getByRole("button", { name: "Try the demo" });
  await demo.evaluate(({ style }) => Object.assign(style, { background: "#fafafa", outline: "none" }));
  assert.match((await standardFaults(page)).join(), /^color-contrast: \.primary/);
  assert.deepEqual(await keyboardFaults(page), ['focus is not shown: button "Try the demo"']);
  await page.getByRole("button", { name: "Open a folder" }).evaluate((button) => {
    button.onkeydown = (event) => event.preventDefault();
  });
  assert.deepEqual(await keyboardFaults(page), ['Tab does not reach: button "Try the demo"']);
});
