// Every setting that `audit apply` makes, in the real client: the requests change as the finding says.
// Each history is one real session ten times over, with its waste planted in the copies.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { copier } from "./support/copies.mjs";
import { furnishedClaude, furnishedCodex } from "./support/furnished.mjs";
import { step, turn } from "./support/story.mjs";

const LONG_COMMAND = "seq 6000";
/** Makes an entry dear enough to be offered alone. */
const PADDING = " Long.".repeat(1_000);

/** Checks which of `texts` the latest request holds. */
function assertSent(model, texts, wanted) {
  const request = JSON.stringify(model.latest);
  assert.deepEqual(
    texts.filter((text) => request.includes(text)),
    wanted ? texts : [],
  );
}

/** Ten calls. The first prints much, and the mock reports that in the growth of the next. */
function session(shell, uses) {
  const steps = [shell(LONG_COMMAND), ...uses];
  while (steps.length < 9) steps.push(shell("true"));
  return [...steps, { text: "Finished" }].map((step, call) => {
    const context = (call) => (call < 0 ? 0 : 30_000 + (call && 14_000 + 100 * call));
    return {
      ...step,
      usage: { read: context(call - 1), write: context(call) - context(call - 1), output: 10 },
    };
  });
}

test("Claude Code", async (t) => {
  const client = await furnishedClaude(t, {
    fastMode: true,
    permissions: { allow: ["Bash", "Skill", "mcp__tickets"] },
  });
  const { sandbox, model, once, open } = client;
  const shell = (command) => ({ tool: "Bash", input: { command } });
  const child = {
    tool: "Agent",
    input: { subagent_type: "tester", description: "Test", prompt: "Child's task", run_in_background: false },
  };
  model.on(
    "Work",
    session(shell, [
      { tool: "Skill", input: { skill: "lint" } },
      { tool: "mcp__tickets__find", input: {} },
      child,
    ]),
  );
  model.on("Probe", [child, shell(LONG_COMMAND), { text: "Finished" }]);
  await once("-p", "Work");
  const offByName = ["What reviewer is for", "How to use my-wiki", "mcp__my-wiki__"];
  const unused = ["What deploy is for", ...offByName];
  const used = ["What lint is for", "What tester is for", "How to use tickets", "mcp__tickets__"];
  assertSent(model, [...unused, ...used, "\\n5999\\n"], true);
  assertSent(model, ['"ttl":"1h"'], false);
  const plant = copier(sandbox, "claude/projects");
  const calls = (rows) => rows.filter(({ type }) => type === "assistant");
  const apply = (...ids) => sandbox.carrycost("audit", "apply", "--yes", ...ids);

  await step(t, "a bare apply leaves everything usable", async () => {
    plant(() => {});
    apply();
    model.on("Deploy", [{ tool: "Skill", input: { skill: "deploy" } }, { text: "Finished" }]);
    await once("-p", "Deploy");
    assertSent(model, ["What deploy is for"], false);
    assertSent(model, ["\\n- deploy\\n", "skills/deploy", ...offByName, ...used], true);
    await once("-p", "/deploy");
    assertSent(model, ["skills/deploy"], true);
    sandbox.carrycost("audit", "undo", "--yes");
  });

  await step(t, "an agent and a server that are chosen by name", async () => {
    plant((rows) => {
      const { attachment } = rows.find((row) => row.attachment?.type === "agent_listing_delta");
      attachment.addedLines[attachment.addedTypes.indexOf("reviewer")] += PADDING;
      rows.find((row) => row.attachment?.type === "mcp_instructions_delta").attachment.addedBlocks[0] +=
        PADDING;
    });
    apply("claude:agent:reviewer", "claude:server:my-wiki");
    await once("-p", "Probe");
    assertSent(model, offByName, false);
    assertSent(model, ["What deploy is for", ...used], true);
    sandbox.carrycost("audit", "undo", "--yes");
  });

  await step(t, "long-output, and a cache of an hour", async () => {
    plant((rows) => {
      const last = calls(rows).at(-1);
      last.timestamp = new Date(Date.parse(last.timestamp) + 600_000).toISOString();
      last.message.usage = { cache_creation_input_tokens: 45_000, output_tokens: 10 };
    });
    apply("long-output", "cache-lifetime");
    model.requests.length = 0;
    await once("-p", "Probe");
    assertSent(model, ['"ttl":"1h"'], true);
    assert.ok(model.lastToolResult().length < 10_000);
    assert.match(model.lastToolResult(), /saved to/);
    const ofChild = model.requests.find(({ body }) =>
      JSON.stringify(body.messages[0]).includes("Child's task"),
    );
    assert.doesNotMatch(JSON.stringify(ofChild.body), /"ttl":"1h"/, "a subagent keeps its own lifetime");
    model.on("Fail", [shell(`${LONG_COMMAND}; exit 1`), { text: "Finished" }]);
    await once("-p", "Fail");
    assert.doesNotMatch(model.lastToolResult(), /saved to/, "the limit leaves a failure alone");
  });

  await step(t, "a cache of five minutes, and undo", async () => {
    sandbox.carrycost("audit", "undo", "--yes");
    sandbox.env.ENABLE_PROMPT_CACHING_1H = "1";
    await once("-p", "Probe");
    assertSent(model, [...unused, '"ttl":"1h"'], true);
    plant((rows) => {
      for (const { usage } of calls(rows).map(({ message }) => message)) {
        usage.cache_creation = { ephemeral_1h_input_tokens: usage.cache_creation_input_tokens };
      }
    });
    apply("cache-lifetime");
    await once("-p", "Probe");
    assertSent(model, ['"ttl":"1h"'], false);
  });

  await step(t, "a server that is known by its tools alone", async () => {
    const server = JSON.parse(readFileSync(join(sandbox.root, "claude/.claude.json"))).mcpServers["my-wiki"];
    const servers = { mcpServers: { "old.wiki": server } };
    sandbox.write("servers.json", JSON.stringify(servers));
    const probe = () => once("-p", "Probe", "--mcp-config", join(sandbox.root, "servers.json"));
    await probe();
    assertSent(model, ["mcp__old_wiki__"], true);
    plant((rows) => {
      const { attachment } = rows.find((row) => row.attachment?.type === "deferred_tools_delta");
      attachment.addedNames.push("mcp__old_wiki__find");
      attachment.addedLines.push(`mcp__old_wiki__find${PADDING}`);
    });
    apply("claude:server:old_wiki");
    await probe();
    assertSent(model, ["mcp__old_wiki__"], false);
  });

  await step(t, "fast-mode, which only a terminal has", async () => {
    // The client would ask its vendor whether the account may use fast mode, and the mock has no accounts.
    sandbox.env.CLAUDE_CODE_SKIP_FAST_MODE_ORG_CHECK = "1";
    const speed = async () => {
      const terminal = await open();
      await terminal.shows(/❯/);
      await turn({ model, terminal }, "Hello");
      await terminal.submit("/exit");
      await terminal.exited();
      return model.latest.speed;
    };
    assert.equal(await speed(), "fast");
    plant((rows) => {
      for (const { message } of calls(rows)) message.usage.speed = "fast";
    });
    apply("fast-mode");
    assert.equal(await speed(), undefined);
  });
});

