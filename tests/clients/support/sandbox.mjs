// A temporary home and project, and the only environment that a client or carrycost gets.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { until } from "./wait.mjs";

export const CARRYCOST = fileURLToPath(new URL("../../../target/debug/carrycost", import.meta.url));

export const SOURCE = "src/cart.rs";

/** The pinned copy of a client, never one from PATH. */
export const clientPath = (name) => fileURLToPath(new URL(`../node_modules/.bin/${name}`, import.meta.url));

export function requireLoopbackOnly(interfaces = networkInterfaces()) {
  assert.deepEqual(
    Object.keys(interfaces),
    ["lo"],
    "A client runs only in a loopback-only network namespace. Use scripts/test-clients.",
  );
}

export class Sandbox {
  root = realpathSync(mkdtempSync(join(tmpdir(), "carrycost-")));
  project = join(this.root, "shop");
  env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    HOME: this.folder("home"),
    TMPDIR: this.folder("tmp"),
  };

  constructor() {
    this.write(
      `shop/${SOURCE}`,
      "// The cart.\n\npub fn total(prices: &[u32]) -> u32 {\n    prices.iter().sum()\n}\n",
    );
    this.run("git", "init", "--quiet");
  }

  folder(name) {
    const path = join(this.root, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  write(name, text) {
    this.folder(dirname(name));
    writeFileSync(join(this.root, name), text);
  }

  run(program, ...args) {
    return execFileSync(program, args, { cwd: this.project, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  /** Does not block, so that a mock in this process can answer the program. */
  runAside(program, ...args) {
    const run = promisify(execFile)(program, args, { cwd: this.project, env: this.env });
    run.child.stdin.end();
    return run;
  }

  carrycost(...args) {
    return this.run(CARRYCOST, ...args);
  }

  /** The reading of the project's newest session. */
  status() {
    return JSON.parse(this.carrycost("status", "--json"));
  }

  /** The processes that were started with this sandbox's home. */
  #processes() {
    return readdirSync("/proc").filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`HOME=${this.env.HOME}`);
      } catch {
        return false; // It is no process, or it has just ended.
      }
    });
  }

  /** Ends all that runs here. Codex leaves a daemon, and Claude Code still writes after its terminal is gone. */
  stop() {
    const ended = () => {
      const running = this.#processes();
      if (running.length > 0) spawnSync("sh", ["-c", `kill -KILL ${running.join(" ")}`]);
      return running.length === 0;
    };
    return until(ended, () => `the end of processes ${this.#processes()}`);
  }

  async remove() {
    await this.stop();
    rmSync(this.root, { recursive: true });
  }
}
