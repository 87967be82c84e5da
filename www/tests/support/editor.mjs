// A real editor with the built extension installed, open in Chromium on a sandbox's folders.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { eventually, launch } from "./browser.mjs";

const TOOLS = fileURLToPath(new URL("../../../.tools/editor/bin", import.meta.url));
const VSIX = fileURLToPath(new URL("../../dist/carrycost.vsix", import.meta.url));
const SERVING =
  "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy";

async function serve(box, env) {
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "run this through scripts/test-editor");
  const options = {
    env: { HOME: box.home, PATH: `${TOOLS}:/usr/bin:/bin`, EXTENSIONS_GALLERY: "{}", ...env },
  };
  const folders = [
    "--user-data-dir",
    join(box.root, "editor"),
    "--extensions-dir",
    join(box.root, "extensions"),
  ];
  execFileSync(join(TOOLS, "code-server"), [...folders, "--install-extension", VSIX], options);
  const server = spawn(join(TOOLS, "code-server"), [...folders, ...SERVING.split(" ")], {
    ...options,
    detached: true,
  });
  const closed = once(server, "close");
  box.onEnd(() => process.kill(-server.pid, "SIGKILL") && closed);
  server.stderr.resume();
  for await (const line of createInterface(server.stdout)) {
    const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (address) return server.stdout.resume() && address;
  }
  throw new Error("code-server ended without an address");
}

/** The workspace is left untrusted. */
export async function openEditor(box, { folders = [box.project], settings = {}, env = {} } = {}) {
  const quiet = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "security.workspace.trust.startupPrompt": "never",
    "security.workspace.trust.banner": "never",
    "chat.disableAIFeatures": true,
  };
  box.write("editor/User/settings.json", JSON.stringify({ ...quiet, ...settings }));
  const workspace = box.write(
    "shop.code-workspace",
    JSON.stringify({ folders: folders.map((path) => ({ path })) }),
  );
  const [address, browser] = await Promise.all([serve(box, env), launch(box.root)]);
  box.onEnd(() => browser.close());
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: { width: 1280, height: 1400 }, permissions });
  page.setDefaultTimeout(60_000);
  await page.goto(`${address}/?workspace=${workspace}`);
  const item = page.locator('[id="carrycost.carrycost.status"]');
  await item.waitFor();

  const editor = {
    page,
    item,
    bar: (expected) => eventually(async () => (await item.innerText()).trim(), expected),
    toasts: async () => (await page.locator(".notification-list-item-message").allInnerTexts()).join("\n"),
    /** Saves a screenshot, if CARRYCOST_SCREENSHOTS names a folder for them. */
    async photograph(name) {
      const folder = process.env.CARRYCOST_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
    },
    /** The page of the sidebar ("panel") or of the tab ("viewer"). */
    async webview(layout) {
      let found;
      await eventually(async () => {
        for (const frame of page.frames()) {
          if (
            await frame
              .locator(`main.${layout}`)
              .count()
              .catch(() => 0)
          )
            found = frame;
        }
        return found !== undefined;
      }, true);
      return found;
    },
    /** Types into the quick input and takes the row that holds `row`. */
    async pick(typed, row = typed) {
      await page.locator(".quick-input-box input").fill(typed);
      await page.locator(".quick-input-list .monaco-list-row", { hasText: row }).first().click();
    },
    async command(title) {
      await item.focus();
      await page.keyboard.press("F1");
      await editor.pick(`>${title}`, title.split(": ").at(-1));
    },
    async chooseTheme(name) {
      await item.focus();
      await page.keyboard.press("Control+K");
      await page.keyboard.press("Control+T");
      await page.locator(".quick-input-list .monaco-list-row", { hasText: "Dark Modern" }).waitFor();
      await editor.pick(name);
    },
  };
  return editor;
}
