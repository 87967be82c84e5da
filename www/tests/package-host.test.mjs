// Finding and following sessions over a host that JavaScript supplies.

import assert from "node:assert/strict";
import { win32 } from "node:path";
import { test } from "node:test";
import * as core from "./support/package.mjs";
import { rollout, shop, Transcript } from "./support/transcript.mjs";

const { Catalogue, Follower, places, Watch } = core;

/** A Windows machine in memory, which takes either separator and any letter case, and answers with `\`. */
function windows(variables = {}) {
  const files = new Map();
  const keyOf = (path) => win32.resolve(path).toLowerCase();
  const within = (folder) => [...files].filter(([key]) => key.startsWith(`${keyOf(folder)}\\`));
  const host = {
    write(path, text) {
      files.set(keyOf(path), { path, bytes: Buffer.from(text) });
    },
    isWindows: () => true,
    variable: (name) => variables[name] ?? null,
    home: () => "C:\\Users\\Ann",
    stamp(path) {
      const size = files.get(keyOf(path))?.bytes.length;
      if (size !== undefined) return { kind: "file", size, modifiedMs: Date.UTC(2026, 11, 1) };
      return within(path).length > 0 ? { kind: "folder", size: 0, modifiedMs: 0 } : null;
    },
    list: (folder) => [
      ...new Set(within(folder).map(([, { path }]) => win32.relative(folder, path).split("\\")[0])),
    ],
    realPath: (path) => host.stamp(path) && win32.resolve(path),
    read: (path, offset, length) => files.get(keyOf(path)).bytes.subarray(offset, offset + length),
  };
  return host;
}

const NOW = Date.UTC(2026, 11, 1, 0, 10);

test("Windows has its own places, and a variable moves one", () => {
  const found = places(windows({ APPDATA: "D:\\Roaming", CODEX_HOME: "~\\work\\codex" }));
  assert.deepEqual(
    [found.settings, found.workHome, ...found.agents.slice(0, 2).map(({ folders }) => folders[0])],
    [
      "D:/Roaming/carrycost/config.toml",
      "D:/Roaming/carrycost",
      "C:/Users/Ann/.claude/projects",
      "C:/Users/Ann/work/codex/sessions",
    ],
  );
});

for (const home of ["C:\\Users\\Ann", "\\\\server\\homes\\Ann"]) {
  test(`a session in ${home} is found and followed, with its subagents and ignore rules`, () => {
    const host = Object.assign(windows(), { home: () => home });
    host.write("C:\\Work\\Shop\\.git\\HEAD", "ref");
    host.write("C:\\Work\\Shop\\.gitignore", "tax.rs\r\n");
    const catalogue = new Catalogue(host);
    // The editor spells a drive in lower case.
    const watch = new Watch(host, ["c:\\work\\shop"]);
    assert.equal(watch.update(catalogue, NOW), null);

    const folder = `${home}\\.claude\\projects\\C--Work-Shop`;
    host.write(`${folder}\\s1.jsonl`, shop({ cwd: "C:\\Work\\Shop" }).take());
    host.write(`${folder}\\s1\\subagents\\agent-a.jsonl`, new Transcript({ agent: "a" }).call(80_000).take());
    catalogue.update(`${folder.replace("C:", "c:")}\\s1\\subagents\\agent-a.jsonl`);
    catalogue.update(`${folder.replace("C:", "c:")}\\s1.jsonl`);
    assert.deepEqual(catalogue.sessions().map(win32.normalize), [`${folder}\\s1.jsonl`]);

    const follower = new Follower(host, watch.update(catalogue, NOW));
    assert.deepEqual([follower.refresh(catalogue), follower.refresh(catalogue)], [true, false]);
    const { status, buckets } = follower.report();
    assert.deepEqual([status.project, status.cost.toFixed(2)], ["C:/Work/Shop", "1.40"]);
    assert.deepEqual(
      buckets.files.filter(({ included }) => !included).map(({ name }) => name),
      ["src/tax.rs"],
    );
  });
}

test("a Codex child on Windows counts under its parent, and is not live itself", () => {
  const host = windows();
  for (const [day, id, parent] of [
    ["01", "lead"],
    ["02", "help", "lead"],
  ]) {
    const rows = rollout({ cwd: "C:\\Shop", id, parent, context: 100_000, start: NOW });
    host.write(`C:\\Users\\Ann\\.codex\\sessions\\2026\\12\\${day}\\rollout-${id}.jsonl`, rows);
  }
  const catalogue = new Catalogue(host);
  const [lead, ...others] = catalogue.live(NOW);
  const follower = new Follower(host, lead);
  follower.refresh(catalogue);
  assert.deepEqual([others, follower.status().cost.toFixed(2), follower.children().length], [[], "1.00", 1]);
  assert.deepEqual(catalogue.live(NOW + 2 * 3_600_000), []);
});

test("a host's failure, or a bad argument, is named, and the follower stays usable", () => {
  const host = windows();
  const [catalogue, follower] = [new Catalogue(host), new Follower(host, "C:\\s1.jsonl")];
  assert.throws(() => follower.refresh(catalogue), /cannot read C:\/s1.jsonl: there is no such file/);
  host.write("C:\\s1.jsonl", shop().take());
  const { read } = host;
  host.read = () => assert.fail("the disk is asleep");
  assert.throws(() => follower.refresh(catalogue), /the disk is asleep/);
  host.read = () => "text";
  assert.throws(() => follower.refresh(catalogue), /host.read: expected a Uint8Array/);
  host.read = read;
  follower.refresh(catalogue);
  assert.equal(follower.status().L, 100_000);
  assert.throws(() => new Catalogue({ ...host, list: undefined }), /host.list: expected a function/);
  assert.throws(() => new Follower(host, 7), /path: expected a string/);
  assert.throws(() => new Watch(host, "C:\\Shop"), /folders/);
});

test("figures and names are spelt as the command spells them", () => {
  const sum = { pricedCost: 1.2, unpricedCalls: 3 };
  assert.throws(() => core.formatCost({}), /status: expected/);
  assert.deepEqual([0, 0.0004, 0.05, -1.2, 1234.5, null].map(core.formatDollars), [
    "$0.00",
    "<$0.001",
    "$0.050",
    "-$1.20",
    "$1234.50",
    "unknown",
  ]);
  assert.deepEqual([950, 1_050, 167_000, 1_200_000].map(core.formatTokens), ["950", "1.1k", "167k", "1.2M"]);
  assert.deepEqual(
    [core.formatCost(sum), core.formatShortCost(sum)],
    ["$1.20 + 3 unpriced calls", "$1.20+?"],
  );
  const whole = { pricedCost: 1.2, unpricedCalls: 0, cutFiles: 0 };
  assert.deepEqual(
    [whole, { ...whole, unknownChildren: 1 }, { ...whole, isIncomplete: true }].map(core.formatShortCost),
    ["$1.20", "$1.20+?", "$1.20+?"],
  );
  assert.deepEqual([core.formatPercent(0.99), core.formatDuration(11_100.5)], ["99%", "3h 5m"]);
  assert.deepEqual(["claude", null].map(core.agentName), ["Claude Code", ""]);
});
