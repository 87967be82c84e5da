// The static page, opened from file://.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, readFileSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { applyPrice, drag, eventually, pick, says, shows, useBrowser, VIEWER } from "./support/browser.mjs";
import { finished, listed, openDemoSession, openSession, problems } from "./support/overview.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { forked, rollout, shop, Transcript, titled } from "./support/transcript.mjs";

const visit = useBrowser();

async function opened(t, content) {
  const path = sandbox(t).write("shop.jsonl", content);
  const page = await visit(VIEWER);
  await pick(page, "Open files", path);
  await page.getByTestId("context").waitFor();
  return { page, path };
}

/** The subagents of `first` add $0.85. That of `second`, the newer session, lies beside it and adds $2.00. */
function projectFolder(t) {
  const box = sandbox(t);
  const subagent = (id, agent, tokens) => new Transcript({ id, agent }).call(tokens).take();
  box.write("logs/first.jsonl", shop({ id: "one" }).take() + titled("one"));
  box.write("logs/first/subagents/agent-a.jsonl", subagent("one", "a", 100_000));
  box.write("logs/first/subagents/deeper/agent-b.jsonl", subagent("one", "b", 50_000));
  box.write("logs/first/calls.jsonl.record", subagent("one", "c", 20_000));
  box.write("logs/first/subagents/agent-a.meta.json", "{}");
  utimesSync(box.write("logs/second.jsonl", shop({ id: "two" }).take() + titled("two")), 4e9, 4e9);
  box.write("logs/agent-d.jsonl", subagent("two", "d", 400_000));
  box.write("logs/memory/notes.md", "# Notes");
  return join(box.root, "logs");
}

async function showsProjectFolder(page) {
  await eventually(() => listed(page), "two $3.00, one $1.85");
  assert.deepEqual(await problems(page), []);
  await openSession(page, "one");
  await shows(page, "spent", "$1.85");
  assert.deepEqual(await problems(page), []);
}

test("the demo opens offline", async () => {
  const page = await visit(VIEWER, { offline: true });
  await openDemoSession(page);
  await shows(page, "spent", /^\$\d+\.\d\d$/);
  assert.equal(await page.locator("h1").textContent(), "Compact at the next break.");
  await shows(page, "away", /stays warm for 59m/);
  await shows(page, "backtest", /autopilot would have saved \$[\d.]+ \(\d+\.\d%\), with \d+ restarts/);
  assert.equal(await page.title(), "demo.jsonl · carrycost");
});

test("a picked file shows its figures, and picked again after it grew, its new ones", async (t) => {
  const transcript = shop();
  const { page, path } = await opened(t, transcript.take());
  await shows(page, "context", "100k");
  await shows(page, "spent", "$1.00");
  appendFileSync(path, transcript.call(120_000).take());
  await pick(page, "Open files", path);
  await shows(page, "context", "120k");
  assert.equal(await listed(page), "");
});

test("a byte order mark, CRLF, blank rows and no last line end change nothing", async (t) => {
  const { page } = await opened(t, `\uFEFF${shop().take().trimEnd().replaceAll("\n", "\r\n\r\n")}`);
  assert.deepEqual(await problems(page), []);
  await shows(page, "context", "100k");
  await shows(page, "spent", "$1.00");
});

test("a picked folder gives each session its subagents", async (t) => {
  const page = await visit(VIEWER);
  await pick(page, "Open a folder", projectFolder(t));
  await showsProjectFolder(page);
});

test("a dropped folder gives each session its subagents", async (t) => {
  const page = await visit(VIEWER);
  await page.getByText("Drop transcripts").waitFor();
  const drop = await drag(page, [projectFolder(t)]);
  await page.getByText("Drop to open").waitFor();
  await drop();
  await showsProjectFolder(page);
  assert.equal(await page.getByText("Drop to open").count(), 0);
});

