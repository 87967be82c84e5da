// The autopilot's extension in the real Pi, with a script in the place of carrycost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { filler } from "./support/billed-claude.mjs";
import { BilledPi } from "./support/billed-pi.mjs";
import { messagesApi } from "./support/messages-api.mjs";
import { PiStandIn, setUpPi } from "./support/pi.mjs";
import { SOURCE } from "./support/sandbox.mjs";
import { log, summary } from "./support/stand-in.mjs";
import { step, turn } from "./support/story.mjs";

const READ = { tool: "read", input: { path: SOURCE } };
const DONE = { text: "Done" };
const KEEP_LIST = "Keep the open tasks";

const SUMMARY = summary(KEEP_LIST);

/** A request's conversation, with one text for each message. */
const said = ({ messages }) =>
  messages
    .filter(({ role }) => role !== "system")
    .map(({ content }) => content.map((block) => block.text ?? block.type).join("\n"));

const summaryRequests = (model) => model.requests.filter(({ main }) => !main);

/** The requests of one `pi -p`, which must print no complaint. */
async function requestsOf({ model, print }, ...args) {
  model.requests.length = 0;
  assert.equal((await print(...args)).stderr, "");
  return model.requests.map(({ body }) => body);
}

test("Pi restarts as it is told", async (t) => {
  const { sandbox, model, open } = await setUpPi(t);
  const standIn = new PiStandIn(sandbox);
  const terminal = await open();
  const session = { model, terminal };
  const restarts = () => standIn.asked("restarted").map(({ kind }) => kind);
  await terminal.shows("claude-opus");
  await turn(session, "Work on the cart", [READ, READ]);

  await step(t, "a log replaces the conversation before the prompt, and takes one line", async () => {
    standIn.next("prompt", log("The first log"));
    const before = model.requests.length;
    await turn(session, "Round at checkout");
    assert.equal(model.requests.length, before + 1);
    const [first, ...rest] = said(model.latest);
    assert.ok(first.includes(log("The first log").restart.text));
    assert.deepEqual(rest, ["Round at checkout"]);
    assert.match(terminal.screen(), /The line for a log\s+Round at checkout\s+Reply/);
    assert.doesNotMatch(terminal.screen(), /The first log/);
    assert.deepEqual(restarts(), ["log"]);
  });

  await step(t, "a prompt that waited in the queue gets a log too", async () => {
    const wait = { tool: "bash", input: { command: "until [ -e queued ]; do sleep 0.1; done" } };
    model.on("Wait for me", [wait, DONE]);
    model.on("Refunds", [{ text: "Paid back" }]);
    standIn.next("prompt", {}, log("The second log"));
    await terminal.submit("Wait for me");
    await terminal.shows("-e queued");
    terminal.press("Refunds");
    terminal.press("M-Enter");
    await terminal.shows("Follow-up: Refunds");
    sandbox.write("shop/queued", "");
    await terminal.shows("Paid back");
    const [first, ...rest] = said(model.latest);
    assert.ok(first.includes(log("The second log").restart.text));
    assert.deepEqual(rest, ["Refunds"]);
    assert.deepEqual(restarts(), ["log", "log"]);
  });

  await step(t, "the user's /compact is Pi's own", async () => {
    await turn(session, "Add a test", [READ]);
    await terminal.submit("/compact mind the tax");
    await terminal.until(() => !terminal.screen().includes("Add a test"), "the compaction");
    assert.match(said(summaryRequests(model).at(-1).body)[0], /Additional focus: mind the tax$/);
    assert.deepEqual(restarts(), ["log", "log"]);
  });

  await step(t, "a run goes on by itself after a summary", async () => {
    standIn.next("step", {}, SUMMARY);
    model.on("Rename it all", [READ, READ, READ]);
    model.otherwise = { text: "Went on" };
    await terminal.submit("Rename it all");
    await terminal.shows(/The line for a summary\s+Went on/);
    assert.deepEqual(said(model.latest).slice(1), ["tool_use", "tool_result"]);
    assert.deepEqual(restarts(), ["log", "log", "summary"]);
  });

  await step(t, "after /tree, no log is made of the branch that was left", async () => {
    await turn(session, "Try one way", [READ]);
    standIn.next("prompt", log("The other branch"));
    await terminal.submit("/tree");
    await terminal.shows("Session Tree");
    terminal.press("Up");
    terminal.press("Enter");
    await terminal.shows("No summary");
    terminal.press("Enter");
    await terminal.shows("Navigated");
    await turn(session, "Try another way");
    assert.doesNotMatch(JSON.stringify(model.latest), /The other branch/);
  });
});

test("a summary makes the requests that Pi's own compaction makes", async (t) => {
  const pi = await setUpPi(t);
  const run = (context) => {
    pi.model.on("Work on the cart", [READ, DONE]);
    pi.model.on("Rename it all", [READ, { ...READ, usage: { read: context, write: 0, output: 1 } }]);
    return requestsOf(pi, "Work on the cart", "Rename it all");
  };
  const standIn = new PiStandIn(pi.sandbox);
  const own = await run(990_000);
  assert.equal(summaryRequests(pi.model).length, 2);
  assert.deepEqual(standIn.asked("restarted"), []);

  standIn.next("step", {}, {}, SUMMARY);
  const ours = JSON.stringify(await run(100_000)).split(`\\n\\nAdditional focus: ${KEEP_LIST}`);
  assert.equal(ours.length, 3, "both summary requests have the instructions");
  assert.deepEqual(JSON.parse(ours.join("")), own);
});

