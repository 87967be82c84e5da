// A session that is given its host's disk.

import assert from "node:assert/strict";
import { test } from "node:test";
import { projectOf, Session } from "./support/package.mjs";
import { shop } from "./support/transcript.mjs";

function readWith(files) {
  const text = (name) => files[name] ?? null;
  const disk = {
    exists: (path) => path === "/srv/.git",
    read: text,
    stored: text,
    globalGitignore: () => null,
  };
  const session = new Session({}, disk);
  session.push(Buffer.from(shop().take()));
  const reasons = Object.fromEntries(session.buckets().files.map(({ name, reason }) => [name, reason]));
  return { session, disk, reasons };
}

test("it finds the repository, and follows its ignore rules and a saved choice", () => {
  const { session, disk, reasons } = readWith({ "/srv/.gitignore": "tax.rs\r\n" });
  assert.deepEqual([session.status().project, projectOf("/srv/shop/src", disk)], ["/srv", "/srv"]);
  assert.deepEqual(reasons, { "shop/src/cart.rs": "in_project", "shop/src/tax.rs": "gitignored" });
  const { name, text } = session.choose(["/srv/shop/src/cart.rs"], false);
  assert.equal(readWith({ [name]: text }).reasons["shop/src/cart.rs"], "user_excluded");
});

test("a path that ends in a slash is saved as a folder", () => {
  const { name, text } = readWith({}).session.choose(["/srv/shop/src/"], false);
  assert.deepEqual(JSON.parse(text).overrides.folders, { "/srv/shop/src": "exclude" });
  assert.equal(readWith({ [name]: text }).reasons["shop/src/tax.rs"], "user_excluded");
});

test("damaged overrides are named, and never replaced", () => {
  const { name } = readWith({}).session.choose([], true);
  const { session } = readWith({ [name]: "{" });
  assert.match(session.problem(), /overrides\/.*mend or delete/);
  assert.throws(() => session.choose(["/srv/shop/src/cart.rs"], false), /mend or delete/);
});

test("a linked worktree's project is the main one", () => {
  const link = (path) => (path === "/srv/shop/.git" ? "gitdir: /srv/main/.git/worktrees/shop\n" : null);
  const disk = { exists: link, read: link, stored: () => null, globalGitignore: () => null };
  const session = new Session({}, disk);
  session.push(Buffer.from(shop().take()));
  assert.deepEqual([session.status().project, projectOf("/srv/shop/src", disk)], ["/srv/main", "/srv/main"]);
});