test("an older chat of Gemini CLI's opens, with its subagent", async (t) => {
  const box = sandbox(t);
  const chat = (sessionId, kind, input) => {
    const messages = [{ id: sessionId, type: "gemini", model: "gemini-2.5-pro", tokens: { input } }];
    return JSON.stringify({ sessionId, projectHash: "39", kind, messages }, null, 2);
  };
  box.write("chats/session-1.json", chat("one", "main", 160_000));
  box.write("chats/one/two.jsonl", chat("two", "subagent", 80_000).replaceAll("\n", ""));
  const page = await visit(VIEWER);
  await pick(page, "Open a folder", join(box.root, "chats"));
  await shows(page, "spent", "$0.30");
});

test("Copilot CLI's events.jsonl opens, with its subagent", async (t) => {
  const events = readFileSync(new URL("../../tests/cases/copilot-records-and-totals.jsonl", import.meta.url));
  const page = await visit(VIEWER);
  await pick(page, "Open files", sandbox(t).write("events.jsonl", events));
  await page.getByText("$0.12").first().waitFor();
});

test("a Codex child counts under its parent, and says whose it is when opened alone", async (t) => {
  const box = sandbox(t);
  const thread = (id, context, parent) => rollout({ cwd: "/srv/shop", id, context, parent });
  box.write("sessions/12/01/rollout-lead.jsonl", thread("lead", 100_000));
  const child = box.write("sessions/12/02/rollout-help.jsonl", thread("help", 60_000, "lead"));
  const page = await visit(VIEWER);
  await pick(page, "Open a folder", join(box.root, "sessions"));
  await shows(page, "spent", "$0.80");
  await applyPrice(page, 20);
  await shows(page, "spent", "$3.20");
  await page.getByRole("button", { name: "Close all" }).click();
  await pick(page, "Open files", child);
  await shows(
    page,
    "origin",
    "A subagent of lead, whose cost includes it unless that transcript is missing.",
  );
});

test("a fork's cost leaves out its parent's calls", async (t) => {
  const box = sandbox(t);
  const rows = shop().take();
  const own = new Transcript({ id: "f1", start: Date.UTC(2026, 11, 2) }).call(120_000).take();
  const page = await visit(VIEWER);
  await pick(page, "Open files", [
    box.write("s1.jsonl", rows + titled("s1")),
    box.write("f1.jsonl", forked(rows, "s1", "f1") + own + titled("f1")),
  ]);
  await eventually(() => listed(page), "s1 $1.00, f1 $0.60");
  await shows(page, "headline", "$1.60 for 4 calls in 2 sessions");
  await openSession(page, "f1");
  await shows(page, "origin", "A fork of s1. Its own cost leaves out the 3 calls ($1.00) made there.");
  await shows(page, "spent", "$0.60");
  await says(page, /Less those before the fork\s+-3\s+-\$1\.00/);
});

test("unpriced calls are counted beside what is known, and the client's total is shown", async (t) => {
  const transcript = shop();
  transcript.model = "homemade";
  const total = `${JSON.stringify({ type: "cost-state", totalCostUSD: 1.5 })}\n`;
  const { page } = await opened(t, transcript.call(110_000).call(120_000).take() + total);
  await shows(page, "spent", "$1.00+?");
  await says(
    page,
    /\$1\.00 \+ 2 unpriced calls.*No price is known for homemade.*Claude Code's own total is \$1\.50/s,
  );
});

