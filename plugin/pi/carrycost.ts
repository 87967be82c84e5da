// carrycost's extension for Pi: its status line, notices and handoff tools.
// `carrycost install` writes this file anew, and `carrycost uninstall` removes it.
//
// It holds no rule. It tells the program of Pi's events as Claude Code's hooks would, and shows the answers.

import { execFile } from "node:child_process";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const SETUP = { command: "carrycost", args: ["mcp"], line: ["statusline"] };

const NAME = "carrycost";
const OUR_TOOLS = `mcp__${NAME}__`;
const PATIENCE_MS = 5_000;
/** The line counts down the time that the cache has left. */
const REDRAW_MS = 30_000;
const SOURCES = { startup: "startup", new: "clear", resume: "resume", fork: "resume", reload: "resume" };

interface HookAnswer {
  decision?: "block";
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?: { additionalContext?: string };
}

function facts(ctx: ExtensionContext) {
  return {
    session_id: ctx.sessionManager.getSessionId(),
    transcript_path: ctx.sessionManager.getSessionFile(),
    cwd: ctx.cwd,
  };
}

/** What the program prints for `payload`. Null if it cannot be run, which must never stop Pi. */
function ask(args: string[], payload: object): Promise<string | null> {
  const env = { ...process.env, COLUMNS: String(process.stdout.columns ?? "") };
  return new Promise((resolve) => {
    const child = execFile(SETUP.command, args, { env, timeout: PATIENCE_MS }, (error, output) =>
      resolve(error ? null : output),
    );
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
  });
}

export default function (pi: ExtensionAPI): void {
  let timer: NodeJS.Timeout | undefined;
  /** Only the latest drawing may show, and none after the session has ended. */
  let latestDrawing = 0;

  async function draw(ctx: ExtensionContext): Promise<void> {
    if (!ctx.hasUI) return;
    const drawing = ++latestDrawing;
    const line = await ask(SETUP.line, { ...facts(ctx), client: "pi", model: { id: ctx.model?.id } });
    if (drawing !== latestDrawing) return;
    const text = line ?? `carrycost: cannot run ${SETUP.command}; run \`carrycost doctor\``;
    ctx.ui.setWidget(NAME, text.trimEnd().split("\n"), { placement: "belowEditor" });
  }

  async function hook(ctx: ExtensionContext, event: string, fields: object = {}): Promise<HookAnswer> {
    const payload = { ...facts(ctx), model: ctx.model?.id, hook_event_name: event, ...fields };
    const answer: HookAnswer = JSON.parse((await ask(["hook", "--agent", "pi"], payload)) || "{}");
    if (answer.systemMessage && ctx.hasUI) ctx.ui.notify(answer.systemMessage, "info");
    const content = answer.hookSpecificOutput?.additionalContext;
    if (content) pi.sendMessage({ customType: NAME, content, display: false });
    return answer;
  }

  pi.registerMcpServer(NAME, { command: SETUP.command, args: SETUP.args, exposure: "direct" });

  pi.registerCommand("clear", {
    description: "Start a new session, from this one's carrycost handoff if it has one",
    handler: async (_args, ctx) => {
      await ctx.newSession();
    },
  });

  pi.on("session_start", async ({ reason }, ctx) => {
    await hook(ctx, "SessionStart", { source: SOURCES[reason] });
    clearInterval(timer);
    timer = setInterval(() => draw(ctx), REDRAW_MS).unref();
    void draw(ctx);
  });

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    clearInterval(timer);
    latestDrawing++;
    await hook(ctx, "SessionEnd", { reason: reason === "new" ? "clear" : reason });
  });

  pi.on("input", async ({ text, source }, ctx) => {
    // Only a prompt that someone typed can be held, since only they can send it again.
    const prompt = source === "interactive" && ctx.hasUI ? text : undefined;
    const { decision, reason } = await hook(ctx, "UserPromptSubmit", { prompt });
    if (decision !== "block") return { action: "continue" };
    ctx.ui.notify(reason ?? "", "warning");
    return { action: "handled" };
  });

  // The server cannot tell which of a project's sessions is asking.
  pi.on("tool_call", ({ toolName, input }, ctx) => {
    if (toolName.startsWith(OUR_TOOLS)) Object.assign(input, { transcript_path: facts(ctx).transcript_path });
  });

  pi.on("tool_result", async ({ toolName, input, content }, ctx) => {
    if (toolName !== "bash" && !toolName.startsWith(OUR_TOOLS)) return;
    const output = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    await hook(ctx, "PostToolUse", { tool_name: toolName, tool_input: input, tool_response: output });
  });

  pi.on("agent_end", async (_event, ctx) => {
    await hook(ctx, "Stop");
    void draw(ctx);
  });

  // A listener to `turn_end` would stop Pi from warming the cache of a compacted conversation.
  pi.on("turn_start", (_event, ctx) => void draw(ctx));
  pi.on("session_compact", (_event, ctx) => void draw(ctx));
  pi.on("session_tree", (_event, ctx) => void draw(ctx));
  pi.on("model_select", (_event, ctx) => void draw(ctx));
}
