// Three counts of a sandbox's tokens: the mock's, carrycost's and ccusage's. Each is `{ fresh, read, output }`.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const CCUSAGE = new URL("../node_modules/@ccusage/ccusage-linux-x64/bin/ccusage", import.meta.url);

export function served(requests) {
  const sum = (kind) => requests.reduce((total, { usage }) => total + usage[kind], 0);
  return { fresh: sum("write"), read: sum("read"), output: sum("output") };
}

export function counted(sandbox) {
  const { tokens } = JSON.parse(sandbox.carrycost("usage", "--json")).total;
  const fresh = tokens.input + tokens.cacheWrite5m + tokens.cacheWrite1h;
  return { fresh, read: tokens.cacheRead, output: tokens.output };
}

export function countedByCcusage(sandbox, agent) {
  // Its package leaves it to a launcher, which we do not install, to make the file a program.
  const program = join(sandbox.root, "ccusage");
  writeFileSync(program, readFileSync(CCUSAGE), { mode: 0o755 });
  const { totals } = JSON.parse(sandbox.run(program, agent, "daily", "--json", "--offline"));
  const [fresh, read] = [totals.inputTokens + totals.cacheCreationTokens, totals.cacheReadTokens];
  // Its output leaves out thoughts, and its total does not.
  return { fresh, read, output: totals.totalTokens - fresh - read };
}
