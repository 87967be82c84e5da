// The audit's split of the floor, against what the mock was really sent.
// The mock counts tokens at the bytes a token that carrycost assumes, so any difference is in the split.

import assert from "node:assert/strict";
import { test } from "node:test";
import { trustCodexHooks } from "./support/clients.mjs";
import { copier } from "./support/copies.mjs";
import {
  furnishedClaude,
  furnishedCodex,
  HOOK_TEXT,
  OWN_RULES,
  PROJECT_RULES,
} from "./support/furnished.mjs";
import { until } from "./support/wait.mjs";

const bytes = (texts) => Buffer.byteLength([texts].flat().join(""));
const textsOf = (content = []) => (typeof content === "string" ? [content] : content.map(({ text }) => text));

/** Scripts two calls, and returns what the first was sent, as `read` sorts it into tools and texts. */
function weigh(model, bytesPerToken, read) {
  const sent = {};
  const usage = (read, write) => ({ read, write, output: 10 });
  const first = (body) => {
    Object.assign(sent, read(body));
    sent.tokens = Math.round((bytes(sent.texts) + bytes(sent.tools)) / bytesPerToken);
    return { text: "First reply", usage: usage(0, sent.tokens) };
  };
  model.on("Begin", [first]);
  model.on("Go on", [() => ({ text: "Second reply", usage: usage(sent.tokens, 50) })]);
  return sent;
}

function check(t, sandbox, sent, bytesPerToken, expected, mostUnexplained) {
  const floor = JSON.parse(sandbox.carrycost("audit", "--json")).parts.find(({ name }) => name === "floor");
  const leaves = floor.parts.flatMap((group) => (group.parts.length > 0 ? group.parts : [group]));
  const size = (parts) =>
    parts.reduce((sum, { cost }) => sum + (cost / floor.cost) * sent.tokens * bytesPerToken, 0);
  for (const [kind, ending, real] of expected) {
    const group = floor.parts.filter(({ name }) => name === kind);
    const found = size(
      ending ? leaves.filter((part) => part.kind === kind && part.name.endsWith(ending)) : group,
    );
    t.diagnostic(`${kind} ${ending}: ${Math.round(found)} of ${real} bytes`);
    assert.ok(
      real > 0 && Math.abs(found - real) <= Math.max(100, 0.04 * real),
      `${kind} ${ending}: ${found}, not ${real}`,
    );
  }
  const unexplained = floor.parts.find(({ name }) => name === "unexplained").cost / floor.cost;
  t.diagnostic(`unexplained: ${(100 * unexplained).toFixed(1)}% of ${Math.round(size([floor]))} bytes`);
  assert.ok(unexplained < mostUnexplained, JSON.stringify(floor));
}

/** The bytes of the lines that start with one of `starts`. */
function lines(sent, ...starts) {
  const all = sent.texts.join("\n").split("\n");
  return bytes(
    all.filter((line) => starts.some((start) => line.startsWith(start))).map((line) => `${line}\n`),
  );
}

test("Claude Code's floor", async (t) => {
  const { sandbox, model, once } = await furnishedClaude(t);
  const sent = weigh(model, 2.25, ({ system, tools, messages }) => ({
    system: textsOf(system),
    tools: tools.map((tool) => JSON.stringify(tool)),
    texts: [system, ...messages.map(({ content }) => content)].flatMap(textsOf),
  }));
  await once("-p", "Begin");
  await once("-p", "Go on", "--continue");
  const expected = [
    ["system_prompt", "", bytes(sent.system)],
    ["tools", "", bytes(sent.tools)],
    ["instructions", "claude/CLAUDE.md", bytes(OWN_RULES)],
    ["instructions", "shop/CLAUDE.md", bytes(PROJECT_RULES)],
    ["skill", "deploy", lines(sent, "- deploy:")],
    ["agent", "reviewer", lines(sent, "- reviewer:")],
    ["mcp_server", "my-wiki", lines(sent, "## my-wiki", "How to use my-wiki", "mcp__my-wiki__")],
    ["hook", "SessionStart", bytes(HOOK_TEXT)],
  ];
  check(t, sandbox, sent, 2.25, expected, 0.02);
});

test("listing skills by name shrinks Claude Code's floor by what the audit prices", async (t) => {
  const { sandbox, model, once } = await furnishedClaude(t, { permissions: { allow: ["Bash"] } });
  const floor = 30_000;
  const usage = { read: floor, write: 0, output: 10 };
  const calls = Array(9).fill({ tool: "Bash", input: { command: "true" }, usage });
  model.on("Work", [...calls, { text: "Finished", usage }]);
  const requestBytes = async () => {
    await once("-p", "Work");
    return bytes(JSON.stringify(model.latest));
  };
  const before = await requestBytes();
  copier(sandbox, "claude/projects")(() => {});
  const { findings, parts } = JSON.parse(sandbox.carrycost("audit", "--json"));
  const rent = parts
    .filter(({ name }) => ["floor", "carried"].includes(name))
    .reduce((sum, { cost }) => sum + cost, 0);
  const priced = (findings.find(({ id }) => id === "unused").saving / rent) * floor * 2.25;

  // With this bundled skill hidden, and not just listed by name, the tools would grow by more than all else saves.
  assert.match(sandbox.carrycost("audit", "apply", "unused", "--yes"), /workflow-authoring to "name-only"/);
  const saved = before - (await requestBytes());
  t.diagnostic(`${saved} of ${before} bytes saved, ${Math.round(priced)} priced`);
  assert.ok(Math.abs(priced - saved) < 0.04 * saved, `${priced} bytes priced, ${saved} saved`);
});

test("Codex's floor", async (t) => {
  const { sandbox, model, open } = await furnishedCodex(t);
  const sent = weigh(model, 2.9, ({ input }) => ({
    tools: input.flatMap(({ tools = [] }) => tools).map((tool) => JSON.stringify(tool)),
    texts: input.flatMap(({ content }) => textsOf(content)),
  }));
  const terminal = await open();
  await trustCodexHooks(terminal);
  for (const [prompt, reply] of [
    ["Begin", "First reply"],
    ["Go on", "Second reply"],
  ]) {
    await terminal.submit(prompt);
    await terminal.shows(reply);
  }
  await until(
    () => JSON.parse(sandbox.carrycost("audit", "--json")).pricedCalls >= 2,
    () => "both calls on disk",
  );
  const expected = [
    ["system_prompt", "", bytes(sent.texts[0])],
    ["tools", "", bytes(sent.tools)],
    ["instructions", "$CODEX_HOME/AGENTS.md", bytes(OWN_RULES)],
    ["instructions", "shop/AGENTS.md", bytes(PROJECT_RULES)],
    ["skill", "deploy", lines(sent, "- deploy:")],
    ["mcp_server", "my_wiki", lines(sent, "- mcp__my_wiki")],
    ["hook", "", bytes(HOOK_TEXT)],
  ];
  check(t, sandbox, sent, 2.9, expected, 0.02);
});
