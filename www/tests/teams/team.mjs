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

/** The rows of the team's SQL, as `carrycost usage` gives them. */
function builtIn(t, folder) {
  const { rows } = JSON.parse(sandbox(t).run("usage", folder, "--by", "person,project,week", "--json"));
  const rounded = (cost) => Math.round(cost * 1e6) / 1e6;
  return rows.map((row) => [
    row.person,
    row.project,
    row.week,
    row.calls,
    rounded(row.pricedCost),
    row.unpricedCalls,
  ]);
}

/** Adds what only the rule for overlaps, the exporter's zone and the exporter's prices decide. */
function addHardCases(t, folder, ending) {
  const [dee, eve] = [sandbox(t), sandbox(t)];
  const send = (machine, name, ...flags) =>
    machine.run("usage", "export", join(folder, `${name}.${ending}`), ...flags);
  // Noon on a Sunday in UTC is Monday for Dee.
  dee.write("home/.claude/projects/any/far.jsonl", calls(3, 13, { id: "far", cwd: "/dee/far" }));
  dee.write("home/.config/carrycost/config.toml", "[usage]\nprice_multiplier = 0.5\n");
  send(dee, "dee", "--label", "dee", "--tz", "+13:00");
  // Eve holds two of Bob's calls and exports last. Her own export has no label, and no project.
  eve.write("home/.claude/projects/any/pay.jsonl", calls(2, 6, { id: "pay", cwd: "/eve/shop" }));
  send(eve, "eve", "--label", "eve");
  eve.write("home/.claude/projects/any/solo.jsonl", calls(1, 9, { id: "solo", cwd: "/eve/solo" }));
  send(eve, "nameless", "--redact");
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
        [2, "claude", "own", "main", "2026-12-06", 5, "shop", "house-model-7", 200_000, null, null],
      ]);
    });

    test(`${engine} and carrycost usage make the same of a team's ${ending} files`, (t) => {
      const folder = exportsOfTeam(t, ending);
      addHardCases(t, folder, ending);
      const costs = query(folder, ending, [TEAM_COSTS])[0].map(Object.values);
      assert.deepEqual(builtIn(t, folder).sort(), costs.sort());
      assert.deepEqual(
        costs.filter(([person]) => !["ann", "bob"].includes(person)),
        [
          [null, null, "2026-12-07", 1, 1, 0],
          ["dee", "far", "2026-12-14", 3, 1.5, 0],
          ["eve", "shop", "2026-11-30", 2, 2, 0],
        ],
      );
    });
  }
}
