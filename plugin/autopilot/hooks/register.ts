// carrycost's autopilot in Claude Code: which of the client's events does what.
// The client goes on without a hook that throws.

import type { On } from "claude-code";
import { forgetFloor, nameDeferred, placeTool, reportFloor, shortenSkills } from "./floor.ts";
import { forgetAnswers } from "./program.ts";
import {
  agentStarted,
  compact,
  considerLog,
  considerSummary,
  countRequest,
  disarm,
  forgetCompactions,
  turnEnded,
} from "./restart.ts";
import { drawPrompt } from "./screen.ts";
import { awaitUser, endPause, forgetWarmth, requestAnswered, requestStarted } from "./warmth.ts";

export function register(on: On) {
  on("tool.describe", async ($, e, next) => placeTool($, e.tool, await next(e)));

  on("prompt.attachment", { type: "skill_listing" }, async ($, e, next) =>
    e.agentId === undefined ? shortenSkills($, await next(e)) : next(e),
  );

  on("prompt.attachment", { type: "deferred_tools_delta" }, async ($, e, next) =>
    e.agentId === undefined ? nameDeferred($, await next(e)) : next(e),
  );

  // A prompt that is typed during a turn joins that turn, and a background task's report is no prompt.
  let isUsersTurn = false;

  on("prompt.submit", async ($, e, next) => {
    isUsersTurn = e.turnId === undefined && ["composer", "bridge", "sdk"].includes(e.origin.kind);
    const submitted = await next(e);
    if (submitted.drop !== undefined) await disarm($);
    return submitted;
  });

  // This is the last event that the client waits for before it looks at its threshold.
  on("classic.UserPromptSubmit", async ($, e, next) => {
    const result = await next(e);
    if (isUsersTurn && e.agent_id === undefined) await considerLog($);
    return result;
  });

  on("turn.start", async ($, e, next) => {
    if (e.agentId === undefined) {
      endPause();
    } else {
      agentStarted(e.agentId);
      await disarm($);
    }
    return next(e);
  });

  on("classic.PostToolBatch", async ($, e, next) => {
    // The user's own hooks run first, so that they never see the lowered threshold.
    const result = await next(e);
    if (e.agent_id === undefined) await considerSummary($);
    return result;
  });

  on("session.compact", ($, e, next) => {
    if (e.agentId === undefined && e.trigger !== "precompute") endPause();
    return compact($, e, next);
  });

  on("turn.step", async function* ($, e, next) {
    await disarm($);
    if (e.agentId !== undefined) return yield* next(e);
    countRequest();
    await requestStarted($);
    const reply = yield* next(e);
    if (reply.usage) await Promise.all([requestAnswered($, reply.usage), reportFloor($)]);
    return reply;
  });

  on("turn.complete", async ($, e, next) => {
    if (e.agentId === undefined) awaitUser();
    await turnEnded($, e.agentId);
    return next(e);
  });

  // After /clear or /resume, the process goes on with another session.
  on("session.end", async ($, e, next) => {
    forgetAnswers();
    forgetFloor();
    forgetWarmth();
    forgetCompactions();
    await disarm($);
    return next(e);
  });

  on("ui.render", { component: "UserMessage" }, ($, e, next) => drawPrompt($, e, next));
}