test("Codex", async (t) => {
  const { sandbox, model, once } = await furnishedCodex(t);
  const config = join(sandbox.root, "codex/config.toml");
  writeFileSync(config, `service_tier = "fast"\n${readFileSync(config, "utf8")}`);
  const shell = (cmd) => ({ tool: "exec_command", input: { cmd } });
  const readSkill = shell(`cat ${sandbox.root}/codex/skills/lint/SKILL.md`);
  model.on("Work", session(shell, [readSkill, { tool: "mcp__tickets__find", input: {} }]));
  model.on("Probe", [shell(LONG_COMMAND), { text: "Finished" }]);
  await once("exec", "Work");
  const unused = ["- deploy:", "mcp__my_wiki"];
  const fast = '"service_tier":"priority"';
  assertSent(model, [...unused, fast, "n3000"], true);

  // This version lists a skill in one short line, so the copies have the long ones of older versions.
  copier(
    sandbox,
    "codex/sessions",
  )((rows) => {
    for (const part of rows.flatMap(({ payload }) => payload.content ?? [])) {
      part.text = part.text.replace(/- (deploy|mcp__my_wiki):/, `$&${PADDING}`);
    }
  });
  sandbox.carrycost("audit", "apply", "--yes");
  await once("exec", "--strict-config", "Probe");
  assertSent(model, [fast], false);
  assertSent(model, [...unused, "n3000"], true);

  sandbox.carrycost(
    "audit",
    "apply",
    "--yes",
    "codex:skill:deploy",
    "codex:server:my_wiki",
    "codex:long-output",
  );
  await once("exec", "--strict-config", "Probe");
  assertSent(model, [...unused, "n3000"], false);
  assertSent(model, ["- lint:", "- mcp__tickets"], true);
  assert.ok(model.lastToolResult().length < 10_000);
});
