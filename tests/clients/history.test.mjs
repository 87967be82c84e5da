// With the hooks installed, a session gets into the history though nobody runs a command.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setUpClaude, setUpCodex, trustCodexHooks } from "./support/clients.mjs";
import { CARRYCOST } from "./support/sandbox.mjs";
import { turn } from "./support/story.mjs";
import { until } from "./support/wait.mjs";

/** The history by agent and card, asked where no transcript can be found, so that asking adds nothing. */
function stored(sandbox) {
  const nowhere = ["CLAUDE_CONFIG_DIR", "CODEX_HOME"].map((name) => `${name}=${sandbox.folder("nowhere")}`);
  return JSON.parse(sandbox.run("env", ...nowhere, CARRYCOST, "usage", "--by", "agent,card", "--json")).rows;
}

function prepare(sandbox, agent) {
  sandbox.carrycost("install", "--yes", "--agent", agent);
  sandbox.run("git", "checkout", "--quiet", "-b", "feat/cart");
}

async function reachesTheHistory(session, agent, transcripts) {
  const { sandbox, model, terminal } = session;
  await turn(session, "Fix the cart");
  await turn(session, "Now the tax");
  await terminal.submit("/exit");
  await terminal.exited();
  const served = model.requests.filter(({ main }) => main);
  await until(
    () => stored(sandbox)[0]?.calls === served.length,
    () => `${served.length} calls in ${JSON.stringify(stored(sandbox))}`,
  );
  await sandbox.stop();
  rmSync(join(sandbox.root, agent, transcripts), { recursive: true });
  const [row] = stored(sandbox);
  const read = served.reduce((sum, { usage }) => sum + usage.read, 0);
  assert.deepEqual([row.agent, row.card, row.calls, row.tokens.cacheRead], [agent, "feat-cart", 2, read]);
}

test("a Claude Code session is stored by the hooks alone", async (t) => {
  const { sandbox, model, open } = await setUpClaude(t);
  prepare(sandbox, "claude");
  const terminal = await open();
  await terminal.shows(/measuring…/);
  await reachesTheHistory({ sandbox, model, terminal }, "claude", "projects");
});

test("a Codex session is stored by the hooks alone", async (t) => {
  const { sandbox, model, open } = await setUpCodex(t);
  prepare(sandbox, "codex");
  const terminal = await open();
  await trustCodexHooks(terminal);
  await reachesTheHistory({ sandbox, model, terminal }, "codex", "sessions");
});
