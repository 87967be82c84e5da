// carrycost's autopilot in Claude Code: which of the client's events does what.
// The client goes on without a hook that throws.

import type { On } from "claude-code";
import { forgetFloor, placeTool, reportFloor, shortenSkills } from "./floor.ts";
import { askAtStart, forgetAnswers } from "./program.ts";
import {
  agentEnded,
  agentStarted,
  compact,
  considerLog,
  considerSummary,
  countRequest,
  disarm,
  forgetCompactions,
} from "./restart.ts";
import { textToDraw } from "./screen.ts";
import { endPause, forgetWarmth, requestAnswered, requestStarted } from "./warmth.ts";

export function register(on: On) {
  on("tool.describe", async ($, e, next) => placeTool($, e.tool, await next(e)));

  on("prompt.attachment", { type: "skill_listing" }, async ($, e, next) =>
    e.agentId === undefined ? shortenSkills($, await next(e)) : next(e),
  );

  on("turn.start", async ($, e, next) => {
    if (e.agentId !== undefined) {
      agentStarted(e.agentId);
      await disarm($);
      return next(e);
    }
    endPause();
    const started = await next(e);
    await askAtStart($);
    await considerLog($);
    return started;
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
    if (e.agentId !== undefined) agentEnded(e.agentId);
    await disarm($);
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

  on("ui.render", { component: "UserMessage" }, async ($, e, next) =>
    next({ ...e, props: { ...e.props, text: await textToDraw($, e.props.text) } }),
  );
}
