// The committed package, loaded, and the binary to compare it with.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { initSync, Session } from "../../../pkg/carrycost.js";

export const root = fileURLToPath(new URL("../../..", import.meta.url));

initSync({ module: readFileSync(join(root, "pkg/carrycost_bg.wasm")) });

export * from "../../../pkg/carrycost.js";

export const caseFile = (name) => join(root, `tests/cases/${name}.jsonl`);

export function read(bytes, settings) {
  const session = new Session(settings);
  session.push(Buffer.from(bytes));
  return session;
}

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "carrycost-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function binary(home, args) {
  const options = { env: { HOME: home }, cwd: home, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" };
  return execFileSync(join(root, "target/debug/carrycost"), args, options);
}
