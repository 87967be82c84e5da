// The docs' commands run, and their links lead somewhere.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { test } from "node:test";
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

for (const [page, text] of PAGES) {
  const blocks = [...text.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);
  // `view` and `watch` run until they are stopped, and have tests of their own.
  const script = blocks.filter((block) => /^\s*carrycost (?!view|watch)/m.test(block)).join("");
  if (script === "") continue;
  test(`the commands in ${page} run`, (t) => {
    const box = sandbox(t);
    box.write("shop/src/cart.rs", "fn total() {}\n");
    box.write("home/.claude/projects/shop/s.jsonl", session("demo", box.project));
    box.write("home/backup/projects/shop/s.jsonl", session("demo", box.project));
    box.write("home/.claude/projects/acme/a.jsonl", session("acme", join(box.home, "clients/acme")));
    box.write("home/.claude/projects/blog/b.jsonl", session("37eb1c02", join(box.home, "blog")));
    box.write("home/api/state/notes.txt", "");
    assert.doesNotThrow(() =>
      box.shell(
        script.replace(
          /^carrycost (install|uninstall|autopilot (on|off)|usage forget|audit (apply|undo))/gm,
          "$& --yes",
        ),
      ),
    );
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
