// Gemini CLI, set up in a sandbox to talk to a mock model.

import { MADE_UP_KEY, setUp } from "./clients.mjs";
import { geminiApi } from "./gemini-api.mjs";
import { clientPath } from "./sandbox.mjs";

const SETTINGS = "home/.gemini/settings.json";

/**
 * Enter takes a suggestion, even a stale one, so this waits for the word `below` under the input.
 * And an Enter that comes too soon is dropped.
 */
async function submit(terminal, text, below = "workspace") {
  terminal.press(text);
  await terminal.shows(new RegExp(`${text}\\W+${below} `));
  await terminal.pressUntil("Enter", (screen) => !screen.includes(`* ${text}`));
}

export async function setUpGemini(t) {
  const client = await setUp(t, geminiApi, [clientPath("gemini"), "--model", "gemini-2.5-pro", "--yolo"]);
  const { sandbox, model } = client;
  Object.assign(sandbox.env, {
    GEMINI_API_KEY: MADE_UP_KEY,
    GOOGLE_GEMINI_BASE_URL: model.url,
    // It would start itself a second time, with more memory.
    GEMINI_CLI_NO_RELAUNCH: "true",
  });
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    model: { disableLoopDetection: true },
    tools: { useRipgrep: false, shell: { enableInteractiveShell: false } },
  };
  sandbox.write(SETTINGS, JSON.stringify(settings, null, 2));
  const open = async () => {
    const terminal = await client.open();
    terminal.submit = (text, below) => submit(terminal, text, below);
    await terminal.shows("Type your message");
    return terminal;
  };
  return { sandbox, model, open };
}
