// The docs' commands run, and their links lead somewhere.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { demo, root } from "./support/package.mjs";
import { sandbox } from "./support/sandbox.mjs";

const PAGES = ["README.md", "pkg/README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith(".md"))
  .map((page) => [page, readFileSync(join(root, page), "utf8")]);

const session = (id, project) =>
  demo(Date.now())
    .replace(/"cwd":"[^"]*"/g, `"cwd":"${project}"`)
    .replace(/"(sessionId":"|msg-|row-)(demo)?/g, `"$1${id}`);

for (const [page, text] of PAGES) {
  const blocks = [...text.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);
  // `view` runs until it is stopped, and has tests of its own.
  const script = blocks.filter((block) => /^\s*carrycost (?!view)/m.test(block)).join("");
  if (script === "") continue;
  test(`the commands in ${page} run`, (t) => {
    const box = sandbox(t);
    box.write("shop/src/cart.rs", "fn total() {}\n");
    box.write("home/.claude/projects/shop/s.jsonl", session("demo", box.project));
    box.write("home/backup/projects/shop/s.jsonl", session("demo", box.project));
    box.write("home/.claude/projects/acme/a.jsonl", session("acme", join(box.home, "clients/acme")));
    box.write("home/.claude/projects/blog/b.jsonl", session("37eb1c02", join(box.home, "blog")));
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
  for (const [page, text] of PAGES) {
    for (const [link, path, anchor] of text.matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const file = path ? join(root, dirname(page), path) : join(root, page);
      assert.ok(existsSync(file), `${page}: ${link}`);
      const headings = anchor ? [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)] : [];
      assert.ok(!anchor || headings.some(([, heading]) => anchorOf(heading) === anchor), `${page}: ${link}`);
    }
  }
});

test("the README leads to every page", () => {
  const [[, readme], ...others] = PAGES;
  assert.deepEqual(
    others.map(([page]) => page).filter((page) => !readme.includes(`(${page})`)),
    [],
  );
});
