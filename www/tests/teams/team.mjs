// Three machines' overlapping exports, and what any engine must make of them.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sandbox } from "../support/sandbox.mjs";
import { Transcript } from "../support/transcript.mjs";

const TEAM_COSTS = readFileSync(new URL("../../../docs/team-costs.sql", import.meta.url), "utf8");
const COUNTS = "SELECT count(*) AS all_rows, count(DISTINCT id) AS calls FROM exports";
const ONE_CALL = `SELECT schema_version, agent, session, thread_kind, CAST(day AS STRING) AS on_day,
  CAST(extract(SECOND FROM called_at) AS INTEGER) AS at_second, project, model, input_tokens, cost_usd, title
  FROM exports WHERE model = 'house-model-7'`;
const ODD_NAME = 'tax, "vat" é';

/** A transcript of calls that cost $1 each, at noon on a day of December 2026. */
function calls(count, day, options) {
  const transcript = new Transcript({ start: Date.UTC(2026, 11, day, 12), ...options });
  for (let made = 0; made < count; made++) transcript.call(200_000);
  return transcript.take();
}

/** Fills a folder with exports whose names end in `ending`. */
function exportsOfTeam(t, ending) {
  const [desktop, laptop, bobs] = [sandbox(t), sandbox(t), sandbox(t)];
  const folder = join(desktop.root, "team");
  mkdirSync(folder);
  const add = (machine, name, text) => machine.write(`home/.claude/projects/any/${name}.jsonl`, text);
  const send = (machine, name, ...flags) =>
    machine.run("usage", "export", join(folder, `${name}.${ending}`), ...flags);

  const cart = { id: "cart", cwd: "/home/ann/shop" };
  add(desktop, "cart", calls(2, 1, cart));
  send(desktop, "ann-monday", "--label", "ann");
  add(desktop, "cart", calls(3, 1, cart));
  add(
    desktop,
    "cart/subagents/agent-a",
    calls(1, 1, { ...cart, agent: "a", start: Date.UTC(2026, 11, 1, 13) }),
  );
  send(desktop, "ann-friday", "--label", "ann");
  // The laptop has a copy of the desktop's session, which it knows nothing else about.
  add(laptop, "cart", calls(3, 1, cart));
  add(laptop, "tax", calls(2, 7, { id: "tax", cwd: `/Users/ann/${ODD_NAME}` }));
  send(laptop, "ann-laptop", "--label", "ann");
  add(bobs, "pay", calls(5, 6, { id: "pay", cwd: "/work/shop" }));
  add(bobs, "own", calls(1, 6, { id: "own", cwd: "/work/shop", model: "house-model-7" }));
  send(bobs, "bob", "--label", "bob");
  send(bobs, "bob-redacted", "--label", "bob", "--redact");
  send(sandbox(t), "newcomer", "--label", "cy");
  return folder;
}

/** `query(folder, ending, statements)` gives each statement's rows, with the folder's files as `exports`. */
export function testEngine(engine, query) {
  for (const ending of ["parquet", "csv"]) {
    test(`${engine} counts each call of three machines' ${ending} files once`, (t) => {
      const statements = [TEAM_COSTS, COUNTS, `${ONE_CALL} AND project IS NOT NULL`];
      const [costs, counts, one] = query(exportsOfTeam(t, ending), ending, statements);
      assert.deepEqual(counts, [{ all_rows: 23, calls: 12 }]);
      assert.deepEqual(costs.map(Object.values), [
        ["ann", "shop", "2026-11-30", 4, 4, 0],
        ["bob", "shop", "2026-11-30", 6, 5, 1],
        ["ann", ODD_NAME, "2026-12-07", 2, 2, 0],
      ]);
      assert.deepEqual(one.map(Object.values), [
        [1, "claude", "own", "main", "2026-12-06", 5, "shop", "house-model-7", 200_000, null, null],
      ]);
    });
  }
}
