// Each real client, set up in a sandbox to talk to a mock model.

import { messagesApi } from "./messages-api.mjs";
import { MockModel } from "./model.mjs";
import { responsesApi } from "./responses-api.mjs";
import { clientPath, requireLoopbackOnly, Sandbox } from "./sandbox.mjs";
import { Terminal } from "./terminal.mjs";

export const MADE_UP_KEY = "made-up-key-for-a-mock-api";

/**
 * `open(...args)` starts the client in place of any earlier run, and `openAnother` beside it.
 * All is cleared away when test `t` ends.
 */
export async function setUp(t, dialect, command) {
  requireLoopbackOnly();
  const sandbox = new Sandbox();
  const model = await MockModel.start(dialect);
  t.after(() => {
    model.close();
    return sandbox.remove();
  });
  const openAnother = (...args) => new Terminal(sandbox, [...command, ...args]);
  const open = async (...args) => {
    await sandbox.stop();
    return openAnother(...args);
  };
  return { sandbox, model, open, openAnother };
}

export async function setUpClaude(t) {
  const command = [
    clientPath("claude"),
    "--permission-mode",
    "manual",
    "--allowedTools=Read,mcp__carrycost,Bash(gh *)",
  ];
  const client = await setUp(t, messagesApi, command);
  const { sandbox, model } = client;
  Object.assign(sandbox.env, {
    CLAUDE_CONFIG_DIR: sandbox.folder("claude"),
    CLAUDE_CODE_TMPDIR: sandbox.env.TMPDIR,
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  });
  const pastFirstRun = {
    hasCompletedOnboarding: true,
    theme: "dark",
    customApiKeyResponses: { approved: [MADE_UP_KEY.slice(-20)], rejected: [] },
    projects: { [sandbox.project]: { hasTrustDialogAccepted: true } },
  };
  sandbox.write("claude/.claude.json", JSON.stringify(pastFirstRun));
  return client;
}

/** Answers the question that Codex asks when it first finds the hooks. */
export async function trustCodexHooks(terminal) {
  await terminal.shows(/2\. Trust all and continue/);
  await terminal.pressUntil("Down", (screen) => screen.includes("› 2. Trust all"));
  await terminal.pressUntil("Enter", (screen) => !screen.includes("Trust all"));
  await terminal.shows(/Ask Codex/);
}

export async function setUpCodex(t) {
  const client = await setUp(t, responsesApi, [clientPath("codex")]);
  const { sandbox, model } = client;
  Object.assign(sandbox.env, { CODEX_HOME: sandbox.folder("codex"), MOCK_API_KEY: MADE_UP_KEY });
  sandbox.write(
    "codex/config.toml",
    `model_provider = "mock"
check_for_update_on_startup = false

# Its sandbox would leave an empty .git in /tmp, which makes every temporary folder part of one project.
[sandbox_workspace_write]
exclude_slash_tmp = true

[analytics]
enabled = false

[model_providers.mock]
name = "Mock"
base_url = "${model.url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[projects."${sandbox.project}"]
trust_level = "trusted"
`,
  );
  return client;
}
