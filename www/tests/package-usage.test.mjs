// Usage over many sessions, as JavaScript asks for it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { test } from "node:test";
import { binary, Catalogue, caseFile, temporaryFolder, Usage } from "./support/package.mjs";

const FILES = ["steady-red", "codex-two-usage-rows", "pi-branch"].map(caseFile);
const NOW = Date.UTC(2026, 11, 1);

function usageOf(files) {
  const usage = new Usage();
  for (const file of files) assert.ok(usage.add(readFileSync(file)));
  return usage;
}

test("a report equals the command's, and a file that is added twice counts once", (t) => {
  const args = ["usage", ...FILES, "--by", "day,agent,model", "--tz", "-11", "--json"];
  const expected = JSON.parse(binary(temporaryFolder(t), args));
  const report = usageOf([...FILES, ...FILES]).report({ by: ["day", "agent", "model"] }, NOW, () => -660);
  assert.ok(report.rows.length >= FILES.length);
  assert.deepEqual(report, expected);
});

test("an audit equals the command's", (t) => {
  const expected = JSON.parse(binary(temporaryFolder(t), ["audit", ...FILES, "--json"]));
  assert.ok(expected.pricedCost > 0);
  assert.deepEqual(usageOf(FILES).audit({}, NOW), expected);
});

test("a catalogue's sessions are read, and a file that is none is named", () => {
  const folder = dirname(FILES[0]);
  const files = new Map(FILES.map((file) => [file, readFileSync(file)]));
  files.set(`${folder}/noise.jsonl`, Buffer.from("noise\n"));
  const host = {
    isWindows: () => false,
    variable: () => null,
    home: () => null,
    stamp: (path) => (files.has(path) ? { kind: "file", size: files.get(path).length, modifiedMs: 0 } : null),
    list: (path) => (path === folder ? [...files.keys()].map((file) => basename(file)) : []),
    realPath: (path) => path,
    read: (path, offset, length) => files.get(path).subarray(offset, offset + length),
  };
  const usage = new Usage();
  assert.match(usage.addAll(new Catalogue(host, [folder])).join(), /noise\.jsonl is not a transcript/);
  const whole = usageOf(FILES).report({}, NOW);
  assert.deepEqual(usage.report({}, NOW), { ...whole, missing: { ...whole.missing, unreadableFiles: 1 } });
});

test("a bad query is refused in words", () => {
  const usage = new Usage();
  assert.throws(() => usage.report({ since: "01/07/2026" }, NOW), /2026-01-07 or 2026-07-01/);
  assert.throws(() => usage.report({ by: ["colour"] }, NOW), /query\.by/);
  assert.throws(() => usage.report({}, NOW, () => "Berlin"), /offsetAt/);
});
