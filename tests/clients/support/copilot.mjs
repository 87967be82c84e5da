// GitHub Copilot CLI, set up in a sandbox to talk to a mock model. With a provider of its own it needs no login.

import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { MADE_UP_KEY, setUp } from "./clients.mjs";
import { messagesApi } from "./messages-api.mjs";

const COPILOT = fileURLToPath(new URL("../node_modules/@github/copilot-linux-x64/copilot", import.meta.url));

export async function setUpCopilot(t) {
  const client = await setUp(t, messagesApi, [COPILOT, "--allow-all-tools"]);
  const { sandbox, model } = client;
  Object.assign(sandbox.env, {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_BASE_URL: model.url,
    COPILOT_PROVIDER_API_KEY: MADE_UP_KEY,
    COPILOT_MODEL: "claude-sonnet-4.5",
  });
  sandbox.write("home/.copilot/config.json", JSON.stringify({ trustedFolders: [sandbox.project] }));
  /** Runs the client without a terminal, to its end. */
  const run = async (...args) => {
    const options = { cwd: sandbox.project, env: sandbox.env };
    return (await promisify(execFile)(COPILOT, ["--allow-all-tools", ...args], options)).stdout;
  };
  return { ...client, run };
}
