// Asks the carrycost program, which holds every rule. Whatever goes wrong, the answer is to do nothing.

import type { EngineInterface } from "claude-code";

const SETUP = { command: "carrycost" };

const TIMEOUT_MS = 5_000;
/** A program that hangs would otherwise hold up every request. */
const MOST_FAILURES_IN_A_ROW = 2;
/** The client writes a row of its transcript a tenth of a second late. */
export const TRANSCRIPT_LAG_MS = 250;

type Question =
  | { moment: "start" }
  | { moment: "lightened"; bytes: number }
  | { moment: "prompt"; idle_seconds: number | null }
  | { moment: "step" }
  | { moment: "idle"; idle_seconds: number; pings: number; between_turns: boolean }
  | { moment: "restarted"; kind: Restart["kind"] };

export type Restart = { kind: "log" | "summary"; text: string; shown: string };

export type Answer = {
  defer: string[];
  shorten: string[];
  idleSeconds: number | undefined;
  ping: boolean;
  restart: Restart | undefined;
};

export const isLog = (text: string) =>
  text.startsWith("<carrycost-log>\n") && text.trimEnd().endsWith("</carrycost-log>");

const fieldsOf = (value: unknown): Record<string, unknown> => (typeof value === "object" ? { ...value } : {});

const namesIn = (value: unknown) =>
  Array.isArray(value) ? value.filter((name) => typeof name === "string") : [];

function restartIn(value: unknown): Restart | undefined {
  const { kind, text, shown } = fieldsOf(value);
  if (typeof text !== "string" || typeof shown !== "string") return undefined;
  return kind === "summary" || (kind === "log" && isLog(text)) ? { kind, text, shown } : undefined;
}

function answerIn(value: unknown): Answer {
  const { defer, shorten, idle_seconds: seconds, ping, restart } = fieldsOf(value);
  return {
    defer: namesIn(defer),
    shorten: namesIn(shorten),
    idleSeconds: typeof seconds === "number" && seconds >= 1 && seconds <= 86_400 ? seconds : undefined,
    ping: ping === true,
    restart: restartIn(restart),
  };
}

let failures = 0;
let opening: Promise<Answer> | undefined;

async function run($: EngineInterface, question: Question): Promise<unknown> {
  const [id, { transcriptPath }, cwd, model, { context, rateLimits }] = await Promise.all([
    $.session.id(),
    $.session.info(),
    $.session.cwd(),
    $.session.model(),
    $.session.usage(),
  ]);
  if (!transcriptPath) return {};
  const session = { agent: "claude", session_id: id, transcript_path: transcriptPath, cwd, model };
  const quota =
    rateLimits.length > 0 ? Math.max(...rateLimits.map(({ percentUsed }) => percentUsed)) : undefined;
  const counts = { context: context.tokens, window: context.window, quota_used: quota };
  const stdin = JSON.stringify({ ...session, ...counts, ...question });
  const argv = [SETUP.command, "autopilot", "ask"];
  const { exitCode, stdout } = await $.process.run(argv, { stdin, timeoutMs: TIMEOUT_MS });
  if (exitCode !== 0) throw new Error(`carrycost ended with status ${exitCode}`);
  return JSON.parse(stdout);
}

export async function ask($: EngineInterface, question: Question): Promise<Answer> {
  if (failures >= MOST_FAILURES_IN_A_ROW) return answerIn({});
  try {
    const answer = answerIn(await run($, question));
    failures = 0;
    return answer;
  } catch {
    failures += 1;
    return answerIn({});
  }
}

/**
 * With `-p --no-session-persistence` the client names a transcript and never writes it. Without a terminal, that
 * cannot be told from a new session until the first prompt has entered.
 */
export async function keepsTranscript($: EngineInterface) {
  return (await $.session.surface()) !== null || $.fs.exists((await $.session.info()).transcriptPath);
}

async function open($: EngineInterface) {
  if (!(await keepsTranscript($))) await $.clock.sleep(TRANSCRIPT_LAG_MS);
  return (await keepsTranscript($)) ? ask($, { moment: "start" }) : answerIn({});
}

/** The answer that holds for the whole session. It is asked for once. */
export function askAtStart($: EngineInterface): Promise<Answer> {
  opening ??= open($).catch(() => answerIn({}));
  return opening;
}

export function forgetAnswers() {
  failures = 0;
  opening = undefined;
}
