// A lighter floor: tools that wait behind ToolSearch, and skills that are listed by name.

import type { EngineInterface, PromptAttachmentResult, ToolDescribeResult } from "claude-code";
import { ask, askAtStart, keepsTranscript } from "./program.ts";

const freshFloor = () => ({
  /** What was taken out of each request, by tool or skill. The client asks again after a compaction. */
  bytes: new Map<string, number>(),
  hasReply: false,
  isResumed: undefined as Promise<boolean> | undefined,
});

let floor = freshFloor();

export function forgetFloor() {
  floor = freshFloor();
}

const bytesOf = (text: string) => new TextEncoder().encode(text).length;

/** A deferred tool can only be loaded by ToolSearch, so without it none is deferred. */
async function toolsToDefer($: EngineInterface): Promise<string[]> {
  const { defer } = await askAtStart($);
  if (defer.length === 0) return [];
  const offered = (await $.tool.list()).map(({ name }) => name);
  if (!offered.includes("ToolSearch")) return [];
  return defer.filter((tool) => tool !== "ToolSearch" && offered.includes(tool));
}

export async function placeTool(
  $: EngineInterface,
  tool: string,
  given: ToolDescribeResult,
): Promise<ToolDescribeResult> {
  if (given.isDeferred !== undefined || !(await askAtStart($)).defer.includes(tool)) return given;
  if ((await isResumed($)) || !(await toolsToDefer($)).includes(tool)) return given;
  floor.bytes.set(`tool ${tool}`, bytesOf(given.description));
  return { ...given, isDeferred: true };
}

/** A resumed conversation keeps the floor that it began with, since a change would void the cache. */
function isResumed($: EngineInterface) {
  floor.isResumed ??= $.session.messages().then((rows) => rows.some(({ role }) => role === "assistant"));
  return floor.isResumed;
}

/** Whether this is a new conversation's first request, and the program may be asked about it already. */
async function isOpening($: EngineInterface) {
  return !floor.hasReply && !(await isResumed($)) && keepsTranscript($);
}

/** The client lists its deferred tools before it asks about ours, which the first request would then not name. */
export async function nameDeferred($: EngineInterface, listing: PromptAttachmentResult) {
  if (listing.text === null || !(await isOpening($))) return listing;
  const [heading, ...names] = listing.text.split("\n");
  const missing = (await toolsToDefer($)).filter((tool) => !names.includes(tool));
  return heading?.includes("ToolSearch") ? { text: [heading, ...missing, ...names].join("\n") } : listing;
}

export async function shortenSkills($: EngineInterface, listing: PromptAttachmentResult) {
  // The listing is sent again after a compaction.
  if (listing.text === null || !(floor.hasReply || (await isOpening($)))) return listing;
  const { shorten } = await askAtStart($);
  // A description can run over several lines.
  const entries = listing.text.split(/\n(?=- [\w:.-]+(?:: |$))/m).map((entry) => {
    const skill = shorten.find((name) => entry.startsWith(`- ${name}: `));
    if (skill === undefined) return entry;
    floor.bytes.set(`skill ${skill}`, bytesOf(entry) - bytesOf(`- ${skill}`));
    return `- ${skill}`;
  });
  return { text: entries.join("\n") };
}

/** Tells the program what the first request was spared, for its receipts. */
export async function reportFloor($: EngineInterface) {
  if (floor.hasReply) return;
  floor.hasReply = true;
  const bytes = [...floor.bytes.values()].reduce((sum, part) => sum + part, 0);
  if (bytes > 0 && !(await isResumed($))) await ask($, { moment: "lightened", bytes });
}
