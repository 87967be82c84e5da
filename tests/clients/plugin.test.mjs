import assert from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { setUpClaude } from "./support/clients.mjs";
import { CARRYCOST, clientPath } from "./support/sandbox.mjs";
import { opening, PACKAGE, step, turn } from "./support/story.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const count = (text, part) => text.split(part).length - 1;

test("the Claude Code plugin, alone and beside install", async (t) => {
  const { sandbox, model, open } = await setUpClaude(t);
  const plugin = (...args) => sandbox.run(clientPath("claude"), "plugin", ...args);
  const bin = sandbox.folder("bin");
  symlinkSync(CARRYCOST, join(bin, "carrycost"));
  sandbox.env.PATH += `:${bin}`;

  await step(t, "it is valid, and installs from its marketplace", () => {
    const marketplace = sandbox.folder("the repository");
    for (const part of [".claude-plugin", "plugin"]) {
      cpSync(join(ROOT, part), join(marketplace, part), { recursive: true });
    }
    for (const folder of [marketplace, join(marketplace, "plugin")]) plugin("validate", "--strict", folder);
    plugin("marketplace", "add", marketplace);
    plugin("install", "carrycost@carrycost");
    assert.match(sandbox.carrycost("doctor"), /Claude Code plugin/);
  });

  /** Hands off through the server whose tools start with `prefix`, and checks that one hook and one server acted. */
  async function handOff(skill, prefix, other) {
    const terminal = await open();
    const session = { model, terminal };
    await terminal.shows(/❯/);
    await turn(session, "Look at the cart");
    await turn(session, skill, [{ tool: `${prefix}prepare_handoff`, input: PACKAGE }]);
    // The skill's folder, which is sent with it, holds this cue too.
    model.on(skill, []);
    const { load_token: token } = JSON.parse(model.lastToolResult());
    assert.ok(JSON.stringify(model.latest).includes("Write for a reader"), "the skill was not sent");
    assert.equal(count(JSON.stringify(model.latest), `${other}load_handoff`), 0);
    assert.equal(count(terminal.screen(), `carrycost: saved ${token}`), 1, terminal.screen());
    await terminal.submit("/clear");
    await terminal.until(() => !terminal.screen().includes("Look at the cart"), "a cleared screen");
    await turn(session, "Go on");
    assert.equal(count(opening(model), PACKAGE.summary), 1);
    await terminal.submit("/exit");
    await terminal.exited();
  }

  const [ofPlugin, ofInstall] = ["mcp__plugin_carrycost_carrycost__", "mcp__carrycost__"];
  await step(t, "its skill, server and hooks carry a handoff", () =>
    handOff("/carrycost-handoff", ofPlugin, ofInstall),
  );

  await step(t, "after install, its skill uses install's server, and nothing runs twice", () => {
    sandbox.carrycost("install", "--yes", "--agent", "claude");
    return handOff("/carrycost:carrycost-handoff", ofInstall, ofPlugin);
  });
});
