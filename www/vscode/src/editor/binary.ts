// Finds the carrycost command and asks it for the overview, since it alone reads the stored history.

import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { binaryOn, type Host, type OverviewQuery, places } from "../../../../pkg/carrycost.js";
import type { Environment } from "../protocol.ts";
import { isWithin } from "../reader/files.ts";

const NAME = process.platform === "win32" ? "carrycost.exe" : "carrycost";
/** The first answer waits until every transcript has been read into the history. */
const ANSWER_WITHIN_MS = 600_000;
const MOST_BYTES = 256 << 20;
/** The exit status for arguments that the command does not know. */
const UNKNOWN_ARGUMENTS = 2;

export interface Surroundings {
  host: Host;
  environment: Environment;
  /** The workspace's folders. Nothing in them is run. */
  folders: string[];
}

/** A `Summary` as JSON; or else why there is none, in words that follow "The carrycost command". */
export type Stored = { summary: string } | { obstacle: string };

function realPathOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

/** Whether the workspace has a say in what `path` leads to. */
function isInWorkspace(path: string, { host, folders }: Surroundings): boolean {
  const spellings = (given: string): string[] => [given, realPathOf(given) ?? given];
  const homes = spellings(host.home() ?? "");
  // A folder that holds the whole home is the user's own, and holds their installed programs too.
  const projects = folders
    .flatMap(spellings)
    .filter((folder) => !homes.some((home) => isWithin(home, folder)));
  const ways = [...spellings(path), ...spellings(dirname(path))];
  return projects.some((folder) => ways.some((way) => isWithin(way, folder)));
}

function obstacleIn(failure: { code?: unknown; stderr?: string; killed?: boolean }, program: string): string {
  if (failure.code === UNKNOWN_ARGUMENTS) return `at ${program} is older than the extension. Update it.`;
  const said = failure.stderr
    ?.trim()
    .split("\n")
    .at(-1)
    ?.replace(/^carrycost: /, "");
  const cause = failure.killed ? "it took too long" : said || `it ended with ${failure.code}`;
  return `at ${program} gave no answer: ${cause.replace(/\.$/, "")}.`;
}

/** Tries where `install` has put the command, and then the PATH. It runs without a shell, in the home folder. */
export async function askBinary(
  around: Surroundings,
  query: OverviewQuery,
  signal?: AbortSignal,
): Promise<Stored> {
  const { host, environment } = around;
  const { version, installed } = binaryOn(host);
  // Windows spells it `Path`.
  const pathKey = Object.keys(environment).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  const listed = (environment[pathKey] ?? "").split(delimiter).filter(isAbsolute);
  const searched = listed.filter((folder) => !isInWorkspace(folder, around));
  const options = {
    cwd: host.home() ?? undefined,
    env: { ...environment, [pathKey]: searched.join(delimiter) },
    timeout: ANSWER_WITHIN_MS,
    maxBuffer: MOST_BYTES,
    windowsHide: true,
    signal,
  };
  const recorded = installed.filter((path) => isAbsolute(path) && basename(path) === NAME);
  const usual = [join(places(host).data, "bin"), ...searched].map((folder) => join(folder, NAME));
  const tried = new Set<string>();
  let obstacle: string | undefined;
  for (const program of [...recorded, ...usual]) {
    const target = realPathOf(program);
    if (target === null || tried.has(target)) continue;
    if (isInWorkspace(program, around)) {
      obstacle ??= `at ${program} is inside this workspace, so it is not run. Install it elsewhere.`;
      continue;
    }
    tried.add(target);
    try {
      const asking = ["editor-overview", version, JSON.stringify(query)];
      return { summary: (await promisify(execFile)(program, asking, options)).stdout };
    } catch (failure) {
      signal?.throwIfAborted();
      obstacle ??= obstacleIn(failure as object, program);
    }
  }
  obstacle ??= recorded[0] && `at ${recorded[0]} has moved or is gone. Run \`carrycost install\` again.`;
  return { obstacle: obstacle ?? "was not found. Install it, and run `carrycost install`." };
}
