// The package's API, as JavaScript calls it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { caseFile, curve, demo, geometry, preview, read, Session } from "./support/package.mjs";

const END = 1_796_119_200_000;
const transcript = Buffer.from(demo(END));
const position = { L: 150_000, B_default: 50_000, g: 1_000, cRatio: 25 };

test("any split of the bytes, with readings in between, gives the result of one push", () => {
  const session = new Session();
  for (let start = 0; start < transcript.length; start += 4_099) {
    session.push(transcript.subarray(start, start + 4_099));
    session.status();
  }
  assert.deepEqual(session.report(), read(transcript).report());
});

test("a last line without its newline counts", () => {
  const text = readFileSync(caseFile("steady-red"), "utf8");
  for (const reader of ["status", "history", "buckets", "report", "statusline"]) {
    assert.deepEqual(read(text.trimEnd())[reader](), read(text)[reader]());
  }
});

test("an empty session has no reading", () => {
  const session = new Session();
  assert.equal(session.status().reason, "no_transcript");
  assert.equal(session.status().L, null);
  assert.equal(session.preview({}), null);
  assert.equal(preview(session.status(), session.buckets(), {}), null);
  assert.match(session.statusline(), /measuring/);
});

test("a subagent's file adds to the spend and not to the context", () => {
  const session = read(transcript);
  const before = session.status();
  session.pushSubagent("agent-a.jsonl", readFileSync(caseFile("one-call-three-rows")));
  assert.ok(session.status().subagents.calls > before.subagents.calls);
  assert.equal(session.status().L, before.L);
});

test("settings may be partial, and take effect", () => {
  const { model } = read(transcript).status();
  const models = { [model]: { input: 1, output: 2, cacheRead: 0.125 } };
  assert.equal(read(transcript, { models }).status().cRatio, 8);
  assert.equal(read(transcript, { cRatio: 3, floor: undefined }).status().cRatio, 3);
  assert.match(read(transcript, { statusline: { ascii: true } }).statusline(), /^[ -~\n]+$/);
  const lamp = read(transcript, { statusline: { style: "lamp" } });
  assert.equal(lamp.statusline(), read(transcript).statusline("lamp"));
  assert.match(lamp.statusline("plain"), /\$/);
});

test("a preview moves the baseline and leaves the session alone", () => {
  const session = read(transcript);
  const { status, buckets } = session.report();
  for (const [key, value] of Object.entries(session.preview({}))) assert.equal(value, status[key], key);

  const file = buckets.files.find((file) => file.included);
  const selection = { files: { [file.path]: false }, cRatio: 5 };
  const moved = preview(status, buckets, selection);
  assert.equal(moved.B_default, status.B_default - file.tokens);
  assert.equal(moved.cRatio, 5);
  assert.deepEqual(session.preview(selection), { ...moved, ...geometry(moved) });
  assert.deepEqual(preview(status, buckets, { files: new Map([[file.path, false]]), cRatio: 5 }), moved);
  assert.deepEqual(session.status(), status);
});

test("the geometry and the curve are plain functions", () => {
  const { x, dhat, u, pp } = geometry(position);
  assert.deepEqual({ x, dhat, u, pp }, { x: 3, dhat: 1, u: 2, pp: 0.25 });
  assert.equal(geometry({ ...position, L: 50_000 }).bp, null);
  const { points, sweet } = curve(position);
  assert.equal(sweet, 100_000);
  for (const { L, bp } of points) assert.ok(Math.abs(geometry({ ...position, L }).bp - bp) < 1e-9);
});

test("the demo ends when it is told to", () => {
  assert.ok(Math.abs(read(transcript).status().lastCallAt - END) < 60_000);
});

test("bad input throws an Error that names it, and the session goes on", async (t) => {
  const session = read(transcript);
  const circular = {};
  circular.models = circular;
  const refusals = [
    [() => new Session({ cratio: 3 }), /unknown setting `cratio`/],
    [() => new Session({ cRatio: -1 }), /settings\.cRatio: expected a ratio/],
    [() => new Session({ cRatio: Number.NaN }), /settings\.cRatio: .*NaN/],
    [() => new Session({ floor: "mean" }), /settings\.floor: unknown value `mean`/],
    [() => new Session({ models: { m: { input: 1 } } }), /settings\.models\.m: missing .*`output`/],
    [() => new Session({ aliases: { a: "nothing" } }), /settings\.aliases: .*"nothing"/],
    [() => new Session("cRatio = 3"), /settings: .*string/],
    [() => new Session(circular), /settings: expected plain data/],
    [() => session.push("text"), /bytes: expected a Uint8Array/],
    [() => session.push(new ArrayBuffer(8)), /bytes: expected a Uint8Array/],
    [() => session.push(), /bytes: expected a Uint8Array/],
    [() => session.pushSubagent(transcript), /name: expected a string/],
    [() => session.statusline("fancy"), /style: unknown value `fancy`/],
    [() => session.preview({ file: {} }), /selection\.file: unknown/],
    [() => session.preview({ files: { a: "no" } }), /selection\.files\.a: .*boolean/],
    [() => preview({}, session.buckets(), {}), /status: expected/],
    [() => geometry({ ...position, B_default: 0 }), /B_default: expected a positive number/],
    [() => geometry({ L: 1 }), /position: missing .*`B_default`/],
    [() => curve({ ...position, g: Number.POSITIVE_INFINITY }), /position\.g: .*inf/],
    [() => demo(), /endMs: expected Unix milliseconds/],
  ];
  for (const [call, message] of refusals) {
    await t.test(message.source, () => assert.throws(call, { name: "Error", message }));
  }
  assert.deepEqual(session.report(), read(transcript).report());
});