test("a faulty program changes no request", async (t) => {
  const pi = await setUpPi(t);
  const faults = {
    "no JSON": "echo nonsense",
    "no answer": "true",
    null: "echo null",
    "a crash": `printf %s '${JSON.stringify(log("Then it crashed"))}'; kill -SEGV $$`,
    "a number for a text": { restart: { kind: "summary", text: 1, shown: "" } },
    "an empty log": { restart: { kind: "log", text: "", shown: "" } },
    "half a log": { restart: { kind: "log", text: "<carrycost-log>\nUser:", shown: "" } },
  };
  const prompts = ["the start", ...Object.keys(faults), "the other moment's answer"].map(
    (name) => `Try ${name}`,
  );
  for (const prompt of prompts) pi.model.on(prompt, [READ, DONE]);
  pi.model.on("Try a hang", [READ, READ, READ, DONE]);
  const run = () => requestsOf(pi, ...prompts, "Try a hang");
  const usual = await run();

  const standIn = new PiStandIn(pi.sandbox);
  standIn.next("prompt", {}, ...Object.values(faults), SUMMARY);
  standIn.next("step", {}, ...Object.values(faults), log("Inside a run"), "exec sleep 600");
  assert.deepEqual(await run(), usual);
  assert.equal(standIn.asked("step").length, prompts.length + 1, "a run waits for a hang only once");
  assert.deepEqual(standIn.asked("restarted"), []);
});

test("a summary that fails or is interrupted leaves the conversation whole", async (t) => {
  // As main requests, those for a summary can be scripted.
  const { sandbox, model, open } = await setUpPi(t, { ...messagesApi, isMain: () => true });
  const standIn = new PiStandIn(sandbox);
  const terminal = await open();
  const session = { model, terminal };
  await terminal.shows("claude-opus");

  model.on(KEEP_LIST, [() => assert.fail("The request is refused")]);
  standIn.next("step", SUMMARY);
  await turn(session, "Work on the cart", [READ, READ, READ]);
  assert.equal(standIn.asked("step").length, 1, "a run tries a failing summary only once");

  model.on(KEEP_LIST, [{ text: "Half a summ", hang: true }]);
  standIn.next("step", SUMMARY);
  model.on("Rename it all", [READ]);
  await terminal.submit("Rename it all");
  await terminal.shows("carrycost: summarising");
  await terminal.until(() => said(model.latest)[0].includes(KEEP_LIST), "the request for a summary");
  terminal.press("Escape");
  await terminal.shows(/aborted/i);

  await turn(session, "Go on");
  assert.equal(said(model.latest)[0], "Work on the cart");
  assert.deepEqual(standIn.asked("restarted"), []);
});

test("Pi's settings and flags are obeyed", async (t) => {
  const pi = await setUpPi(t);
  const prompts = ["Work on the cart", "Round at checkout"];
  for (const prompt of prompts) pi.model.on(prompt, [READ, DONE]);
  const usual = await requestsOf(pi, ...prompts);
  const standIn = new PiStandIn(pi.sandbox);
  const cases = [
    ["with compaction off", { enabled: false, keepRecentTokens: 1 }, []],
    ["when all is recent enough to keep", {}, []],
    ["with no transcript", { keepRecentTokens: 1 }, ["--no-session"]],
  ];
  for (const [name, compaction, flags] of cases) {
    await t.test(`nothing changes ${name}`, async () => {
      pi.configure({ compaction });
      standIn.next("prompt", {}, log("The first log"));
      standIn.next("step", SUMMARY, SUMMARY);
      assert.deepEqual(await requestsOf(pi, ...flags, ...prompts), usual);
    });
  }
});

test("Pi still warms its cache after a log, and the idle time counts from that", async (t) => {
  const pi = await BilledPi.setUp(t);
  pi.sandbox.carrycost("install", "--yes", "--agent", "pi");
  const standIn = new PiStandIn(pi.sandbox);
  const session = pi.converse();
  const replies = [DONE, DONE, READ, DONE, DONE];
  pi.replies.call = () => {
    pi.time.called(0);
    return { parts: [replies.shift()], output: 1 };
  };
  standIn.next("prompt", {}, {}, log("The first log"));
  for (const tokens of [10, 60_000, 150_000]) await session.send(filler(tokens));
  await pi.time.pass(600);
  await session.send("Go on");
  await session.end();
  assert.equal(standIn.asked("restarted").length, 1);
  assert.equal(pi.of("ping").length, 2);
  const idle = standIn.asked("prompt").map(({ idle_seconds }) => idle_seconds);
  assert.equal(idle[0], null);
  assert.ok(idle[3] > 0 && idle[3] < 270, `idle for ${idle[3]} seconds`);
});
