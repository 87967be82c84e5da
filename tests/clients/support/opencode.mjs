// The real OpenCode, set up in a sandbox to talk to a mock model.

import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { messagesApi } from "./messages-api.mjs";
import { MockModel } from "./model.mjs";
import { requireLoopbackOnly, Sandbox } from "./sandbox.mjs";

const program = (name) => fileURLToPath(new URL(`../node_modules/${name}/bin/opencode`, import.meta.url));
const MODEL = "claude-sonnet-4-5";
const FLOOR = 20_000;
const GROWTH = 150_000;
export const WINDOW = 220_000;

/** The context grows early, and is then carried: a history in which compacting would have paid. */
export const growing = (reply, call) => ({
  usage: { read: call && FLOOR + (call > 1 ? GROWTH : 0), write: [FLOOR, GROWTH][call] ?? 100, output: 100 },
  ...reply,
});

/** `run(...args)` gives one prompt to OpenCode 1, and waits for the end of the turn. `run2` is for OpenCode 2. */
export async function setUpOpenCode(t) {
  requireLoopbackOnly();
  const sandbox = new Sandbox();
  const model = await MockModel.start(messagesApi);
  t.after(() => {
    model.close();
    return sandbox.remove();
  });
  Object.assign(sandbox.env, {
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  });
  const options = { baseURL: `${model.url}/v1`, apiKey: "made-up-key-for-a-mock-api" };
  const anthropic = { options, models: { [MODEL]: { limit: { context: WINDOW, output: 32_000 } } } };
  // Snapshots of the work tree take most of a call's time.
  const settings = {
    model: `anthropic/${MODEL}`,
    permission: "allow",
    snapshot: false,
    provider: { anthropic },
  };
  sandbox.write("home/.config/opencode/opencode.jsonc", `// The user's own.\n${JSON.stringify(settings)}\n`);
  const start = (name, ...args) => {
    const place = { cwd: sandbox.project, env: { ...sandbox.env, PWD: sandbox.project } };
    const running = promisify(execFile)(program(name), ["run", ...args], place);
    running.child.stdin.end();
    return running;
  };
  const run = (...args) => start("opencode-linux-x64", ...args);
  const run2 = (...args) => start("@opencode/cli-linux-x64", "--standalone", ...args);
  return { sandbox, model, run, run2 };
}
