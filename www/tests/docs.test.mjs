// The docs' commands print what their pages say of them, and their links lead somewhere. docs-output.test.mjs checks
// the output that the guide shows in full.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { test } from "node:test";
import { demoMonth } from "./support/demo-month.mjs";
import { demo, root } from "./support/package.mjs";
import { sandbox } from "./support/sandbox.mjs";

const MANUAL = readdirSync(join(root, "docs"), { recursive: true }).map((name) => join("docs", name));
const PAGES = new Map(
  ["README.md", "pkg/README.md", "www/vscode/README.md", ...MANUAL]
    .filter((page) => page.endsWith(".md"))
    .map((page) => [normalize(page), readFileSync(join(root, page), "utf8")]),
);

/** A page's links within the repository, each with the path of its target from the root. */
const linksOf = (page) =>
  [...PAGES.get(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].map(([link, path, anchor]) => ({
    link,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

const session = (id, project) =>
  demo(Date.now())
    .replace(/"cwd":"[^"]*"/g, `"cwd":"${project}"`)
    .replace(/"(sessionId":"|msg-|row-)(demo)?/g, `"$1${id}`);

/** What each command prints, going by its page. Every command of the guide must be here. */
const PRINTS = {
  carrycost: [/Where it went/, /What to change/],
  "carrycost demo": [/generated month/, /Where it went/],
  "carrycost install": [/Claude Code +set up statusline and hooks .*settings\.json/, /Restart the agent/],
  "carrycost doctor": [/ok +Claude Code statusline/, /ok +Claude Code hooks/],
  "carrycost uninstall": [/Claude Code +remove statusline and hooks/, /history, handoffs .* are kept/],
  "carrycost audit": [/Carried +\$/, /Cache misses +\$/, /Floor +\$/, /What to change/],
  "carrycost usage --by project": [/^ shop .*\$19\.55/m, /^ acme /m, /^ Total /m],
  "carrycost usage --by month --since all": [/^ Month /m, /^ \d{4}-\d\d .*\$/m],
  "carrycost usage --by branch --project .": [/^ Branch /m, /\$19\.55/],
  "carrycost usage --by pr": [/^ Pull request /m, /^ Total .*\$/m],
  'carrycost usage --by week,model --since "last month" --csv': [/^week,model,/, /,claude-opus-4-6,/],
  "carrycost sessions": [/demo .*\$19\.55 +claude opus +shop/],
  "carrycost status": [/\$19\.55/, /pays back in \d+ calls/],
  "carrycost buckets": [/\.rs\b/, /In baseline/],
  "carrycost history": [/Context/i, /\b258k\b/],
  "carrycost quota": [/carrycost install/],
  "carrycost report --overview --redact -o report.html": [/^Wrote report\.html, with neutral names/],
  'carrycost audit --compare --period "last week"': [/What changed/, /Before/, /After/],
  'carrycost audit --compare --period "last week" --project shop': [/What changed/, /Before/, /After/],
  'carrycost audit --period "last week"': [/Where it went/, /What to change/],
  "carrycost status 80f163ab": [/^80f163ab Charge VAT/m, /\$25\.91/],
  "carrycost audit apply": [/gives up/, /Claude Code .*settings\.json/],
  "carrycost audit undo": [/Claude Code .*settings\.json/],
  "carrycost autopilot on": [/would have saved about \$/, /with a log of what was said \(\d+ times\)/],
  "carrycost autopilot status": [/Claude Code +on since/],
  "carrycost autopilot off --session": [/\bdemo\b/],
  "carrycost autopilot off": [/Claude Code .*carrycost-autopilot/],
  "carrycost handoff draft": [/with no model/, /<user>\nFind out how the cart computes its total/],
  "carrycost handoff prepare --summary 'Totals work' --next-task 'Add tax' --path src/cart.rs": [
    /add-tax-\w+/,
  ],
  "carrycost handoff list": [/add-tax-\w+ .* not yet +Add tax/],
  "carrycost handoff load": [/Totals work/, /Add tax/, /src\/cart\.rs/],
  "carrycost handoff search 'cart total'": [/how the cart computes its total/],
  "carrycost work cards": [/A card is one piece of work/],
  "carrycost usage team/ --by pr --person ann": [/^ Pull request /m, /^ Total .*\$/m],
  "carrycost work lane add api ~/api": [/^Added lane api/],
  "carrycost work lane retire api": [/you may delete its folder/],
};
const ASKS_FIRST = /^carrycost (install|uninstall|autopilot (on|off)|usage forget|audit (apply|undo))/;
const END_OF_OUTPUT = "-- end of output --";

for (const [page, text] of PAGES) {
  const blocks = [...text.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);
  // `view` and `watch` run until they are stopped, and have tests of their own.
  const commands = blocks
    .filter((block) => /^\s*carrycost( (?!view|watch)|$)/m.test(block))
    .flatMap((block) => block.trim().split(/(?<!\|)\n/))
    .map((line) => line.replace(/ +# .*/, ""));
  if (commands.length === 0) continue;
  test(`the commands in ${page} print what it says`, (t) => {
    const box = sandbox(t);
    box.write("shop/src/cart.rs", "fn total() {}\n");
    box.write("home/.claude/projects/shop/s.jsonl", session("demo", box.project));
    box.write("home/backup/projects/shop/s.jsonl", session("demo", box.project));
    box.write("home/.claude/projects/acme/a.jsonl", session("acme", join(box.home, "clients/acme")));
    box.write("home/.claude/projects/blog/b.jsonl", session("37eb1c02", join(box.home, "blog")));
    box.write("home/api/state/notes.txt", "");
    if (page.endsWith("weekly-review.md")) demoMonth(box);
    const script = commands.map(
      (command) => `${command.replace(ASKS_FIRST, "$& --yes")}\necho ${END_OF_OUTPUT}`,
    );
    const outputs = box.shell(script.join("\n")).split(`${END_OF_OUTPUT}\n`);
    for (const [index, command] of commands.entries()) {
      assert.ok(PRINTS[command] || dirname(page) !== "docs", `PRINTS lacks: ${command}`);
      for (const expected of PRINTS[command] ?? []) assert.match(outputs[index], expected);
    }
  });
}

test("every link leads to a file, and to a heading that it has", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of PAGES.keys()) {
    for (const { link, target, anchor } of linksOf(page)) {
      const file = join(root, target);
      assert.ok(existsSync(file), `${page}: ${link}`);
      const headings = anchor ? [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)] : [];
      assert.ok(!anchor || headings.some(([, heading]) => anchorOf(heading) === anchor), `${page}: ${link}`);
    }
  }
});

test("the README leads to the manual's index, and that to every other page", () => {
  const index = join("docs", "README.md");
  const targetsOf = (page) => linksOf(page).map(({ target }) => target);
  assert.ok(targetsOf("README.md").includes(index));
  const listed = ["README.md", index, ...targetsOf(index)];
  assert.deepEqual(
    [...PAGES.keys()].filter((page) => !listed.includes(page)),
    [],
  );
});
