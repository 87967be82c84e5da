// The real OpenCode, set up in a sandbox to talk to a mock model.

import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { messagesApi } from "./messages-api.mjs";
import { MockModel } from "./model.mjs";
import { requireLoopbackOnly, Sandbox } from "./sandbox.mjs";

const OPENCODE = fileURLToPath(new URL("../node_modules/opencode-linux-x64/bin/opencode", import.meta.url));
const MODEL = "claude-sonnet-4-5";
export const WINDOW = 220_000;

/** `run(...args)` gives one prompt to `opencode run`, and waits for the end of the turn. */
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
  const run = (...args) => {
    const place = { cwd: sandbox.project, env: { ...sandbox.env, PWD: sandbox.project } };
    const running = promisify(execFile)(OPENCODE, ["run", ...args], place);
    running.child.stdin.end();
    return running;
  };
  return { sandbox, model, run };
}