test("a dropped folder opens on a hosted page in a browser without file handles", async (t) => {
  const server = createServer((_, response) => response.end(readFileSync(new URL(VIEWER))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const page = await visit(`http://127.0.0.1:${server.address().port}/`);
  await page.getByText("Drop transcripts").waitFor();
  await page.evaluate(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
  const drop = await drag(page, [projectFolder(t)]);
  await drop();
  await showsProjectFolder(page);
});

test("files that are no transcripts are named while the others load", async (t) => {
  const box = sandbox(t);
  const page = await visit(VIEWER);
  await pick(page, "Open files", [
    box.write("empty.jsonl", ""),
    // Its rows come too late to count, which shows that reading stopped early.
    box.write("late.jsonl", '{"level":"info"}\n'.repeat(300_000) + shop({ id: "late" }).take()),
    box.write("photo.png", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff])),
    box.write("shop.txt", shop().take()),
  ]);
  await shows(page, "spent", "$1.00");
  await finished(page);
  assert.deepEqual((await problems(page)).sort(), [
    "empty.jsonl is empty.",
    "late.jsonl is not a transcript of Claude Code, Codex, Pi, Gemini CLI or Copilot CLI, nor a ledger of up to 16 MB.",
    "photo.png is not a transcript of Claude Code, Codex, Pi, Gemini CLI or Copilot CLI, nor a ledger of up to 16 MB.",
  ]);
  await page.getByRole("button", { name: "Dismiss" }).click();
  await page.getByRole("alert").waitFor({ state: "detached" });
});

test("OpenCode's database is sent to the command", async (t) => {
  const box = sandbox(t);
  const page = await visit(VIEWER);
  await pick(page, "Open files", [
    box.write("opencode.db", "SQLite format 3\0"),
    box.write("s.jsonl", shop().take()),
  ]);
  await shows(page, "spent", "$1.00");
  await finished(page);
  const [problem] = await problems(page);
  assert.match(problem, /^opencode\.db .*only the carrycost command reads a database; run `carrycost view`$/);
});

test("two files of one name both open, and so does a compressed one", async (t) => {
  const box = sandbox(t);
  const page = await visit(VIEWER);
  const namesakes = ["one", "two"].map((id) => box.write(`${id}/s.jsonl`, shop({ id }).take() + titled(id)));
  // Node 20 cannot compress, so this is a Zstandard frame of one block that is stored as it is.
  const text = Buffer.from(shop({ id: "old" }).take() + titled("old"));
  const head = Buffer.from("28b52ffd0050000000", "hex");
  head.writeUIntLE(text.length * 8 + 1, 6, 3);
  const compressed = [
    box.write("old.jsonl.zst", Buffer.concat([head, text])),
    box.write("cut.jsonl.zst", head),
  ];
  await pick(page, "Open files", [...namesakes, ...compressed]);
  await eventually(
    async () => (await listed(page)).split(", ").sort().join(),
    "old $1.00,one $1.00,two $1.00",
  );
  await eventually(async () => (await problems(page)).join(), /^cut\.jsonl\.zst .*cut short, damaged/);
});

test("a copy is named, with the file that counts", async (t) => {
  const box = sandbox(t);
  const transcript = shop();
  const older = transcript.take();
  const page = await visit(VIEWER);
  await pick(page, "Open files", [
    box.write("backup.jsonl", older),
    box.write("shop.jsonl", older + transcript.call(120_000).take()),
  ]);
  await shows(page, "spent", "$1.60");
  const copies = () => page.getByRole("status").getByRole("listitem").allTextContents();
  const copy = (name) => `${name} is a copy of shop.jsonl, where the calls that they share are counted.`;
  assert.deepEqual([await copies(), await page.title()], [[copy("backup.jsonl")], "shop.jsonl · carrycost"]);

  await page.getByRole("button", { name: "Close all" }).click();
  await pick(page, "Open files", [box.write("a.jsonl", older), box.write("b.jsonl", older)]);
  await shows(page, "spent", "$1.00");
  const [, named, counted] = /^(\S+) is a copy of (\S+),/.exec((await copies()).join());
  assert.deepEqual(
    [[named, counted].sort(), await page.title()],
    [["a.jsonl", "b.jsonl"], `${counted} · carrycost`],
  );
});

test("a wrong file leaves the demo and the place in it, and a right one takes over", async (t) => {
  const box = sandbox(t);
  const page = await visit(VIEWER);
  await openDemoSession(page);
  const [spent, address] = [await page.getByTestId("spent").textContent(), page.url()];
  await pick(page, "Open files", box.write("empty.jsonl", ""));
  await eventually(async () => (await problems(page)).join(), "empty.jsonl is empty.");
  assert.deepEqual([await page.getByTestId("spent").textContent(), page.url()], [spent, address]);
  await applyPrice(page, 20);
  await says(page, /at your prices/);
  await pick(page, "Open files", box.write("shop.jsonl", shop().take()));
  await shows(page, "spent", "$1.00");
  assert.equal(await page.getByText("Demo:").count(), 0);
});

test("a reload asks for the files again, unless they were closed", async (t) => {
  const { page, path } = await opened(t, shop().take());
  await page.reload();
  await says(page, /Drop your files again/);
  await pick(page, "Open files", path);
  await shows(page, "spent", "$1.00");
  assert.equal(await page.getByRole("status").count(), 0);
  await page.getByRole("button", { name: "Close all" }).click();
  await page.reload();
  await page.getByText("Drop transcripts").waitFor();
  assert.equal(await page.getByRole("status").count(), 0);
});

test("many files that lack subagents take one line, and a folder is not asked for what it has not got", async (t) => {
  const box = sandbox(t);
  for (let n = 0; n < 12; n++) {
    const transcript = new Transcript({ id: `s${n}` });
    for (let child = 0; child <= n % 6; child++) {
      const start = { type: "tool_use", id: `t${child}`, name: "Agent", input: { subagent_type: "Explore" } };
      transcript.call(40_000, start).result(start.id, "Found it.");
    }
    box.write(`logs/s${n}.jsonl`, transcript.take());
  }
  const page = await visit(VIEWER);
  await pick(page, "Open a folder", join(box.root, "logs"));
  const notice = page.getByRole("alert").locator("ul").first();
  await eventually(
    () => notice.innerText(),
    "Each of 12 files may have cost more: it started subagents whose transcripts were not found.",
  );
  await notice.locator("summary").click();
  const lines = (await notice.innerText()).split("\n").slice(1);
  assert.equal(lines.length, 12);
  assert.ok(lines.includes("logs/s2.jsonl may have cost more: calls of 3 subagents were not found."));
});

test("a folder without a transcript is named", async (t) => {
  const box = sandbox(t);
  box.write("photos/list.txt", "none");
  const page = await visit(VIEWER);
  await pick(page, "Open a folder", join(box.root, "photos"));
  await eventually(async () => (await problems(page)).join(), "photos/ holds no transcript.");
});

test("markup in a file's name, a path or a model is shown as text", async (t) => {
  const box = sandbox(t);
  const markup = (word) => `<img src=x alt=${word}>`;
  const transcript = new Transcript({ model: markup("model") }).read(40_000, markup("path")).call(60_000);
  const page = await visit(VIEWER);
  await pick(page, "Open files", [
    box.write(markup("bad"), "no"),
    box.write(markup("name"), transcript.take()),
  ]);
  await shows(page, "spent", "unknown");
  await finished(page);
  const text = await page.locator("main").innerText();
  for (const word of ["bad", "name", "model", "path"]) assert.ok(text.includes(markup(word)), word);
  assert.equal(await page.locator("img").count(), 0);
});

test("unticking a file lowers the baseline and raises the premium, and ticking it undoes that", async (t) => {
  const transcript = shop();
  for (let call = 1; call <= 100; call++) transcript.call(100_000 + call * 1_000);
  const { page } = await opened(t, transcript.take());
  const figure = async (id) => Number(/[\d.]+/.exec(await page.getByTestId(id).textContent()));
  const [baseline, premium] = [await figure("baseline"), await figure("premium")];
  const file = page.getByRole("checkbox", { name: "cart.rs" });
  await file.uncheck();
  await eventually(async () => (await figure("baseline")) < baseline, true);
  assert.ok((await figure("premium")) > premium);
  await shows(page, "context", "200k");
  await file.check();
  await eventually(() => figure("baseline"), baseline);
});

test("the keyboard replays the session", async (t) => {
  const { page } = await opened(t, shop().take());
  await page.getByRole("slider", { name: "Replay the session" }).focus();
  for (const [key, context, spent] of [
    ["Home", "40k", "$0.20"],
    ["ArrowRight", "60k", "$0.50"],
    ["End", "100k", "$1.00"],
  ]) {
    await page.keyboard.press(key);
    await shows(page, "context", context);
    await shows(page, "spent", spent);
  }
});

test("a price override changes the money until it is taken back", async (t) => {
  const { page } = await opened(t, shop().take());
  await applyPrice(page, 20);
  await shows(page, "spent", "$4.00");
  await page.getByRole("button", { name: "Reset" }).click();
  await shows(page, "spent", "$1.00");
});

test("a price override keeps the session when its file has changed since it was opened", async (t) => {
  const transcript = shop();
  const { page, path } = await opened(t, transcript.take());
  appendFileSync(path, transcript.call(120_000).take());
  await applyPrice(page, 20);
  await says(page, /shop\.jsonl could not be read.*open it again/);
  await shows(page, "spent", "$1.00");
});

test("100 MB is read in a worker while the page goes on running", async (t) => {
  const transcript = new Transcript();
  const path = sandbox(t).write("large.jsonl", "");
  for (let bytes = 0; bytes < 100e6; ) {
    const rows = transcript.read(50_000, "src/cart.rs", 4_000).take();
    appendFileSync(path, rows);
    bytes += rows.length;
  }
  appendFileSync(path, transcript.call(123_000).take());

  const page = await visit(VIEWER);
  // A timer runs only while the main thread is free.
  await page.evaluate(() => {
    window.seen = new Set();
    setInterval(() => window.seen.add(document.querySelector("progress")?.position));
  });
  await pick(page, "Open files", path);
  await shows(page, "context", "123k");
  const partway = await page.evaluate(() => [...window.seen].filter((share) => share > 0 && share < 1));
  assert.ok(partway.length > 1, `the page saw the progress at ${partway}`);
  await page.getByTestId("backtest").waitFor();
  assert.equal(page.workers().length, 2);
  // The one that simulates stays. The one that held the files gives its memory back.
  await page.getByRole("button", { name: "Close all" }).click();
  await eventually(() => page.workers().length, 1);
});

test("Stop ends the reading, and the next file still opens", async (t) => {
  const box = sandbox(t);
  const page = await visit(VIEWER);
  // Clicks as soon as the button is drawn, before the worker can have finished.
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const stop = document.querySelector(".page-progress button");
      if (!stop) return;
      observer.disconnect();
      stop.click();
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  await pick(page, "Open files", box.write("stopped.jsonl", shop({ id: "stopped" }).take()));
  await pick(page, "Open files", box.write("next.jsonl", shop().call(120_000).take()));
  await shows(page, "context", "120k");
  assert.equal(await listed(page), "");
});

test("the theme follows the system until one is chosen, and the choice outlasts a reload", async () => {
  const page = await visit(VIEWER, { colorScheme: "dark" });
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  await eventually(isDark, true);
  await page.getByRole("radio", { name: "Light" }).check();
  await eventually(isDark, false);
  await page.reload();
  await eventually(isDark, false);
  await page.getByRole("radio", { name: "Auto" }).check();
  await eventually(isDark, true);
});

test("nothing sticks out of a narrow window", async (t) => {
  const page = await visit(VIEWER, { viewport: { width: 360, height: 740 } });
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  await page.getByText("Drop transcripts").waitFor();
  assert.equal(await width(), 360);
  await openDemoSession(page);
  await page.getByTestId("context").waitFor();
  await pick(page, "Open files", sandbox(t).write(`${"0123456789".repeat(7)}.jsonl`, shop().take()));
  await shows(page, "spent", "$1.00");
  await eventually(width, 360);
  await pick(
    page,
    "Open files",
    sandbox(t).write("long.jsonl", shop({ id: "x" }).take() + titled("w".repeat(99))),
  );
  await page.getByTestId("headline").waitFor();
  await eventually(width, 360);
});

test("a session that loaded a handoff shows its receipt", async (t) => {
  const loaded = JSON.stringify({
    load_token: "fix-cart-elk",
    origin: { context: 300_000, cost: 0.2 },
    paths: [],
  });
  const result = { type: "tool_result", tool_use_id: "load", content: loaded };
  const row = JSON.stringify({ type: "user", message: { role: "user", content: [result] } });
  const { page: fresh } = await opened(t, `${row}\n${new Transcript().call(20_000).take()}`);
  await shows(fresh, "receipt", /from 300k to 20k/);
});
