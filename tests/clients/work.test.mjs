import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { setUpClaude, setUpCodex, trustCodexHooks } from "./support/clients.mjs";
import { step, turn } from "./support/story.mjs";

const ADDRESS = "https://example.invalid/shop/pull/7";
const AWAY_SECONDS = 3;

/** Installs the hooks, and puts the project on a branch, with a `gh` that only prints. */
function prepare(sandbox, agent) {
  sandbox.carrycost("install", "--yes", "--agent", agent);
  sandbox.run("git", "checkout", "--quiet", "-b", "feat/cart");
  sandbox.write("bin/gh", `#!/bin/sh\n[ "$2" != create ] || echo ${ADDRESS}\n`);
  chmodSync(join(sandbox.root, "bin/gh"), 0o755);
  sandbox.env.PATH = `${sandbox.folder("bin")}:${sandbox.env.PATH}`;
  // A login shell sets PATH anew.
  sandbox.write("home/.profile", `export PATH=${sandbox.env.PATH}\n`);
}

/** Every row in the ledger, as an object. */
function rows(sandbox) {
  const folder = join(sandbox.env.HOME, ".local/share/carrycost/state/work-ledger");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  assert.ok(!names.includes(".errors"), "capture counted a failure");
  const lines = names.flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n").filter(Boolean));
  return lines.map((line) => Object.fromEntries(line.split(" ").map((word) => word.split("="))));
}

const workerRows = (sandbox) => rows(sandbox).filter(({ gen }) => gen);
const brief = ({ row, seq, state, event }) => `${row} ${seq} ${state} ${event}`;

function onlyCard(sandbox) {
  const { cards } = JSON.parse(sandbox.carrycost("work", "cards", "--json"));
  assert.equal(cards.length, 1);
  return cards[0];
}

/** Waits for the rows of the session's workers, from the one at `start` on. */
async function recorded({ sandbox, terminal }, start, expected) {
  await terminal.until(() => workerRows(sandbox).length >= start + expected.length, `the rows ${expected}`);
  assert.deepEqual(workerRows(sandbox).slice(start).map(brief), expected);
}

async function hang({ model, terminal }, prompt) {
  model.on(prompt, [{ text: "Thinking it over\n", hang: true }]);
  await terminal.submit(prompt);
  await terminal.until(() => JSON.stringify(model.latest).includes(prompt), "the request");
  await terminal.shows(/esc to interrupt/i);
}

/** Two turns, the second one interrupted, and a third that opens and merges a pull request. */
async function work(t, session, harness, shell) {
  const { sandbox, terminal } = session;
  await step(t, "a turn is recorded on the branch's card, with its rating", async () => {
    await turn(session, "Fix the cart (rating: 3 by=R)");
    await recorded(session, 0, ["arm 1 busy user-prompt-submit", "turn 2 idle stop"]);
    const spawn = rows(sandbox).find(({ row }) => row === "spawn");
    assert.deepEqual([spawn.harness, spawn.parent, spawn.rater], [harness, "feat-cart", "R"]);
    assert.notEqual(spawn.model, "-");
    assert.equal(onlyCard(sandbox).rating, 3);
  });

  await step(t, "an interrupted turn ends at the interrupt, not at the next prompt", async () => {
    await hang(session, "Think about discounts");
    await pause(1000);
    assert.equal(onlyCard(sandbox).stage, "working");
    const pressed = Math.floor(Date.now() / 1000);
    terminal.press("Escape");
    await terminal.shows(/interrupted/i);
    const shown = Date.now() / 1000;
    await pause(AWAY_SECONDS * 1000);
    await turn(session, "Open a pull request", [shell("gh pr create --fill"), shell("gh pr merge --squash")]);
    await recorded(session, 2, [
      "turn 3 busy user-prompt-submit",
      "turn 4 idle interrupt",
      "turn 5 busy user-prompt-submit",
      "turn 6 idle stop",
    ]);
    const end = Number(workerRows(sandbox)[3].ts);
    assert.ok(pressed <= end && end <= shown, `${end} is not between ${pressed} and ${shown}`);
  });

  await step(t, "the agent's gh calls complete the card", () => {
    const stamps = rows(sandbox).filter(({ pr }) => pr);
    assert.deepEqual(
      stamps.map(({ id, row, pr }) => `${id} ${row} ${pr}`),
      [`feat-cart pr-ready ${ADDRESS}`, `feat-cart merged ${ADDRESS}`],
    );
    const { stage, exclusions, inFlight } = onlyCard(sandbox);
    assert.deepEqual({ stage, exclusions, inFlight }, { stage: "merged", exclusions: [], inFlight: true });
  });
}

test("Claude Code's work is recorded", async (t) => {
  const { sandbox, model, open } = await setUpClaude(t);
  prepare(sandbox, "claude");
  const session = { sandbox, model, terminal: await open() };
  await session.terminal.shows(/measuring…/);
  await work(t, session, "claude", (command) => ({ tool: "Bash", input: { command } }));

  await step(t, "a resume is a new incarnation of the same task", async () => {
    await session.terminal.submit("/exit");
    await session.terminal.exited();
    await recorded(session, 6, ["retire 7 retired session-end"]);
    session.terminal = await open("--continue");
    await session.terminal.shows(/Reply \d+ is over/);
    await turn(session, "One more thing (rating: 9)");
    await recorded(session, 7, ["arm 1 busy user-prompt-submit", "turn 2 idle stop"]);
    const [first, last] = [workerRows(sandbox)[0], workerRows(sandbox).at(-1)];
    assert.equal(last.id, first.id);
    assert.notEqual(last.gen, first.gen);
    const { rating, exclusions, tasks } = onlyCard(sandbox);
    assert.deepEqual([rating, exclusions, tasks[0].turns.length], [3, [], 4]);
  });

  await step(t, "a client that is killed in a turn leaves its card incomplete, and not running", async () => {
    await hang(session, "Think about taxes");
    await sandbox.stop();
    const { inFlight, exclusions } = onlyCard(sandbox);
    assert.deepEqual([inFlight, exclusions.map(({ kind }) => kind)], [false, ["incomplete"]]);
  });
});

test("Codex's work is recorded", async (t) => {
  const { sandbox, model, open } = await setUpCodex(t);
  prepare(sandbox, "codex");
  sandbox.env.CARRYCOST_TITLE = "(rating: 3 by=R)";
  const terminal = await open();
  await trustCodexHooks(terminal);
  await work(t, { sandbox, model, terminal }, "codex", (cmd) => ({ tool: "exec_command", input: { cmd } }));

  await step(t, "the daemon's environment does not rate its later sessions", async () => {
    await terminal.submit("/clear");
    await terminal.until(() => !terminal.screen().includes("Open a pull request"), "a clear screen");
    await terminal.shows(/Ask Codex/);
    await turn({ model, terminal }, "Something else");
    const spawn = rows(sandbox).find(({ parent }) => parent === "feat-cart.2");
    assert.equal(spawn.rating, "none");
  });
});
