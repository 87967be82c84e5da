// Two real Claude Code terminals in one project, and the page of `carrycost view` beside them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { eventually, launch, shows } from "../../www/tests/support/browser.mjs";
import { setUpClaude } from "./support/clients.mjs";
import { CARRYCOST } from "./support/sandbox.mjs";
import { step, turn } from "./support/story.mjs";
import { Terminal } from "./support/terminal.mjs";
import { until } from "./support/wait.mjs";

async function twoTerminals(t, hasHooks) {
  let browser;
  // Before the sandbox goes, which holds the browser's home.
  t.after(() => browser?.close());
  const client = await setUpClaude(t);
  const { sandbox, model } = client;
  browser = await launch(sandbox.folder("browser"));
  if (hasHooks) sandbox.carrycost("install", "--yes", "--agent", "claude");
  const [address] = await new Terminal(sandbox, [CARRYCOST, "view", "--no-open"]).shows(/http:\S+/);
  const page = await browser.newPage();
  await page.goto(`${address}#view=live`);
  const start = async () => {
    const terminal = client.openAnother();
    await terminal.shows(/❯/);
    return { model, terminal };
  };
  const clear = async ({ terminal }, lastPrompt) => {
    await terminal.submit("/clear");
    await terminal.until(() => !terminal.screen().includes(lastPrompt), "an empty screen");
  };
  const quit = async ({ terminal }) => {
    await terminal.submit("/exit");
    await terminal.exited();
  };
  /** The short id of the session that was given this task, and the title that the mock gives each. */
  const nameOf = (task) => {
    const projects = join(sandbox.env.CLAUDE_CONFIG_DIR, "projects");
    const holdsIt = (file) =>
      file.endsWith(".jsonl") && readFileSync(join(projects, file), "utf8").includes(task);
    return until(
      () => readdirSync(projects, { recursive: true }).find(holdsIt),
      () => `"${task}" on disk`,
    ).then((file) => `${basename(file).slice(0, 8)} (Shop|${task})`);
  };
  const follows = async (task, state = "Live") => {
    await shows(page, "session", new RegExp(await nameOf(task)));
    await shows(page, "connection", state);
  };
  const options = page.getByLabel("Follow another session").locator("option");
  const offers = async (task, state) =>
    eventually(
      async () => (await options.allTextContents()).join("\n"),
      new RegExp(`^${await nameOf(task)} .* ${state}$`, "m"),
    );

  await shows(page, "connection", "No session");
  const [left, right] = await Promise.all([start(), start()]);
  await step(t, "the page takes the first session, and offers the second by its title", async () => {
    await turn(left, "Work on the cart");
    await follows("Work on the cart");
    await turn(right, "Work on the checkout");
    await offers("Work on the checkout", "Live");
    await follows("Work on the cart");
  });

  await step(t, "it stays through the other terminal's /clear", async () => {
    await turn(left, "Go on with the cart");
    await clear(right, "Work on the checkout");
    await offers("Work on the checkout", "Ended");
    await follows("Work on the cart");
    await turn(right, "Start on the invoices");
    await offers("Start on the invoices", "Live");
    await follows("Work on the cart");
  });

  await step(t, "it follows its own /clear, though the other is cleared before any call", async () => {
    await clear(left, "Work on the cart");
    await offers("Work on the cart", "Ended");
    await clear(right, "Start on the invoices");
    await turn(right, "Start on the refunds");
    await offers("Start on the refunds", "Live");
    await turn(left, "Start on the discounts");
    await follows("Start on the discounts");
  });

  await step(t, "after a quit it takes the only running session, and says when that ends too", async () => {
    await quit(left);
    await follows("Start on the refunds");
    await quit(right);
    await follows("Start on the refunds", "Ended");
    assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), "This session has ended.");
  });

  const again = await start();
  await step(t, "it follows the agent that is started again", async () => {
    await turn(again, "Start on the shipping");
    await follows("Start on the shipping");
  });

  if (hasHooks) {
    await step(t, "a killed agent's session has ended, though no hook said so", async () => {
      again.terminal.kill();
      await follows("Start on the shipping", "Ended");
    });
  }
}

test("Two Claude Code terminals drive the live page, with our hooks", (t) => twoTerminals(t, true));

test("Two Claude Code terminals drive the live page, with nothing installed", (t) => twoTerminals(t, false));
