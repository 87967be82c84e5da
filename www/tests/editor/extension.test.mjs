// The built extension in a real editor, against the binary's figures.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, says, shows } from "../support/browser.mjs";
import { openEditor } from "../support/editor.mjs";
import { events } from "../support/events.mjs";
import { compacted } from "../support/extension.mjs";
import { formatDollars } from "../support/package.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { MODEL, rollout, shop, Transcript, titled } from "../support/transcript.mjs";

const thousands = (count) => `${Math.round(count / 1_000)}k`;

/** Cache writes show the cache's lifetime, which gives the countdown. */
const cached = (rows) =>
  rows.replaceAll(
    '"cache_creation_input_tokens":0',
    '"cache_creation_input_tokens":1,"cache_creation":{"ephemeral_1h_input_tokens":1}',
  );

test("the extension, in an untrusted workspace of two folders", async (t) => {
  const box = sandbox(t);
  const notes = join(box.write("notes/todo.md", ""), "..");
  const codex = join(box.root, "moved-codex");
  const editor = await openEditor(box, { folders: [box.project, notes], env: { CODEX_HOME: codex } });
  const { page } = editor;
  const session = shop({ cwd: box.project, start: Date.now() - 60_000 });
  const name = "home/.claude/projects/shop/s1.jsonl";
  const file = join(box.root, name);
  let panel;
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

  /** Returns the binary's status, once the status bar and the panel agree with it. */
  const agree = async (transcript = file) => {
    const status = JSON.parse(box.run("status", transcript, "--json"));
    const { signal, away } = status.advice;
    const { lamp, headline } =
      (away.expiresAt ?? Number.POSITIVE_INFINITY) <= Date.now() ? away.signal : signal;
    const verdict = headline.replace(" at the next break", "");
    await editor.bar(new RegExp(`^(Pinned · )?${verdict} · ${thousands(status.L)}`));
    await eventually(() => editor.item.getAttribute("aria-label"), new RegExp(`${lamp} lamp`));
    await shows(panel, "context", thousands(status.L));
    await shows(panel, "baseline", thousands(status.B_default));
    const lacksCalls = status.cutFiles + status.skippedLines > 0;
    await shows(panel, "spent", formatDollars(status.cost) + (lacksCalls ? "+?" : ""));
    return status;
  };

  await t.test("a click on the status bar opens a welcome, with the demo", async () => {
    await editor.bar("carrycost");
    await editor.item.click();
    panel = await editor.webview("panel");
    await panel.getByRole("button", { name: "Show the demo" }).click();
    await says(panel, /Compact at the next break.*cost curve/is);
    await panel.getByRole("button", { name: "Leave the demo" }).click();
  });

  await t.test("the panel can reach nothing", async () => {
    const refused = await panel.evaluate(
      (address) =>
        new Promise((resolve) => {
          addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
          fetch(address).then(
            () => resolve("fetched"),
            () => {},
          );
        }),
      page.url(),
    );
    assert.equal(refused, "connect-src");
  });

  await t.test("a settings file is noticed in a folder that is new too", async () => {
    const settings = box.write("home/.config/carrycost/config.toml", "floor = 3\n");
    await editor.bar("carrycost · see panel");
    rmSync(settings);
    await editor.bar("carrycost");
  });

  await t.test("a first session appears, and follows what is appended", async () => {
    box.write(name, cached(session.take()));
    assert.equal((await agree()).L, 100_001);
    await editor.bar(/cache ~5\dm · s1 Fix/);
    const row = cached(session.call(120_000).take());
    appendFileSync(file, row.slice(0, 50));
    await page.waitForTimeout(500);
    appendFileSync(file, row.slice(50));
    box.write(
      "home/.claude/projects/shop/s1/subagents/agent-a.jsonl",
      new Transcript({ agent: "a" }).call(80_000).take(),
    );
    const { L, subagents } = await agree();
    assert.deepEqual([L, subagents.calls], [120_001, 1]);
  });

  await t.test("ignore rules, overrides and prices are the binary's", async () => {
    const first = await agree();
    box.write("shop/.gitignore", "tax.rs\n");
    const ignoring = await agree();
    assert.ok(ignoring.B_default < first.B_default - 2_000);
    box.run("include", "src/tax.rs");
    assert.equal((await agree()).B_default, first.B_default);
    await panel.getByRole("checkbox", { name: "src/cart.rs" }).click();
    await eventually(() => JSON.parse(box.run("status", "--json")).B_default, ignoring.B_default);
    await agree();
    const prices = `\ufeff[models."${MODEL}"]\r\ninput = 10\r\noutput = 0\r\ncache_read = 1\r\n`;
    const settings = box.write("home/.config/carrycost/config.toml", prices);
    assert.ok((await agree()).cost > first.cost * 1.9);
    writeFileSync(settings, "\nfloor = \n");
    await says(panel, /config\.toml:2: .*default settings apply/);
    rmSync(settings);
    await agree();
  });

  await t.test("the autopilot and a saved handoff are noticed, with no new call", async () => {
    box.run("autopilot", "on", "--yes");
    box.startPlugin(file);
    box.run("autopilot", "on", "--lossless", "--yes");
    box.run("autopilot", "on", "--yes");
    await editor.bar(/^Autopilot /);
    box.run("autopilot", "off", "--yes");
    await agree();
    box.run("handoff", "draft", file);
    await editor.bar(/^Saved/);
    box.shell("rm ~/.cache/carrycost/*.stage");
    await agree();
  });

  await t.test("a click on a bucket opens its file", async () => {
    box.write("shop/src/cart.rs", "let total = price + tax;\n");
    await panel.getByRole("button", { name: "cart.rs" }).click();
    await page.getByRole("tab", { name: /cart\.rs/ }).waitFor();
  });

  await t.test("a long overstay brings one notification, which a compaction takes back", async () => {
    const grow = async (context) => {
      appendFileSync(file, session.call(context).take());
      return JSON.parse(box.run("status", file, "--json")).advice.signal.notice;
    };
    let context = 300_000;
    while ((await grow(context)) === null) context += 1_000;
    await agree();
    await eventually(editor.toasts, /at the next break: “s1 /);
    while ((await grow(context)) < 3) context += 1_000;
    await agree();
    assert.equal((await editor.toasts()).match(/at the next break/g).length, 1);
    assert.match(await editor.toasts(), /Dismiss/);
    assert.doesNotMatch(await editor.toasts(), /Cancel/);
    await editor.photograph("notice");
    appendFileSync(file, compacted(context));
    await eventually(editor.toasts, "");
    while ((await grow(context)) === null) context += 1_000;
    await page.getByRole("link", { name: /^Copy\s(the\srequest|\/compact)/ }).click();
    await eventually(clipboard, /^(Write HANDOFF\.md for a fresh session|\/compact)/);
    await eventually(editor.toasts, /^Copied for s1 [^\n]*Claude Code[^\n]*$/);
  });

  await t.test("a cut, rewritten or deleted transcript recovers", async () => {
    const whole = readFileSync(file, "utf8");
    truncateSync(file, whole.indexOf("120000"));
    assert.equal((await agree()).L, 100_001);
    writeFileSync(file, shop({ cwd: box.project, start: Date.now() }).prompt(whole).call(77_000).take());
    assert.equal((await agree()).L, 77_000);
    rmSync(file);
    await editor.bar(/^Transcript gone · s1 /);
    await says(panel, /The transcript is gone\s+The file of session s1 /);
    await editor.photograph("gone");
    writeFileSync(file, whole.slice(0, whole.indexOf("120000")));
    await agree();
  });

  await t.test("it stays with its session while another writes, and offers that one", async () => {
    const other = shop({ cwd: box.project, id: "s4", start: Date.now() + 600_000 });
    const second = box.write(
      "home/.claude/projects/shop/s4.jsonl",
      other.prompt("Tidy up.").take() + titled("Tidy $(bug) the cart"),
    );
    await editor.bar(/ · \+1 live · s1 /);
    appendFileSync(second, other.call(140_000).take());
    await says(panel, /s4 Tidy .* · 140k/s);
    await agree();
    await shows(panel, "session", /^s1 /);
    await panel.getByRole("button", { name: "Copy a handoff" }).click();
    await eventually(clipboard, /Fix the failing test/);
    assert.doesNotMatch(await clipboard(), /Tidy up/);
    await panel.getByRole("button", { name: "1 other live session here" }).click();
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "s4 Tidy $(bug)" }).waitFor();
    await editor.photograph("two-sessions");
    await editor.pick("Tidy");
    await agree(second);
    await editor.bar(/^Pinned · .* · s4 Tidy \$\(bug\) the cart$/);
    rmSync(second);
    await editor.bar(/^Pinned · Transcript gone · s4 Tidy/);
    await panel.getByRole("button", { name: "Dismiss" }).click();
    await editor.bar(/ · s1 Fix/);
    await agree();
  });

  await t.test(
    "the newest of any folder can be taken up, never a child, and all are on the board",
    async () => {
      const thread = (id, context, more) =>
        box.write(
          `moved-codex/sessions/2026/12/01/rollout-${id}.jsonl`,
          rollout({ cwd: notes, id, context, ...more }),
        );
      const lead = thread("lead", 50_000, { start: Date.now() + 600_000 });
      const child = thread("help", 30_000, { start: Date.now() + 700_000, parent: "lead" });
      const elsewhere = shop({ cwd: "/srv/<b>far", id: "s2", start: Date.now() }).call(190_000);
      box.write("home/.claude/projects/far/s2.jsonl", cached(elsewhere.take()));
      const unpriced = shop({ cwd: "/srv/lab", id: "s5", model: "home-made", start: Date.now() });
      box.write("home/.claude/projects/lab/s5.jsonl", cached(unpriced.take()));
      await panel.getByRole("button", { name: "Show all 4" }).click();
      await says(panel, /live sessions.*s2 .*\$1\.90\s+<b>far.*warm.*s1 .*\$1\.00.*s5 .*no price/is);
      await shows(panel, "away", /Resuming cold costs about \$1\.00/);
      await panel.getByRole("button", { name: /<b>far/ }).click();
      await editor.bar(/^Pinned from <b>far · .* · s2 /);
      await shows(panel, "pinned", /from another project, <b>far/);
      await panel.getByRole("button", { name: "Back to this workspace" }).click();
      await editor.bar(/ · \+1 live · s1 /);
      await editor.command("carrycost: Follow the Newest Session");
      assert.equal((await agree(lead)).cost.toFixed(2), "0.40");
      await editor.bar(/ · \+1 live · lead$/);
      await editor.photograph("codex");
      await editor.command("carrycost: Pin a Session");
      await editor.pick("s1.jsonl");
      await agree();
      for (const path of [lead, child]) rmSync(path);
      await editor.command("carrycost: Unpin the Session");
      await editor.bar(/^Transcript gone · \+1 live · rollout-lead/);
      await panel.getByRole("button", { name: "Dismiss" }).click();
      await editor.bar(/ · s1 Fix/);
    },
  );

  await t.test("a runaway card is shown and told once, unless muted", async () => {
    const state = "home/.local/share/carrycost/state";
    const runAway = (id) => {
      box.write(`${state}/${id}.busy-gen`, "g1\n");
      box.write(`${state}/${id}.busy-state`, "v1 gen=g1 seq=2 state=idle\n");
      const start = Math.floor(Date.now() / 1_000) - 7_200;
      const rows = events(id, { start, turns: [70], rating: 2, project: "shop" });
      box.write(`${state}/work-ledger/${id}.events`, rows);
    };
    runAway("tax");
    await says(panel, /Running away\s+tax in shop is taking far longer/);
    await panel.getByRole("button", { name: "Show the cards" }).click();
    await says(panel, /work cards.*tax\s+3\.5×\s+shop · idle/is);
    await eventually(editor.toasts, /The work on tax \(shop\) has taken 70 minutes/);
    await page.getByRole("button", { name: "Mute" }).click();
    await editor.bar(/ · muted · /);
    await shows(panel, "muted", /^Notifications are muted until \w+ \d+, /);
    runAway("cart");
    await says(panel, /cart\s+3\.5×/);
    assert.doesNotMatch(await editor.toasts(), /The work on/);
    await panel.getByRole("button", { name: "Unmute" }).click();
    await eventually(async () => (await editor.item.innerText()).includes("muted"), false);
  });

  await t.test("a turn that the hook opened stops counting once its transcript is silent", async () => {
    const transcript = box.write("away.jsonl", "");
    const prompt = { hook_event_name: "UserPromptSubmit", session_id: "away", prompt: "(rating: 2)" };
    box.shell("carrycost hook", JSON.stringify({ ...prompt, cwd: box.project, transcript_path: transcript }));
    await says(panel, /away\s+\S+\s+shop · working/);
    const anHourAgo = new Date(Date.now() - 3_600_000);
    utimesSync(transcript, anHourAgo, anHourAgo);
    box.run("work", "pr-ready", "tax");
    await says(panel, /away\s+\S+\s+shop · idle · incomplete/);
    await editor.item.click();
    await agree();
  });

  await t.test(
    "a step report gets its errors as diagnostics, and a mere table of steps gets none",
    async () => {
      const sample = readFileSync(new URL("../../../tests/cases/step-report.md", import.meta.url), "utf8");
      const report = box.write("shop/run.md", sample.replace("| PASS |", "| MAYBE |"));
      await editor.command("Go to File...");
      await editor.pick(report, "run.md");
      await editor.command("Problems: Focus on Problems View");
      const line = sample.slice(0, sample.indexOf("| PASS |")).split("\n").length;
      const problems = () => page.locator(".markers-panel").innerText();
      await eventually(problems, new RegExp(`carrycost.*Ln ${line},`, "s"));
      writeFileSync(report, "# How we dogfood\n\n| Step | Outcome |\n|---|---|\n| Pay | A receipt |\n");
      await eventually(problems, /No problems have been detected/);
    },
  );

  await t.test(
    "the full viewer opens on the overview, which leads to a session and follows the prices",
    async () => {
      await editor.command("carrycost: Open the Full Viewer");
      const viewer = await editor.webview("viewer");
      await shows(viewer, "headline", /\$/);
      const openRow = (hasText) =>
        viewer.locator(".overview-sessions tbody tr", { hasText }).first().getByRole("button").click();
      const listed = await viewer.getByTestId("headline").textContent();
      await editor.photograph("overview");
      const prices = `[models."${MODEL}"]\ninput = 50\noutput = 0\ncache_read = 1\n`;
      const settings = box.write("home/.config/carrycost/config.toml", prices);
      await eventually(async () => (await viewer.getByTestId("headline").textContent()) === listed, false);
      rmSync(settings);
      await shows(viewer, "headline", listed);
      await openRow("<b>far");
      await shows(viewer, "context", "190k");
      await editor.bar(/^(?!Pinned).* · s1 Fix/);
      await viewer.getByRole("button", { name: "All sessions" }).click();
      await openRow("shop");
      await shows(viewer, "context", "100k");
      await says(viewer, /Your choices/);

      const stored = () =>
        box.shell("find ~/.config ~/.local ~/.cache -path '*/carrycost/*' -type f -exec cksum {} +");
      const before = stored();
      await viewer.getByText("Try other prices").click();
      await viewer.getByLabel("Price ratio").fill("2");
      await says(viewer, /With your changes, which are not saved/);
      assert.equal(stored(), before);
    },
  );

  await t.test("a transcript of 100 MB is read", async () => {
    const large = shop({ cwd: box.project, id: "s3", start: Date.now() });
    for (let call = 0; call < 3_200; call++) large.read(40_000 + (call % 100) * 1_000, `src/${call % 40}.rs`);
    const rows = large.take();
    assert.ok(rows.length > 100e6);
    const path = box.write("home/.claude/projects/shop/s3.jsonl", rows);
    await says(panel, /s3 Fix/);
    await editor.command("carrycost: Follow the Newest Session");
    await agree(path);
  });
});
