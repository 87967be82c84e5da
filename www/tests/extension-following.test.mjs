// Which session the extension shows as agents start, clear and quit, and what its status bar then says.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { eventually } from "./support/browser.mjs";
import { lineOf, workspace } from "./support/extension.mjs";
import { shop, titled } from "./support/transcript.mjs";

const minutesAgo = (count) => Date.now() - count * 60_000;

/** A workspace whose sessions begin and end as Claude Code's hooks tell it. */
function terminals(t) {
  const { box, claude, open } = workspace(t);
  const files = {};
  const payload = (id, hook_event_name, more) =>
    JSON.stringify({
      session_id: id,
      transcript_path: files[id],
      cwd: box.project,
      hook_event_name,
      ...more,
    });
  const write = (id, start) => {
    files[id] = claude(id, shop({ cwd: box.project, id, start }).call(400_000).take() + titled("Tax"));
  };
  const hook = (...event) => box.shell("carrycost hook", payload(...event));
  const { reader, look } = open();
  const shown = () => {
    const snapshot = look(...Object.values(files));
    const live = JSON.parse(snapshot.view.live).map(({ status }) => status.sessionId);
    return { ...lineOf(snapshot, Date.now()), live: live.sort(), alerting: snapshot.alerting.length };
  };
  return { box, files, reader, payload, write, hook, shown };
}

test("a session that is quit says so and is no money at risk, and the restart is followed", async (t) => {
  const { write, hook, shown } = terminals(t);
  write("s1", minutesAgo(5));
  assert.deepEqual(shown().live, ["s1"]);
  hook("s1", "SessionEnd", { reason: "prompt_input_exit" });
  const { lamp, text, live, alerting } = shown();
  assert.deepEqual([lamp, text, live, alerting], ["white", "Ended · $3.00 · s1 Tax", [], 0]);
  write("s2", Date.now());
  hook("s2", "SessionStart", { source: "startup" });
  await eventually(() => shown().text, / · 400k · s2 Tax$/);
});

test("a clear in the other session leaves it where it is, and a clear in its own takes it along", (t) => {
  const { write, hook, shown } = terminals(t);
  write("mine", minutesAgo(4));
  write("other", minutesAgo(5));
  assert.match(shown().text, /\+1 live · mine Tax$/);
  const clear = (id, next) => {
    hook(id, "SessionEnd", { reason: "clear" });
    write(next, Date.now());
    hook(next, "SessionStart", { source: "clear" });
    return shown();
  };
  const stayed = clear("other", "other2");
  assert.match(stayed.text, /\+1 live · mine Tax$/);
  assert.deepEqual(stayed.live, ["mine", "other2"]);
  const moved = clear("mine", "mine2");
  assert.match(moved.text, /\+1 live · mine2 Tax$/);
  assert.deepEqual(moved.live, ["mine2", "other2"]);
});

test("a session whose agent is killed has ended", { skip: process.platform !== "linux" }, async (t) => {
  const { box, payload, write, shown } = terminals(t);
  write("s1", minutesAgo(5));
  const script = `require("child_process").execFileSync(process.env.HOOK, ["hook"], { input: process.env.PAYLOAD });
    console.log("started");
    process.stdin.resume();`;
  const env = {
    HOME: box.home,
    HOOK: box.shell("command -v carrycost").trim(),
    PAYLOAD: payload("s1", "UserPromptSubmit", { prompt: "Go on." }),
  };
  const agent = spawn(process.execPath, [box.write("claude.cjs", script)], { env, cwd: box.project });
  t.after(() => agent.kill());
  await once(agent.stdout, "data");
  assert.deepEqual(shown().live, ["s1"]);
  agent.kill("SIGKILL");
  await once(agent, "exit");
  assert.match(shown().text, /^Ended/);
});

test("an old session that is pinned is idle and white, and its marks come before a long name", (t) => {
  const { box, reader } = terminals(t);
  const rows = shop({ cwd: "/srv/far", id: "old", start: minutesAgo(30_000) })
    .call(400_000)
    .take();
  const pinned = box.write(
    "home/.claude/projects/far/old.jsonl",
    rows + titled("A title that is far too long for the bar"),
  );
  const muted = "Notifications are off.";
  const { lamp, text, details } = lineOf(
    reader.refresh([pinned], { pinned, cursor: null, muted }),
    Date.now(),
  );
  assert.deepEqual(
    [lamp, text],
    ["white", "Pinned from far · Idle · $3.00 · muted · old A title that is far…"],
  );
  assert.match(details.join("\n"), /^This session is idle.*too long for the bar.*Notifications are off/s);
});
