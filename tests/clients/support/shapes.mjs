// The shape of a session: for each call its context, its output, the bytes of its reply's text, the seconds until the
// next call, and the bytes of the prompt before it, if there was one.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { blocks } from "./messages-api.mjs";

const textBytes = (content) =>
  blocks(content).reduce((sum, { text = "" }) => sum + Buffer.byteLength(text), 0);

/** The main thread's calls in a transcript, up to its first compaction. */
function shapeOf(transcript) {
  const calls = new Map();
  let prompt;
  for (const line of transcript.split("\n").filter(Boolean)) {
    const { type, subtype, message, timestamp, isSidechain, isMeta } = JSON.parse(line);
    if (subtype === "compact_boundary") break;
    if (isSidechain || isMeta) continue;
    if (type === "user" && textBytes(message.content) > 0)
      prompt = (prompt ?? 0) + textBytes(message.content);
    if (type !== "assistant" || !message.usage) continue;
    const { input_tokens, cache_read_input_tokens = 0, cache_creation_input_tokens = 0 } = message.usage;
    const context = input_tokens + cache_read_input_tokens + cache_creation_input_tokens;
    if (context === 0) continue;
    if (!calls.has(message.id)) {
      calls.set(message.id, { context, prompt, reply: 0, time: Date.parse(timestamp) });
      prompt = undefined;
    }
    calls.get(message.id).output = message.usage.output_tokens;
    calls.get(message.id).reply += textBytes(message.content);
  }
  return [...calls.values()].map(({ time, ...call }, index, all) => ({
    ...call,
    seconds: Math.max(((all[index + 1]?.time ?? time) - time) / 1000, 0),
  }));
}

/** Large enough for a fixed window to save, short enough for a test, with a pause, and below the client's own threshold. */
function isWorthReplaying(shape) {
  const peak = Math.max(...shape.map(({ context }) => context));
  const hasPause = shape.some(({ seconds }) => seconds > 300);
  return shape.length >= 60 && shape.length <= 150 && peak >= 170_000 && peak <= 350_000 && hasPause;
}

/** The first `count` such sessions in `folder`, by name. */
export function realShapes(folder, count) {
  const found = [];
  for (const name of readdirSync(folder).sort()) {
    const shape = shapeOf(
      execFileSync("zstd", ["-dcf", join(folder, name)], { encoding: "utf8", maxBuffer: 2 ** 28 }),
    );
    if (isWorthReplaying(shape) && found.push(shape) === count) break;
  }
  return found;
}

/** Short turns and one long one, with two short breaks and a lunch. */
export function madeUpShape() {
  const turns = [
    [10, 60],
    [12, 420],
    [10, 30],
    [8, 4_000],
    [36, 700],
    [10, 0],
  ];
  let context = 22_000;
  return turns.flatMap(([calls, pause]) =>
    Array.from({ length: calls }, (_, call) => {
      context += 3_000;
      const isLast = call === calls - 1;
      const prompt = call === 0 ? 200 : undefined;
      return { context, prompt, output: 400, reply: isLast ? 800 : 60, seconds: isLast ? pause : 10 };
    }),
  );
}
