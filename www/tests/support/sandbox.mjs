// A temporary home and project, and the binary run in them with nothing of the real environment.

import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const BINARY =
  process.env.CARRYCOST_BIN ?? fileURLToPath(new URL("../../../target/debug/carrycost", import.meta.url));

export function sandbox(t) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "carrycost-viewer-")));
  const [home, project] = [join(root, "home"), join(root, "shop")];
  mkdirSync(home);
  mkdirSync(join(project, ".git"), { recursive: true });
  const options = { cwd: project, env: { HOME: home, TZ: "UTC", NO_COLOR: "1" } };
  const stops = [];
  const servers = [];
  t.after(async () => {
    await Promise.all(stops.map((stop) => stop()));
    rmSync(root, { recursive: true, force: true });
  });

  return {
    root,
    home,
    project,
    /** `stop` is awaited before the folders are removed. */
    onEnd: (stop) => stops.push(stop),
    write(name, content) {
      const path = join(root, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },
    run: (...args) => execFileSync(BINARY, args, { ...options, encoding: "utf8" }),
    /** The same, without waiting for it. */
    start: (...args) => promisify(execFile)(BINARY, args, options),
    /** Asks as the autopilot's plugin does when Claude Code starts on this transcript. */
    startPlugin(transcript) {
      const id = JSON.parse(this.run("status", transcript, "--json")).sessionId;
      const question = { agent: "claude", moment: "start", session_id: id, transcript_path: transcript };
      this.shell("carrycost autopilot ask", JSON.stringify(question));
    },
    /** Runs a shell script that finds the binary on its PATH, and stops at its first failure. */
    shell(script, input = "") {
      const env = { ...options.env, PATH: `${dirname(BINARY)}:/usr/bin:/bin` };
      return execFileSync("sh", ["-ec", script], { ...options, env, input, encoding: "utf8", stdio: "pipe" });
    },
    /** Sends a signal to the servers that `view` has started. */
    signal: (name) => servers.map((server) => server.kill(name)),
    /** Starts `carrycost view` and returns the address that it prints. */
    async view(...args) {
      const stdio = ["ignore", "pipe", "inherit"];
      const server = spawn(BINARY, ["view", ...args, "--no-open"], { ...options, stdio });
      await once(server, "spawn");
      const exited = once(server, "exit");
      servers.push(server);
      stops.push(() => server.kill("SIGKILL") && exited);
      for await (const line of createInterface(server.stdout)) return line;
      throw new Error("carrycost view ended without an address");
    },
  };
}
