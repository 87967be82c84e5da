import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setUpClaude, setUpCodex, trustCodexHooks } from "./support/clients.mjs";
import { IDLE } from "./support/codex.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { assertNeverSent, opening, PACKAGE, step, turn } from "./support/story.mjs";

const HELD = /carrycost held this prompt\. The cache is cold.* about \$\d/;

/** Has the model make `count` calls of `tool` and then reply, each with a context of about `context`. */
async function work({ model, terminal }, prompt, tool, count, context) {
  const reply = `Done with ${model.requests.length}`;
  const usage = { read: context, write: 100, output: 100 };
  const calls = [...Array(count).fill(tool), { text: reply }].map((call) => ({ ...call, usage }));
  model.on(prompt, calls);
  await terminal.submit(prompt);
  await terminal.shows(reply);
}

/** Moves the newest session three hours into the past, once `calls` of its calls are on disk. */
async function pause(sandbox, terminal, calls) {
  await terminal.until(() => sandbox.status().main.calls === calls, `${calls} calls on disk`);
  const [{ path }] = JSON.parse(sandbox.carrycost("sessions", "--json")).sessions;
  const earlier = (_, time) => `"timestamp":"${new Date(Date.parse(time) - 3 * 3_600_000).toISOString()}"`;
  writeFileSync(path, readFileSync(path, "utf8").replace(/"timestamp":"([^"]+)"/g, earlier));
}

/** Sends a prompt that the guard must hold. */
async function hold({ model, terminal }, prompt) {
  const times = () => terminal.screen().split(HELD).length;
  const before = times();
  model.on(prompt, [{ text: `Sent: ${prompt}` }]);
  await terminal.submit(prompt);
  await terminal.until(() => times() > before, "the guard's words");
  assertNeverSent(model, prompt);
}

test("Claude Code: the plain line through a handoff, a cold cache and the guard", async (t) => {
  const { sandbox, model, open } = await setUpClaude(t);
  sandbox.carrycost("install", "--yes", "--agent", "claude");
  sandbox.write("home/.config/carrycost/config.toml", "guard = 0.50\n");
  // A slow start loses its race with the line, which is not drawn again.
  const settings = JSON.parse(readFileSync(join(sandbox.env.CLAUDE_CONFIG_DIR, "settings.json"), "utf8"));
  const [start] = settings.hooks.SessionStart[0].hooks;
  start.command = `sleep 0.5; ${start.command}`;
  sandbox.write("claude/settings.json", JSON.stringify(settings));
  const session = { model, terminal: await open() };
  const read = { tool: "Read", input: { file_path: join(sandbox.project, SOURCE) } };

  await step(t, "colour and words turn together, and follow a handoff to its receipt", async () => {
    const { terminal } = session;
    await terminal.shows(/⚪ measuring…/);
    await turn(session, "Look at the cart");
    await terminal.shows(/🟢 Keep going · 10k context/);
    await work(session, "Rework the cart", read, 6, 200_000);
    await terminal.shows(/🟡 Hand off at the next break.*\n *Run \/carrycost-handoff/);
    await turn(session, "/carrycost-handoff", [{ tool: "mcp__carrycost__prepare_handoff", input: PACKAGE }]);
    await terminal.shows(/🟡 Saved\. Run \/clear/);
    await terminal.submit("/clear");
    await terminal.shows(/🟢 Handoff loaded/);
    await turn(session, "Go on from there");
    await terminal.shows(/🟢 Keep going.*\n *The handoff took the context from /);
  });

  await step(t, "the remedy for a cold cache is on the line before Enter", async () => {
    await work(session, "Rework the totals", read, 6, 200_000);
    await session.terminal.submit("/exit");
    await session.terminal.exited();
    await pause(sandbox, session.terminal, 8);
    session.terminal = await open("--continue");
    await session.terminal.shows(/🟡 Start afresh.*cache cold.*\n *Run `carrycost handoff draft \w+`/);
  });

  await step(t, "the guard holds one prompt, and the second Enter sends it", async () => {
    const { terminal } = session;
    await hold(session, "Round the discounts");
    await terminal.shows(/─\n❯\sRound the discounts/);
    await terminal.pressUntil("Enter", (screen) => screen.includes("Sent: Round the discounts"));
    assertNeverSent(model, "carrycost held");
  });

  await step(t, "or /clear starts afresh with the held prompt", async () => {
    const { terminal } = session;
    await work(session, "Rework the taxes", read, 0, 200_000);
    await pause(sandbox, terminal, 10);
    await hold(session, "Print the invoice in euros");
    await terminal.pressUntil("C-u", (screen) => !/─\n❯\sPrint/.test(screen));
    await terminal.submit("/clear");
    await terminal.shows(/🟢 Handoff loaded/);
    await turn(session, "Now do it");
    assert.match(opening(model), /Print the invoice in euros/);
  });
});

test("Codex: the guard holds one prompt, and Up and Enter send it", async (t) => {
  const { sandbox, model, open } = await setUpCodex(t);
  sandbox.carrycost("install", "--yes", "--agent", "codex");
  sandbox.write("home/.config/carrycost/config.toml", "guard = 0.50\n");
  const terminal = await open();
  await trustCodexHooks(terminal);
  await turn({ model, terminal }, "Look at the cart");
  await work({ model, terminal }, "Rework the cart", IDLE, 0, 200_000);
  await pause(sandbox, terminal, 2);
  await hold({ model, terminal }, "Round the discounts");
  await terminal.shows(/Press Up and Enter/);
  await terminal.pressUntil("Up", (screen) => !screen.includes("Ask Codex"));
  await terminal.pressUntil("Enter", (screen) => screen.includes("Sent: Round the discounts"));
  assertNeverSent(model, "carrycost held");
});
