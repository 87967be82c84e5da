// The extension's overview: the binary's with its history, or else the transcripts', and when it is renewed.

import assert from "node:assert/strict";
import { appendFileSync, chmodSync, existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { askBinary, History, installLinked, Renewal, workspace } from "./support/extension.mjs";
import { rollout, shop, Transcript } from "./support/transcript.mjs";

const minutesAgo = (count) => Date.now() - count * 60_000;
const spentIn = (summary) => JSON.parse(summary).overview.audit.pricedCost.toFixed(2);

/** Two sessions of $1.00 each. */
function twoSessions(t) {
  const { box, host, claude, open } = workspace(t);
  const files = ["s1", "s2"].map((id) =>
    claude(id, shop({ cwd: box.project, id, start: minutesAgo(9) }).take()),
  );
  const ask = ({ PATH = "", folders = [box.project], query = {} } = {}) =>
    askBinary({ host, environment: { HOME: box.home, TZ: "UTC", PATH }, folders }, query);
  const script = (name, body) => {
    const path = box.write(name, `#!/bin/sh\n${body}\n`);
    chmodSync(path, 0o755);
    return path;
  };
  return { box, host, files, open, ask, script };
}

test("a deleted transcript still counts while the installed binary is there, and is missed aloud after", async (t) => {
  const { box, host, files, open, ask } = twoSessions(t);
  assert.match((await ask()).obstacle, /^was not found\. Install it/);
  const link = installLinked(box);
  assert.equal(spentIn((await ask()).summary), "2.00");
  rmSync(files[0]);
  assert.equal(spentIn((await ask()).summary), "2.00");
  const { reader } = open();
  assert.deepEqual([reader.session("s1"), JSON.parse(reader.session("s2")).path], ["null", files[1]]);

  rmSync(link);
  const { obstacle } = await ask();
  assert.equal(obstacle, `at ${link} has moved or is gone. Run \`carrycost install\` again.`);
  const fallback = new History(host).summary([], {}, obstacle);
  assert.deepEqual([spentIn(fallback), JSON.parse(fallback).obstacle], ["1.00", obstacle]);
  const PATH = dirname(box.shell("command -v carrycost"));
  assert.equal(spentIn((await ask({ PATH })).summary), "2.00");
});

for (const [agent, folder] of Object.entries({
  codex: ".codex",
  gemini: ".gemini",
  copilot: ".copilot",
  opencode: ".config/opencode",
  pi: ".pi/agent",
})) {
  test(`the binary is found by an install in ${agent} alone`, async (t) => {
    const { box, ask } = twoSessions(t);
    mkdirSync(join(box.home, folder), { recursive: true });
    installLinked(box, "--agent", agent);
    assert.equal(spentIn((await ask()).summary), "2.00");
  });
}

test("the overview is the one that the browser gets, with the statusline's quota, a budget and the autopilot", async (t) => {
  const { box, files, ask } = twoSessions(t);
  installLinked(box);
  box.write("home/.config/carrycost/config.toml", "[budget]\nmonthly = 123\n");
  box.run("autopilot", "on", "--yes");
  const resets_at = Math.round(Date.now() / 1_000) + 7_200;
  const told = async (used_percentage) => {
    const rate_limits = { five_hour: { used_percentage, resets_at } };
    box.shell(
      "carrycost statusline",
      JSON.stringify({ session_id: "s1", transcript_path: files[0], rate_limits }),
    );
    return JSON.parse((await ask()).summary).overview;
  };
  assert.equal((await told(53)).quota[0].usedPercent, 53);
  const overview = await told(97);
  assert.equal(overview.quota[0].usedPercent, 97);
  const address = new URL(await box.view());
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(new URL(`/api/overview${address.search}`, address), {
    method: "POST",
    headers,
    body: "{}",
  });
  const served = await response.json();
  assert.deepEqual(Object.keys(overview).sort(), Object.keys(served).sort());
  for (const part of ["sessions", "stacks", "autopilot"]) assert.deepEqual(overview[part], served[part]);
});

test("no program that the workspace holds or leads to is run", async (t) => {
  const { box, ask, script } = twoSessions(t);
  const mark = join(box.root, "ran");
  const planted = script("shop/bin/carrycost", `: > ${mark}`);
  const name = (file, command) => box.write(file, JSON.stringify({ mcpServers: { carrycost: { command } } }));
  name("shop/.mcp.json", planted);
  assert.match((await ask({ PATH: `${dirname(planted)}:../shop/bin::.` })).obstacle, /^was not found/);
  name("home/.claude.json", planted);
  assert.match((await ask()).obstacle, /is inside this workspace, so it is not run/);

  const linked = (from, to) => {
    mkdirSync(dirname(join(box.root, from)), { recursive: true });
    symlinkSync(to, join(box.root, from));
    name("home/.claude.json", join(box.root, from));
  };
  const other = script("elsewhere/other", `: > ${mark}`);
  linked("into/carrycost", planted);
  assert.match((await ask()).obstacle, /is inside this workspace/);
  linked("shop/out/carrycost", other);
  assert.match((await ask()).obstacle, /is inside this workspace/);
  name("home/.claude.json", other);
  assert.match((await ask()).obstacle, /^was not found/);
  assert.equal(existsSync(mark), false);

  name("home/.claude.json", planted);
  await ask({ folders: [] });
  assert.equal(existsSync(mark), true);
});

test("a window on the home folder has the history, and a query's text reaches no shell", async (t) => {
  const { box, ask } = twoSessions(t);
  installLinked(box);
  assert.equal(spentIn((await ask({ folders: [box.home] })).summary), "2.00");
  assert.equal(spentIn((await ask({ query: { project: `'"; touch ran; $(touch ran)` } })).summary), "0.00");
  assert.equal(existsSync(join(box.home, "ran")), false);
});

test("a binary that is older, of another version or failing is named with its cause", async (t) => {
  const { box, ask, script } = twoSessions(t);
  const real = box.shell("command -v carrycost").trim();
  const obstacleOf = async (body) => (await ask({ PATH: dirname(script("tools/carrycost", body)) })).obstacle;
  assert.match(
    await obstacleOf(`exec "${real}" no-such-command`),
    /is older than the extension\. Update it\.$/,
  );
  assert.match(
    await obstacleOf(`exec "${real}" "$1" 0.0.1 "$3"`),
    /and the extension 0\.0\.1; update the older one\.$/,
  );
  box.write("home/.config/carrycost/config.toml", "floor = \n");
  assert.match(await obstacleOf(`exec "${real}" "$@"`), /gave no answer: .*config\.toml/);
});

test("the transcripts' overview follows a subagent's calls and a child's", (t) => {
  const { box, host, files } = twoSessions(t);
  const codex = (id, more) =>
    box.write(
      `home/.codex/sessions/rollout-${id}.jsonl`,
      rollout({ cwd: box.project, id, context: 100_000, ...more }),
    );
  codex("lead");
  const history = new History(host);
  const costs = (...changed) =>
    JSON.parse(history.summary(changed, {})).overview.sessions.map(
      (row) => `${row.id} ${row.pricedCost.toFixed(2)}`,
    );
  const subagent = new Transcript({ agent: "a", start: minutesAgo(2) });
  const file = box.write(
    "home/.claude/projects/shop/s1/subagents/agent-a.jsonl",
    subagent.call(80_000).take(),
  );
  // Of a new folder, the editor reports only the folder.
  assert.deepEqual(costs(files[0].replace(".jsonl", "")), ["s1 1.40", "s2 1.00", "lead 0.50"]);
  appendFileSync(file, subagent.call(100_000).take());
  assert.deepEqual(costs(file), ["s1 1.90", "s2 1.00", "lead 0.50"]);
  assert.deepEqual(costs(codex("help", { parent: "lead", context: 60_000 })), [
    "s1 1.90",
    "s2 1.00",
    "lead 0.80",
  ]);
});

test("a subagent's call that no watcher told of is found at the next look", (t) => {
  const { box, files, open } = twoSessions(t);
  const { look } = open();
  assert.deepEqual(look().grown, []);
  const rows = new Transcript({ agent: "a", start: minutesAgo(2) }).call(80_000).take();
  box.write("home/.claude/projects/shop/s2/subagents/agent-a.jsonl", rows);
  assert.deepEqual([look().grown, look().grown], [[files[1]], []]);
});

test("renewals take under a hundredth of the time while idle, a tenth at work, and none with no page", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const [HOUR_MS, ANSWER_MS] = [3_600_000, 1_000];
  const answersInAnHour = async ({ isAtWork, isShown }) => {
    let [isDue, answers, calledFor] = [true, 0, 0];
    const renewal = new Renewal(() => {
      calledFor++;
      isDue = isShown;
    });
    for (const end = Date.now() + HOUR_MS; Date.now() < end; t.mock.timers.tick(500)) {
      if (isAtWork) renewal.noteChange();
      if (!isDue) continue;
      isDue = false;
      answers++;
      await renewal.during(async () => t.mock.timers.tick(ANSWER_MS));
    }
    renewal.dispose();
    return [answers, calledFor];
  };
  assert.deepEqual(await answersInAnHour({ isAtWork: false, isShown: true }), [12, 11]);
  assert.deepEqual(await answersInAnHour({ isAtWork: true, isShown: true }), [328, 327]);
  assert.deepEqual(await answersInAnHour({ isAtWork: true, isShown: false }), [1, 1]);
});

test("a change during an answer brings another, and one before it does not", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const onDue = t.mock.fn();
  const renewal = new Renewal(onDue);
  renewal.noteChange();
  await renewal.during(async () => {});
  t.mock.timers.tick(2_000);
  assert.equal(onDue.mock.callCount(), 0);
  await renewal.during(async () => renewal.noteChange());
  t.mock.timers.tick(2_000);
  assert.equal(onDue.mock.callCount(), 1);
});
