// What the README and the guide show as carrycost's output is what it prints.
// `RECORD_DOCS=1 node --test www/tests/docs-output.test.mjs` writes the blocks that differ anew. Then read the prose
// around them, which may quote their figures.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { demoMonth } from "./support/demo-month.mjs";
import { root } from "./support/package.mjs";
import { sandbox } from "./support/sandbox.mjs";

const TEXT_BLOCK = /(?<=```text\n).*?(?=\n```)/gs;
const MINUTE = 60_000;

/** Sets a command's clock to a Monday morning, since what "last week" holds depends on the day. */
const onMonday = () => `CARRYCOST_CLOCK_OFFSET_MS=${Date.parse("2026-12-28T09:00Z") - Date.now()}`;

/** Two Codex sessions that have filled half of a five-hour window in two hours. */
function busyWindow(box) {
  const start = Date.now() - 120 * MINUTE;
  const window = { window_minutes: 300, resets_at: Math.round((start + 300 * MINUTE) / 1000) };
  for (const [id, cwd, first, last] of [
    ["d00c9a41", "/home/dev/billing", 6, 20],
    ["37eb51c0", "/home/dev/shop", 21, 51],
  ]) {
    const row = (used, type, payload) =>
      `${JSON.stringify({ timestamp: new Date(start + used * 2.2 * MINUTE), type, payload })}\n`;
    let text =
      row(first, "session_meta", { id, cwd }) + row(first, "turn_context", { model: "gpt-5.5", cwd });
    for (let used = first; used <= last; used++) {
      const info = {
        last_token_usage: { input_tokens: 150_000, cached_input_tokens: 130_000, output_tokens: 2_000 },
        total_token_usage: { input_tokens: used * 150_000 },
      };
      const rate_limits = { primary: { ...window, used_percent: used } };
      text += row(used, "event_msg", { type: "token_count", info, rate_limits });
    }
    box.write(`home/.codex/sessions/rollout-${id}.jsonl`, text);
  }
  return box.run("quota");
}

/** The notice that the hooks give in the demo's last session, when `prompt` began it. */
function budgetNotice(box, prompt) {
  const file = join(box.root, "demo.jsonl");
  box.run("demo", "--save", file);
  const text = readFileSync(file, "utf8").replace("Find out how the cart computes its total.", () => prompt);
  // A compaction would make the hook learn from it in a process that outlives the test.
  const start = text.slice(0, text.lastIndexOf("\n", text.indexOf("compact_boundary")) + 1);
  const transcript_path = box.write("home/.claude/projects/shop/demo.jsonl", start);
  const event = { hook_event_name: "PostToolUse", session_id: "demo", transcript_path, cwd: box.project };
  // A hook reads only so much of a transcript at a time, and the next one goes on from there.
  for (let hooks = 0; hooks < 100; hooks++) {
    const { systemMessage = "" } = JSON.parse(box.shell("carrycost hook", JSON.stringify(event)) || "{}");
    if (systemMessage.includes("budget")) return systemMessage;
  }
  assert.fail("no hook told of the budget");
}

/** The notice of a session that `prompt` began, after 25 minutes of work. */
function runawayNotice(box, prompt) {
  const event = (name) => JSON.stringify({ hook_event_name: name, session_id: "cart", prompt });
  box.shell("carrycost hook", event("UserPromptSubmit"));
  const answer = box.shell(`CARRYCOST_CLOCK_OFFSET_MS=${25 * 60_000} carrycost hook`, event("Stop"));
  return JSON.parse(answer).systemMessage;
}

const script = (commands) => (box) => box.shell(commands);
const statusline = (box) => box.run("demo").replace(/^ {2}/gm, "");
/** The demo's last session, in a home that has learned nothing from other sessions. */
const status = (_, { t }) =>
  sandbox(t).shell("carrycost demo --save demo.jsonl >/dev/null; carrycost status demo.jsonl");
/** What the last command of the page's first shell block prints, after the others have run. */
function lastOfExample(box, { text }) {
  const commands = text.match(/```sh\n(.*?)\n```/s)[1].split("\n");
  box.shell(commands.slice(0, -1).join("\n"));
  return box.shell(commands.at(-1));
}
/** A block that the reader types. The next block's `print` is given it. */
const TYPED = {};

