// Packs what is published to npm: pkg/ with the `carrycost` command, and a package for each binary that is named.
// Usage: node www/npm/pack.mjs FOLDER TARGET=BINARY...

import { execFileSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { PLATFORMS } from "./platforms.mjs";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const nameOf = ({ os, cpu }) => `@carrycost/${os}-${cpu}`;

const wasm = JSON.parse(readFileSync(inRepository("pkg/package.json"), "utf8"));
const [folder, ...binaries] = process.argv.slice(2);
const named = binaries.map((pair) => pair.split(/=(.*)/));
if (named.length === 0 || named.some(([target, binary]) => !(PLATFORMS[target] && binary))) {
  console.error(
    `Expected FOLDER TARGET=BINARY..., with a target among: ${Object.keys(PLATFORMS).join(", ")}`,
  );
  process.exit(1);
}

/** `files` gives the source of each file by its name in the package. */
function pack(manifest, files, executable) {
  const stage = mkdtempSync(join(tmpdir(), "carrycost-npm-"));
  try {
    for (const [name, source] of Object.entries({ LICENSE: inRepository("LICENSE"), ...files })) {
      copyFileSync(source, join(stage, name));
    }
    chmodSync(join(stage, executable), 0o755);
    const whole = { ...manifest, files: Object.keys(files) };
    writeFileSync(join(stage, "package.json"), `${JSON.stringify(whole, null, 2)}\n`);
    const options = { cwd: stage, stdio: "inherit" };
    execFileSync("npm", ["pack", "--loglevel=error", "--pack-destination", resolve(folder)], options);
  } finally {
    rmSync(stage, { recursive: true });
  }
}

mkdirSync(folder, { recursive: true });
const { version, license } = wasm;
for (const [target, binary] of named) {
  const { os, cpu, libc } = PLATFORMS[target];
  const file = os === "win32" ? "carrycost.exe" : "carrycost";
  const manifest = {
    name: nameOf({ os, cpu }),
    version,
    description: `The carrycost binary for ${target}`,
    license,
    os: [os],
    cpu: [cpu],
    libc: libc && [libc],
    // Yarn would otherwise leave it in an archive, where it cannot run.
    preferUnplugged: true,
  };
  pack(manifest, { [file]: binary }, file);
}

const optionalDependencies = Object.fromEntries(Object.values(PLATFORMS).map((it) => [nameOf(it), version]));
const files = Object.fromEntries(
  [...wasm.files, "README.md"].map((name) => [name, inRepository(`pkg/${name}`)]),
);
pack(
  { ...wasm, bin: { carrycost: "cli.js" }, optionalDependencies },
  { ...files, "cli.js": inRepository("www/npm/cli.js") },
  "cli.js",
);
