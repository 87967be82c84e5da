// The packed npm package, served by a registry on loopback to a machine that has Node and no Rust.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import * as wasm from "../../../pkg/carrycost.js";
import { PLATFORMS } from "../../npm/platforms.mjs";
import { root } from "../support/package.mjs";
import { sandbox } from "../support/sandbox.mjs";

const isHere = ({ os, cpu }) => os === process.platform && cpu === process.arch;

/** Serves each archive in `folder` under the name in its manifest, and returns the address. */
async function registry(t, folder) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  const address = `http://127.0.0.1:${server.address().port}`;
  const packages = readdirSync(folder).map((file) => {
    const manifest = JSON.parse(execFileSync("tar", ["-xzOf", join(folder, file), "package/package.json"]));
    return { file, manifest: { ...manifest, dist: { tarball: `${address}/${file}` } } };
  });
  server.on("request", (request, response) => {
    const asked = decodeURIComponent(request.url.slice(1));
    const { file, manifest } = packages.find((it) => [it.file, it.manifest.name].includes(asked)) ?? {};
    if (!file) return response.writeHead(404).end();
    if (asked === file) return createReadStream(join(folder, file)).pipe(response);
    const { name, version } = manifest;
    response.end(
      JSON.stringify({ name, "dist-tags": { latest: version }, versions: { [version]: manifest } }),
    );
  });
  return address;
}

test("the release builds each platform that the package names", () => {
  const workflow = readFileSync(join(root, ".github/workflows/release.yml"), "utf8");
  const built = [...workflow.matchAll(/, target: ([\w-]+)/g)].map(([, target]) => target);
  assert.deepEqual(built, Object.keys(PLATFORMS));
});

test("npx carrycost", async (t) => {
  const box = sandbox(t);
  const [packed, tools] = [join(box.root, "packed"), join(box.root, "tools")];
  mkdirSync(tools);
  for (const name of ["node", "npm", "npx"])
    symlinkSync(join(dirname(process.execPath), name), join(tools, name));
  symlinkSync("/bin/sh", join(tools, "sh"));
  const env = { HOME: box.home, PATH: tools, NO_COLOR: "1", npm_config_update_notifier: "false" };
  const run = async (script) =>
    (await promisify(execFile)("/bin/sh", ["-ec", script], { cwd: box.project, env })).stdout;

  const own = Object.keys(PLATFORMS).find((target) => isHere(PLATFORMS[target]));
  const binaries = [
    `${own}=${join(root, "target/debug/carrycost")}`,
    `x86_64-pc-windows-msvc=${box.write("other", "")}`,
  ];
  execFileSync("node", [join(root, "www/npm/pack.mjs"), packed, ...binaries], { env });
  env.npm_config_registry = await registry(t, packed);
  const transcript = join(box.home, ".claude/projects/shop/demo.jsonl");
  mkdirSync(dirname(transcript), { recursive: true });

  await t.test("an empty folder gets this platform's binary only, and the same exports", async () => {
    await run("npm install --no-audit --prefix . carrycost");
    assert.deepEqual(readdirSync(join(box.project, "node_modules/@carrycost")), [
      `${process.platform}-${process.arch}`,
    ]);
    const exported = await run(
      `node -e 'import("carrycost").then((it) => console.log(Object.keys(it).join()))'`,
    );
    assert.equal(exported.trim(), Object.keys(wasm).join());
  });

  await t.test("demo, audit and the statusline run, and a failure is passed on", async () => {
    assert.match(await run(`npx carrycost demo --save ${transcript}`), /\$\d/);
    const carrycost = "node_modules/.bin/carrycost";
    assert.match(await run(`${carrycost} audit`), /\$\d/);
    assert.match(await run(`echo '{"transcript_path": "${transcript}"}' | ${carrycost} statusline`), /opus/);
    await assert.rejects(run(`${carrycost} no-such-command`), { code: 2 });
  });

  await t.test("without its optional package, it names that", async () => {
    rmSync(join(box.project, "node_modules/@carrycost"), { recursive: true });
    await assert.rejects(run("node_modules/.bin/carrycost demo"), {
      code: 1,
      stderr: /@carrycost\/\S+ is missing/,
    });
  });

  await t.test("what npx installs still works once its cache and Node are gone", async () => {
    for (const name of readdirSync(box.project)) rmSync(join(box.project, name), { recursive: true });
    assert.match(await run("npx --yes carrycost install --yes"), /copy this program/);
    for (const gone of [".npm", "../tools/node"]) rmSync(join(box.home, gone), { recursive: true });
    const { statusLine } = JSON.parse(readFileSync(join(box.home, ".claude/settings.json"), "utf8"));
    assert.match(await run(`echo '{"transcript_path": "${transcript}"}' | ${statusLine.command}`), /\$\d/);
    assert.match(await run("~/.local/share/carrycost/bin/carrycost doctor"), /prepare_handoff/);
  });
});
