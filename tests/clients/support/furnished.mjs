// A client with all that a user can put into its floor: instruction files, skills, agents, hooks and MCP servers.

import { fileURLToPath } from "node:url";
import { setUpClaude, setUpCodex } from "./clients.mjs";
import { clientPath } from "./sandbox.mjs";

const SERVER = fileURLToPath(new URL("stub-server.mjs", import.meta.url));

export const OWN_RULES = "Answer briefly. ".repeat(100).trim();
export const PROJECT_RULES = "Prices are in cents. ".repeat(300).trim();
export const HOOK_TEXT = "The shop opens at nine. ".repeat(40).trim();

const described = (name) =>
  `---\nname: ${name}\ndescription: ${`What ${name} is for. `.repeat(40)}\n---\nDo it.\n`;

/** Adds `once(...args)`, which runs the client without a terminal. */
function furnish(client, agent, instructions, scope) {
  const { sandbox } = client;
  sandbox.write(`${agent}/${instructions}`, OWN_RULES);
  sandbox.write(`shop/${instructions}`, PROJECT_RULES);
  for (const skill of ["deploy", "lint"])
    sandbox.write(`${agent}/skills/${skill}/SKILL.md`, described(skill));
  for (const server of ["tickets", "my-wiki"]) {
    sandbox.run(clientPath(agent), "mcp", "add", ...scope, server, "--", process.execPath, SERVER, server);
  }
  return { ...client, once: (...args) => sandbox.runAside(clientPath(agent), ...args) };
}

const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `printf '${HOOK_TEXT}'` }] }] };

export async function furnishedClaude(t, settings = {}) {
  const client = furnish(await setUpClaude(t), "claude", "CLAUDE.md", ["--scope", "user"]);
  for (const agent of ["reviewer", "tester"])
    client.sandbox.write(`claude/agents/${agent}.md`, described(agent));
  client.sandbox.write("claude/settings.json", JSON.stringify({ hooks, ...settings }));
  return client;
}

export async function furnishedCodex(t) {
  const client = furnish(await setUpCodex(t), "codex", "AGENTS.md", []);
  client.sandbox.write("codex/hooks.json", JSON.stringify({ hooks }));
  return client;
}
