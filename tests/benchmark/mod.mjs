// The time that the autopilot's mod adds to a tool call in the real Claude Code, whose model here answers at once.
// After `cargo build --release`: scripts/test-offline tests/benchmark/mod.mjs

import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { BilledClaude } from "../clients/support/billed-claude.mjs";

const PROGRAM = fileURLToPath(new URL("../../target/release/carrycost", import.meta.url));
const ROUNDS = 20;
const CALLS = 10;
const TOOL = { tool: "Bash", input: { command: "true" } };

async function contender(t, name, isOn) {
  const claude = await BilledClaude.setUp(t);
  if (isOn) claude.sandbox.run(PROGRAM, "autopilot", "on", "--yes", "--agent", "claude");
  const session = claude.converse();
  const times = [];
  const round = async () => {
    const arrivals = [];
    claude.replies.call = () => (arrivals.push(performance.now()) <= CALLS ? TOOL : { text: "Done" });
    await session.send("Go on");
    times.push(...arrivals.slice(1).map((time, call) => time - arrivals[call]));
  };
  return { name, round, median: () => times.toSorted((a, b) => a - b)[times.length / 2] };
}

test("from one request to the next, with a shell command between", async (t) => {
  const contenders = [
    await contender(t, "Claude Code alone", false),
    await contender(t, "With the mod", true),
  ];
  for (let round = 0; round < ROUNDS; round++) {
    for (const one of contenders) await one.round();
  }
  console.log("| A tool call | Median ms | Ratio of medians |\n|---|--:|--:|");
  for (const { name, median } of contenders) {
    console.log(`| ${name} | ${median().toFixed(1)} | ${(median() / contenders[0].median()).toFixed(2)} |`);
  }
});
