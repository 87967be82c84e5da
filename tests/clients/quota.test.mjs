// Two sessions of Codex on one plan, whose quota the mock keeps.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setUpCodex, trustCodexHooks } from "./support/clients.mjs";
import { clientPath } from "./support/sandbox.mjs";
import { step, turn } from "./support/story.mjs";

const FIVE_HOURS = 300;
const WEEK = 10_080;

/** Each call of the conversation takes one point of the five-hour window for each 100 tokens of output. */
function keepQuota(model) {
  const plan = { used: 10, resetsAt: Math.floor(Date.now() / 1000) + 3 * 3600 };
  const window = (name, minutes, used) => ({
    [`x-codex-${name}-used-percent`]: used,
    [`x-codex-${name}-window-minutes`]: minutes,
    [`x-codex-${name}-reset-at`]: plan.resetsAt,
  });
  model.headers = ({ main, usage }) => {
    if (main) plan.used += usage.output / 100;
    return { ...window("primary", FIVE_HOURS, plan.used), ...window("secondary", WEEK, plan.used / 2) };
  };
  return plan;
}

test("two Codex sessions share a quota window", async (t) => {
  const { sandbox, model, open, openAnother } = await setUpCodex(t);
  const plan = keepQuota(model);
  sandbox.carrycost("install", "--yes", "--agent", "codex");
  const first = await open();
  await trustCodexHooks(first);
  const second = openAnother();
  await second.shows(/Ask Codex/);

  const windows = () => JSON.parse(sandbox.carrycost("quota", "--json")).windows;
  const idle = (output) => ({
    tool: "exec_command",
    input: { cmd: "true" },
    usage: { read: 0, write: 10_000, output },
  });
  /** A turn, until its last reading is on disk. Returns the id of its session. */
  async function work(terminal, prompt, calls) {
    await turn({ model, terminal }, prompt, calls);
    await terminal.until(() => windows()[0]?.usedPercent === plan.used, `a reading of ${plan.used}%`);
    return model.latest.client_metadata.thread_id;
  }

  await step(t, "each has the rises that its own calls made", async () => {
    const one = await work(first, "Start on the cart (budget: $0.50)", []);
    const other = await work(second, "Work on the tax", [idle(500), idle(300)]);
    await work(first, "Go on with the cart", [idle(200)]);
    const [short, long] = windows();
    const shares = ({ sessions }) => sessions.map(({ sessionId, usedPercent }) => [sessionId, usedPercent]);
    assert.deepEqual(
      [
        short.windowMinutes,
        short.usedPercent,
        short.resetsAt,
        short.beforeReadingsPercent,
        short.elsewherePercent,
      ],
      [FIVE_HOURS, 23, plan.resetsAt * 1000, 11, 0],
    );
    assert.deepEqual(shares(short), [
      [other, 9],
      [one, 3],
    ]);
    assert.deepEqual([long.windowMinutes, ...shares(long)], [WEEK, [other, 4.5], [one, 1.5]]);
  });

  await step(t, "the budget in one's first prompt is told to its user alone", async () => {
    await work(first, "Finish the cart", [idle(100), idle(100), idle(100)]);
    await first.shows(/past\s+its\s+\$0\.50\s+budget/);
    assert.doesNotMatch(second.screen(), /budget/);
    assert.ok(!JSON.stringify(model.requests).includes("Nothing is stopped"));
  });
});

/** A made-up ChatGPT sign-in, which the mock accepts. */
function signIn(sandbox, user) {
  const claims = {
    exp: Math.floor(Date.now() / 1000) + 86_400,
    "https://api.openai.com/auth": {
      chatgpt_account_id: "team",
      chatgpt_user_id: user,
      chatgpt_plan_type: "team",
    },
  };
  const token = [{ alg: "none" }, claims, "none"]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const tokens = { id_token: token, access_token: token, refresh_token: "none", account_id: "team" };
  sandbox.write(
    "codex/auth.json",
    JSON.stringify({ auth_mode: "chatgpt", tokens, last_refresh: new Date() }),
  );
}

test("two sign-ins to one folder of Codex each have their own windows", async (t) => {
  const { sandbox, model } = await setUpCodex(t);
  const config = readFileSync(`${sandbox.env.CODEX_HOME}/config.toml`, "utf8");
  const signedIn = config.replace(/env_key = .*/, "requires_openai_auth = true");
  sandbox.write(
    "codex/config.toml",
    `chatgpt_base_url = "${model.url}"\n${signedIn}\n[features]\nenable_request_compression = false\napps = false\nplugins = false\n`,
  );
  const plan = keepQuota(model);
  model.on("Work", [{ text: "Done", usage: { read: 0, write: 10_000, output: 100 } }]);
  for (const [user, used] of [
    ["first", 70],
    ["second", 10],
  ]) {
    signIn(sandbox, user);
    plan.used = used;
    await sandbox.runAside(clientPath("codex"), "exec", "--skip-git-repo-check", "Work");
  }
  const { windows } = JSON.parse(sandbox.carrycost("quota", "--json"));
  const short = windows.filter(({ windowMinutes }) => windowMinutes === FIVE_HOURS);
  assert.deepEqual(short.map(({ usedPercent }) => usedPercent).sort(), [11, 71]);
  assert.notEqual(short[0].account, short[1].account);
});