/**
 * Each page's `text` blocks, in order. A block is the output of `print` from the first line that matches `from`: one
 * paragraph, or so many `paragraphs` or `lines`.
 */
const SHOWN = {
  "README.md": {
    blocks: [
      { print: script("carrycost demo"), lines: 14 },
      { print: statusline, from: /^🔴/ },
    ],
  },
  "docs/get-started.md": { blocks: [{ print: statusline, from: /^🔴/ }] },
  "docs/see-your-spend.md": {
    home: demoMonth,
    blocks: [
      { print: script("carrycost audit"), from: /^Where it went/ },
      { print: script("carrycost usage --by project"), from: /^ Project/ },
      { print: script("carrycost sessions"), lines: 5 },
      { print: (_, { t }) => busyWindow(sandbox(t)), paragraphs: 2 },
    ],
  },
  "docs/cut-your-spend.md": {
    home: demoMonth,
    blocks: [
      { print: script("carrycost audit"), from: /^What to change/, paragraphs: 2 },
      { print: script("COLUMNS=110 carrycost autopilot on --yes && carrycost autopilot off --yes") },
      { print: status, from: /^ By estimate/ },
    ],
  },
  "docs/weekly-review.md": {
    home: (box) => demoMonth(box, onMonday()),
    blocks: [
      {
        print: (box) => box.shell(`${onMonday()} carrycost audit --compare --period "last week"`),
        from: /^(Up|Down) /,
        paragraphs: 3,
      },
    ],
  },
  "docs/hand-off.md": {
    home: demoMonth,
    blocks: [
      {
        print:
          script(`carrycost handoff prepare --summary 'Totals work' --next-task 'Add tax' --path src/cart.rs
          carrycost handoff list`),
        from: /^ Token/,
        lines: 2,
      },
    ],
  },
  "docs/catch-a-runaway.md": {
    blocks: [
      TYPED,
      { print: (box, { typed }) => budgetNotice(box, typed), from: /budget/, lines: 1 },
      TYPED,
      { print: (box, { typed }) => runawayNotice(box, typed) },
    ],
  },
  "docs/reference/step-ledger.md": { blocks: [{ print: lastOfExample }] },
  "docs/reference/progress.md": { blocks: [{ print: lastOfExample }] },
};

function excerpt(output, { from = /./, paragraphs = 1, lines }) {
  const all = output.split("\n").map((line) => line.trimEnd());
  const start = all.findIndex((line) => from.test(line));
  assert.notEqual(start, -1, `no line matches ${from} in:\n${output}`);
  const rest = all.slice(start);
  const kept = lines
    ? rest.slice(0, lines).join("\n")
    : rest.join("\n").split("\n\n", paragraphs).join("\n\n");
  return kept.trimEnd();
}

/** `text` without what changes from run to run: dates, ages, a token's drawn word, and the padding around them. */
const steady = (text) =>
  text
    .replace(/\d{4}-\d\d-\d\d|[A-Z][a-z]{2} +\d+ \d\d:\d\d/g, "DATE")
    .replace(/\b\d+[smhd]( \d+[sm])?\b( ago)?|just now/g, "TIME")
    .replace(/add-tax-\w+/g, "TOKEN")
    .replace(/ +/g, " ");

for (const [page, { home, blocks }] of Object.entries(SHOWN)) {
  test(`${page} shows what carrycost prints`, (t) => {
    const box = sandbox(t);
    home?.(box);
    const text = readFileSync(join(root, page), "utf8");
    const shown = text.match(TEXT_BLOCK);
    assert.equal(shown.length, blocks.length, "each text block needs its place in SHOWN");
    const current = blocks.map((block, index) => {
      if (block === TYPED) return shown[index];
      const output = block.print(box, { t, text, typed: shown[index - 1] });
      const printed = excerpt(output, block);
      return steady(printed) === steady(shown[index]) ? shown[index] : printed;
    });
    if (process.env.RECORD_DOCS) {
      writeFileSync(
        join(root, page),
        text.replace(TEXT_BLOCK, () => current.shift()),
      );
    } else {
      assert.deepEqual(shown, current);
    }
  });
}

test("no page of the guide shows output that is not checked", () => {
  const guide = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
  const showing = guide.filter((name) => readFileSync(join(root, "docs", name), "utf8").includes("```text"));
  assert.deepEqual(
    showing.filter((name) => !SHOWN[`docs/${name}`]),
    [],
  );
});
