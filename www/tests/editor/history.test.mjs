// The overview in a real editor, with the binary installed and then gone, and every page in every theme.

import assert from "node:assert/strict";
import { appendFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { keyboardFaults, standardFaults } from "../support/accessibility.mjs";
import { eventually, says, shows } from "../support/browser.mjs";
import { openEditor } from "../support/editor.mjs";
import { installLinked } from "../support/extension.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { shop, Transcript, titled } from "../support/transcript.mjs";

/** Neighbours differ in kind, by which a page shows that it has taken the next. */
const THEMES = {
  "Dark 2026": "vscode-dark",
  "Light 2026": "vscode-light",
  "Dark Modern": "vscode-dark",
  "Light Modern": "vscode-light",
  "Dark High Contrast": "vscode-high-contrast",
  "Light High Contrast": "vscode-high-contrast-light",
};

test("the overview, with the binary installed", async (t) => {
  const box = sandbox(t);
  const write = (id, hours, last) => {
    const session = shop({ cwd: box.project, id, start: Date.now() - hours * 3_600_000 });
    for (let context = 102_000; context <= last; context += 2_000) session.call(context);
    return box.write(`home/.claude/projects/shop/${id}.jsonl`, session.take() + titled(`${id} work`));
  };
  const [file, , deleted] = [write("now", 0.2, 300_000), write("old", 500, 360_000), write("lost", 90, 0)];
  box.write("home/.config/carrycost/config.toml", "[budget]\ndaily = 123\n");
  const link = installLinked(box);
  box.run("usage");
  rmSync(deleted);
  const editor = await openEditor(box);
  await editor.bar(/ · now /);
  await editor.command("carrycost: Open the Full Viewer");
  const viewer = await editor.webview("viewer");
  const press = (name, view = viewer) => view.getByRole("button", { name }).last().click();
  const total = () => JSON.parse(box.run("audit", "--json")).words.headline;

  await t.test("a deleted session counts and opens, and an old one leaves the status bar alone", async () => {
    await shows(viewer, "sessions-total", /^3 sessions/);
    await press(/^lost/);
    await says(viewer, /Spent\s+\$1\.00.*Its transcript is gone/s);
    await press("All sessions");
    await press(/^old/);
    await says(viewer, /This session is idle/);
    await editor.bar(/^(?!Pinned).* · now /);
    await press("All sessions");
  });

  await t.test("it follows a subagent, the quota, a budget and the autopilot with no click", async () => {
    const subagent = new Transcript({ agent: "a", start: Date.now() - 60_000 });
    const part = box.write(
      "home/.claude/projects/shop/now/subagents/agent-a.jsonl",
      subagent.call(900_000).take(),
    );
    await shows(viewer, "headline", total());
    appendFileSync(part, subagent.call(900_000).take());
    await shows(viewer, "headline", total());
    const resets_at = Math.round(Date.now() / 1_000) + 7_200;
    for (const used_percentage of [53, 97]) {
      const rate_limits = { five_hour: { used_percentage, resets_at } };
      box.shell(
        "carrycost statusline",
        JSON.stringify({ session_id: "now", transcript_path: file, rate_limits }),
      );
      await says(viewer, new RegExp(`${used_percentage}%`));
    }
    await says(viewer, /\$123/);
    box.run("autopilot", "on", "--yes");
    await press(/^Autopilot$/);
    await says(viewer, /Claude Code: on since/);
    await press(/^Summary$/);
  });

  await t.test("every page passes the contrast and keyboard check in every theme", async () => {
    await editor.item.click();
    const views = { panel: await editor.webview("panel"), viewer };
    const faults = [];
    for (const [theme, kind] of Object.entries(THEMES)) {
      await editor.chooseTheme(theme);
      for (const [layout, view] of Object.entries(views)) {
        await eventually(() => view.evaluate(() => document.body.dataset.vscodeThemeKind), kind);
        const check = async (name) => {
          await eventually(() => view.locator("[aria-busy=true]").count(), 0);
          const found = [...(await standardFaults(view)), ...(await keyboardFaults(view))];
          faults.push(...found.map((fault) => `${theme}, ${layout}, ${name}: ${fault}`));
        };
        await view.locator(".tabs").first().getByText("Overview").click();
        await view.locator(".overview-sections").waitFor();
        for (const section of (await view.locator(".overview-sections button").all()).reverse()) {
          await section.click();
          await check(await section.textContent());
        }
        if (layout === "viewer") await editor.photograph(kind);
        await view.locator(".tabs").first().getByText("Session").click();
        await view.getByTestId("context").waitFor();
        await check("Session");
      }
    }
    assert.deepEqual(faults, []);
  });

  await t.test(
    "with the binary gone it falls back to the transcripts, and says what is missing",
    async () => {
      rmSync(link);
      await viewer.locator(".tabs").first().getByText("Overview").click();
      await shows(viewer, "sessions-total", /^2 sessions/);
      await shows(viewer, "unstored", /^Deleted transcripts are missing.*has moved or is gone/);
    },
  );
});
