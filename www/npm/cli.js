#!/usr/bin/env node
// The npm package's `carrycost` command. It runs the binary in this platform's optional package.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const require = createRequire(import.meta.url);
const platform = `${process.platform}-${process.arch}`;
const name = `@carrycost/${platform}`;
const OTHER_WAY = "build it from its source with cargo install";

function fail(problem) {
  console.error(`carrycost: ${problem}`);
  process.exit(1);
}

function binary() {
  if (!(name in require("./package.json").optionalDependencies)) {
    fail(`there is no binary for ${platform}; ${OTHER_WAY}`);
  }
  try {
    return require.resolve(`${name}/carrycost${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(`${name} is missing; install again without --omit=optional. On Linux without glibc, ${OTHER_WAY}`);
  }
}

const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`cannot run the binary in ${name}: ${error.message}`));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
