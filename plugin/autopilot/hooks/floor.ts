// A lighter floor: tools that wait behind ToolSearch, and skills that are listed by name.

import type { Attachment, Engine, ToolDescription } from "claude-code";
import { ask, askAtStart } from "./program.ts";

const freshFloor = () => ({
  /** What was taken out of each request, by tool or skill. The client asks again after a compaction. */
  bytes: new Map<string, number>(),
  isTold: false,
});

let floor = freshFloor();

export function forgetFloor() {
  floor = freshFloor();
}

const bytesOf = (text: string) => new TextEncoder().encode(text).length;

/** A deferred tool can only be loaded by ToolSearch, so without it none is deferred. */
async function toolsToDefer($: Engine): Promise<string[]> {
  const { defer } = await askAtStart($);
  if (defer.length === 0) return [];
  const offered = (await $.tool.list()).map(({ name }) => name);
  if (!offered.includes("ToolSearch")) return [];
  return defer.filter((tool) => tool !== "ToolSearch" && offered.includes(tool));
}

export async function placeTool($: Engine, tool: string, given: ToolDescription): Promise<ToolDescription> {
  if (given.isDeferred !== undefined || !(await askAtStart($)).defer.includes(tool)) return given;
  if (!(await toolsToDefer($)).includes(tool)) return given;
  floor.bytes.set(`tool ${tool}`, bytesOf(given.description));
  return { ...given, isDeferred: true };
}

/** A resumed conversation's listing is asked about again, and a change to it would void the cache. */
async function hasReplies($: Engine) {
  return (await $.session.messages()).some(({ role }) => role === "assistant");
}

export async function shortenSkills($: Engine, listing: Attachment): Promise<Attachment> {
  const { shorten } = await askAtStart($);
  if (shorten.length === 0 || listing.text === null) return listing;
  if (floor.bytes.size === 0 && (await hasReplies($))) return listing;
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
export async function reportFloor($: Engine) {
  if (floor.isTold) return;
  floor.isTold = true;
  const bytes = [...floor.bytes.values()].reduce((sum, part) => sum + part, 0);
  if (bytes > 0) await ask($, { moment: "lightened", bytes });
}
