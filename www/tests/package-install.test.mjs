// The packed package, installed in an empty folder and used as its README says.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { caseFile, demo, read, root, temporaryFolder } from "./support/package.mjs";

const readme = readFileSync(join(root, "pkg/README.md"), "utf8");
const [forNode, forBundler] = [...readme.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);

test("npm pack gives a package that works", async (t) => {
  const folder = temporaryFolder(t);
  const env = { HOME: folder, PATH: process.env.PATH, npm_config_update_notifier: "false" };
  const run = (command, ...args) => execFileSync(command, args, { cwd: folder, env, encoding: "utf8" });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const archive = run("npm", "pack", "--silent", join(root, "pkg")).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${archive}`);

  await t.test("from Node", () => {
    copyFileSync(caseFile("steady-red"), join(folder, "session.jsonl"));
    writeFileSync(join(folder, "node.js"), forNode);
    const line = read(readFileSync(caseFile("steady-red"))).statusline("plain");
    assert.equal(run("node", "node.js"), `${line}\n`);
  });

  await t.test("with its types", () => {
    const source = `import { Session } from "carrycost";
      const context: number | null = new Session({ cRatio: 3 }).status().L;
      // @ts-expect-error
      new Session({ cratio: context });`;
    writeFileSync(join(folder, "typed.ts"), source);
    const options = "--strict --noEmit --module nodenext --lib esnext,dom typed.ts".split(" ");
    assert.equal(run(join(root, "www/node_modules/.bin/tsc"), ...options), "");
  });

  await t.test("through a bundler", async () => {
    const stdin = { contents: forBundler, resolveDir: folder };
    const outfile = join(folder, "bundle.js");
    await build({
      stdin,
      outfile,
      bundle: true,
      target: "es2022",
      format: "esm",
      loader: { ".wasm": "binary" },
    });
    rmSync(join(folder, "node_modules"), { recursive: true });
    assert.equal(run("node", "bundle.js"), `${read(demo(0)).status().lamp}\n`);
  });
});

test("the wasm holds no path of the machine that built it", () => {
  const wasm = readFileSync(join(root, "pkg/carrycost_bg.wasm"), "latin1");
  for (const path of [".cargo/registry", ".rustup/", root]) {
    assert.ok(!wasm.includes(path), path);
  }
});
