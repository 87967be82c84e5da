// Two readings of all the tokens in a sandbox, each as `{ input, read, write, output }`.

import { chmodSync } from "node:fs";
import { fileURLToPath } from "node:url";

const CCUSAGE = fileURLToPath(
  new URL("../node_modules/@ccusage/ccusage-linux-x64/bin/ccusage", import.meta.url),
);

export function ccusageTokens(sandbox, agent) {
  // Its package leaves that to a wrapper, which is not installed.
  chmodSync(CCUSAGE, 0o755);
  const { totals } = JSON.parse(sandbox.run(CCUSAGE, agent, "session", "--offline", "--json"));
  const { inputTokens, cacheReadTokens, cacheCreationTokens, outputTokens } = totals;
  return { input: inputTokens, read: cacheReadTokens, write: cacheCreationTokens, output: outputTokens };
}

export function ownTokens(sandbox) {
  const { tokens } = JSON.parse(sandbox.carrycost("usage", "--json")).total;
  const write = tokens.cacheWrite5m + tokens.cacheWrite1h;
  return { input: tokens.input, read: tokens.cacheRead, write, output: tokens.output };
}
