// A work ledger's files, gathered for the core. Nothing here writes.

import { join, resolve } from "node:path";
import type { WorkStore } from "../../../../pkg/carrycost.js";
import { entriesOf, statOf, textOf } from "./files.ts";

const PRIMARY = "@primary";
/** Only the binary can record an interrupt, so a turn that has written nothing for this long is not timed. */
const QUIET_MS = 10 * 60_000;

interface Lanes {
  lanes?: { name: string; home: string; retired?: boolean }[];
}

interface SessionNote {
  note?: { turn?: { transcript: string | null } | null };
}

function namesIn(folder: string, ending: string): string[] {
  return entriesOf(folder).flatMap(({ name }) => (name.endsWith(ending) ? [name] : []));
}

function hasGoneQuiet(state: string, id: string): boolean {
  // The hook overwrites this file in place, so it may be empty, or still end in a part of its old text.
  const line = textOf(join(state, `work-sessions/${id}.json`))?.split("\n")[0];
  const path = (JSON.parse(line || "{}") as SessionNote).note?.turn?.transcript;
  const transcript = path ? statOf(path) : undefined;
  return transcript !== undefined && Date.now() - transcript.mtimeMs > QUIET_MS;
}

/** The rows and live records of a home and of its lanes. A row that is there twice counts once. */
export function gather(primary: string): Required<WorkStore> {
  const store: Required<WorkStore> = { files: [], live: [] };
  const addFiles = (lane: string, folder: string): void => {
    for (const name of namesIn(folder, ".events"))
      store.files.push({ lane, text: textOf(join(folder, name)) ?? "" });
  };
  const homes = new Map([[resolve(primary), PRIMARY]]);
  for (const [home, lane] of homes) {
    const [state, copies] = [join(home, "state"), join(home, "data/work-ledger")];
    // A record is written before its row, so in this order a busy worker never seems to have lost rows.
    for (const name of namesIn(state, ".busy-gen")) {
      const id = name.slice(0, -".busy-gen".length);
      const record = {
        lane,
        id,
        gen: textOf(join(state, name)),
        state: textOf(join(state, `${id}.busy-state`)),
      };
      if (!(record.state?.includes(" state=busy") && hasGoneQuiet(state, id))) store.live.push(record);
    }
    if (lane === PRIMARY) for (const { name } of entriesOf(copies)) addFiles(name, join(copies, name));
    // A lane's finished rows have left its `state` for its own store.
    else addFiles(lane, join(copies, PRIMARY));
    addFiles(lane, join(state, "work-ledger"));
    const { lanes = [] } = JSON.parse(textOf(join(copies, ".lanes.json")) ?? "{}") as Lanes;
    for (const child of lanes.filter(({ retired }) => !retired)) {
      const folder = resolve(home, child.home);
      if (!homes.has(folder)) homes.set(folder, lane === PRIMARY ? child.name : `${lane}+${child.name}`);
    }
  }
  return store;
}
