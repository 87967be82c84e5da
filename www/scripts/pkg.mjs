// Regenerates pkg/. With --check, fails if pkg/ is older than its sources or the wasm is too large.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  copyFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

const MAX_GZIPPED_BYTES = 800_000;
const SOURCES = ["Cargo.toml", "Cargo.lock", "src", "www/package-lock.json", "www/scripts", "www/src"];
const GENERATED = ["carrycost.js", "carrycost.d.ts", "carrycost_bg.wasm", "carrycost_bg.wasm.d.ts"];
const CRATE = "target/pkg-crate";
const STAGE = `${CRATE}/pkg`;
const STAMP = "pkg/sources.sha256";

/** @type {(path: string) => string[]} */
const filesUnder = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path).flatMap((name) => (name.startsWith(".") ? [] : filesUnder(`${path}/${name}`)))
    : [path];

/** @type {(path: string) => any} */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** @returns {string} */
function hashOfSources() {
  const hash = createHash("sha256");
  const files = SOURCES.filter(existsSync).flatMap(filesUnder);
  for (const file of files.filter((file) => !file.startsWith("src/native/")).sort()) {
    hash.update(`${file}\0${readFileSync(file, "utf8").replaceAll("\r\n", "\n")}\0`);
  }
  return hash.digest("hex");
}

/** @type {(command: string, args: string[], env?: Record<string, string>) => void} */
function run(command, args, env = {}) {
  const tools = [".tools/bin", "www/node_modules/.bin"].map((folder) => join(process.cwd(), folder));
  const PATH = [...tools, process.env.PATH].join(delimiter);
  execFileSync(command, args, { stdio: "inherit", env: { ...process.env, PATH, ...env } });
}

/** wasm-pack gets a copy that is a cdylib only: Cargo skips link-time optimisation for one that is an rlib too. */
function stageCrate() {
  rmSync(CRATE, { recursive: true, force: true });
  for (const path of ["src", "Cargo.lock", "LICENSE", "README.md"]) {
    cpSync(path, `${CRATE}/${path}`, { recursive: true, preserveTimestamps: true });
  }
  const [library] = readFileSync("Cargo.toml", "utf8").split("[[bench]]");
  writeFileSync(`${CRATE}/Cargo.toml`, library.replace('["cdylib", "rlib"]', '["cdylib"]'));
}

function buildWasm() {
  stageCrate();
  const registry = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
  const folders = readdirSync(registry).map((index) => join(registry, index) + sep);
  const flags = [
    "-Ctarget-feature=+simd128",
    ...folders.map((folder) => `--remap-path-prefix=${folder}=`),
    `--remap-path-prefix=${process.cwd()}${sep}=`,
  ];
  const options = "--target web --mode no-install --profile wasm --no-opt";
  run("wasm-pack", ["build", CRATE, ...options.split(" "), "--", "--no-default-features"], {
    CARGO_TARGET_DIR: join(process.cwd(), "target"),
    CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
  });
  // By name, the copies of a generic function lie together, which saves 6 KB compressed.
  const wasm = `${STAGE}/carrycost_bg.wasm`;
  run("wasm-opt", ["-O1", "--reorder-functions-by-name", wasm, "-o", wasm]);
  for (const file of GENERATED) copyFileSync(`${STAGE}/${file}`, `pkg/${file}`);
  copyFileSync("LICENSE", "pkg/LICENSE");
  const manifest = { ...readJson(`${STAGE}/package.json`), files: GENERATED };
  writeFileSync("pkg/package.json", `${JSON.stringify(manifest, null, 2)}\n`);
}

function build() {
  run("scripts/setup", ["pkg"]);
  const hash = hashOfSources();
  buildWasm();
  run("npm", ["--prefix", "www", "run", "--if-present", "viewer"]);
  writeFileSync(STAMP, `${hash}\n`);
}

/** @returns {string[]} What is wrong with pkg/. */
function problems() {
  const found = [];
  const size = gzipSync(readFileSync("pkg/carrycost_bg.wasm"), { level: 9 }).length;
  console.log(`pkg/carrycost_bg.wasm: ${size} bytes gzipped`);
  if (size > MAX_GZIPPED_BYTES)
    found.push(`The wasm is over its limit of ${MAX_GZIPPED_BYTES} bytes gzipped.`);
  if (!existsSync(STAMP) || readFileSync(STAMP, "utf8").trim() !== hashOfSources()) {
    found.push("pkg/ is older than its sources. Run: npm --prefix www run pkg");
  }
  return found;
}

const { values } = parseArgs({ options: { check: { type: "boolean" } } });
process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
if (!values.check) build();
for (const problem of problems()) {
  console.error(problem);
  process.exitCode = 1;
}
