// The extension's reader, on the real wasm and a real disk, with no editor around it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, utimesSync, watch } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate, setTimeout } from "node:timers/promises";
import { Alerts, changeOverrides, compacted, History, signalOf, workspace } from "./support/extension.mjs";
import { places } from "./support/package.mjs";
import { forked, MODEL, shop, Transcript, titled } from "./support/transcript.mjs";

const CLAIMS = "home/.local/share/carrycost/overrides/.claims";
const minutesAgo = (count) => Date.now() - count * 60_000;

test("it stays with one of two sessions that write in turn, and offers the other", (t) => {
  const { box, claude, open } = workspace(t);
  const [one, two] = [9, 10].map((age, n) =>
    shop({ cwd: box.project, id: `s${n + 1}`, start: minutesAgo(age) }),
  );
  const [first, second] = [claude("s1", one.take() + titled("Mend tax")), claude("s2", two.take())];
  const { reader, look } = open();
  assert.equal(look().followed.words.name, "s1 Mend tax");
  two.start = minutesAgo(1);
  appendFileSync(second, two.call(150_000).take());
  appendFileSync(first, one.call(110_000).take());
  const { followed, head } = look(first, second);
  assert.deepEqual([followed.path, followed.status.L, head.others], [first, 110_000, 1]);
  assert.deepEqual(
    reader.sessions().map(({ words }) => words.name),
    ["s2 Fix the failing test.", "s1 Mend tax"],
  );
  assert.equal(reader.draft(first).words.name, "s1 Mend tax");
  reader.startOver();
  assert.equal(look().followed.status.L, 150_000);
});

test("a pin on another project's session is marked, and the workspace's own sessions still alert", (t) => {
  const { box, claude, open } = workspace(t);
  const [own, second] = [5, 9].map((age, n) =>
    claude(`s${n}`, shop({ cwd: box.project, id: `s${n}`, start: minutesAgo(age) }).take()),
  );
  const rows = shop({ cwd: "/srv/far", id: "far", start: minutesAgo(1) }).take();
  const far = box.write("home/.claude/projects/far/far.jsonl", rows);
  const { reader } = open();
  const look = (pinned, ...changed) => {
    const { head, alerting } = reader.refresh(changed, { pinned, isShown: false, cursor: null });
    return [head.path, head.isElsewhere, alerting.map(({ status }) => status.sessionId)];
  };
  assert.deepEqual(look(far), [far, true, ["far", "s0"]]);
  assert.deepEqual(look(far, second), [far, true, ["far", "s0", "s1"]]);
  assert.deepEqual(look(second), [second, false, ["s0", "s1"]]);
  assert.deepEqual(look(null, far), [own, false, ["s0", "s1"]]);
});

test("a notification says what holds now, comes again only for a new notice, and goes at a compaction", (t) => {
  const { box, claude, open } = workspace(t);
  const session = shop({ cwd: box.project, start: minutesAgo(30) });
  const file = claude("s1", session.take());
  const { look } = open();
  const toasts = [];
  let [told, context] = [[], 100_000];
  const alerts = new Alerts({ get: () => told, set: (all) => (told = all) }, () => {
    const toast = { isOpen: true, say: (text) => (toast.text = text), close: () => (toast.isOpen = false) };
    toasts.push(toast);
    return toast;
  });
  const append = (rows) => {
    appendFileSync(file, rows);
    alerts.update(look(file).alerting, Date.now());
    return toasts.map(({ isOpen }) => isOpen);
  };
  const growUntil = (notices) => {
    while (told.length < notices && context < 900_000) {
      context += 3_000;
      append(session.call(context).take());
    }
    return append("");
  };
  assert.deepEqual(growUntil(1), [true]);
  const first = toasts[0].text;
  assert.match(first, /^\w+.* at the next break: “s1 Fix the failing test\.”\. .*\$/);
  assert.deepEqual(growUntil(2), [true]);
  assert.notEqual(toasts[0].text, first);
  toasts[0].close();
  assert.deepEqual(append(""), [false]);
  assert.deepEqual(growUntil(3), [false, true]);
  assert.deepEqual(append(compacted(context)), [false, false]);
});

test("its signal is the binary's, with the autopilot off, on and idle, and with a handoff saved", (t) => {
  const { box, claude, codex, open } = workspace(t);
  const session = shop({ cwd: box.project, start: minutesAgo(3) });
  for (let context = 110_000; context <= 300_000; context += 10_000) session.call(context);
  const file = claude("s1", session.take());
  const other = codex({ id: "c1", context: 100_000 });
  const { reader } = open();
  const agreed = (path) => {
    const { followed, head } = reader.refresh([], { pinned: path, isShown: false, cursor: null });
    const { headline, reason } = signalOf(followed, Date.now());
    const [first, second] = box.run("status", path).split("\n");
    assert.deepEqual([first.replace(/^\S+ /, ""), second], [headline, reason]);
    return [headline, ...head.problems].join(" ");
  };
  const advice = agreed(file);
  assert.match(advice, /at the next break$/);
  box.run("autopilot", "on", "--yes");
  // Codex has too little history here for the command to choose a size.
  const record = "home/.local/share/carrycost/autopilot/record.json";
  const stored = JSON.parse(readFileSync(join(box.root, record), "utf8"));
  const key = "model_auto_compact_token_limit";
  const edit = {
    file: box.write("home/.codex/config.toml", `${key} = 150_000`),
    key: [key],
    ours: 150_000,
    made: 0,
  };
  stored.on.push({
    agent: "codex",
    folder: join(box.home, ".codex"),
    since: 0,
    size: 150_000,
    edits: [edit],
  });
  box.write(record, JSON.stringify(stored));
  assert.equal(agreed(file), advice);
  stored.on[0].since = 0;
  box.write(record, JSON.stringify(stored));
  assert.match(agreed(file), /at the next break .*its plugin has not run in this session/);
  box.startPlugin(file);
  assert.deepEqual(
    [agreed(file), agreed(other)],
    ["Autopilot restarts at your next prompt", "Autopilot compacts at 150k"],
  );
  box.write("shop/.claude/settings.json", '{"autoCompactEnabled": false}');
  assert.match(agreed(file), /at the next break The autopilot is on, but not at work: autoCompactEnabled/);
  box.write("home/.codex/config.toml", `${key} = 123_456`);
  assert.match(agreed(other), /^Keep going .*model_auto_compact_token_limit .* has changed/);
  box.run("autopilot", "off", "--yes");
  assert.equal(agreed(file), advice);
  box.run("handoff", "draft", file);
  assert.match(agreed(file), /^Saved/);
});

test("the overview offers what the binary's audit offers, before and after it is applied", (t) => {
  const { box, host, claude } = workspace(t);
  for (const id of ["s1", "s2", "s3"]) {
    const session = shop({ cwd: box.project, id, start: minutesAgo(600) });
    for (let context = 102_000; context <= 360_000; context += 2_000) session.call(context);
    claude(id, session.take());
  }
  const ids = ({ findings }) => findings.map(({ id }) => id);
  const agreed = () => {
    const offered = ids(JSON.parse(new History(host).summary([], {})).overview.audit);
    assert.deepEqual(offered, ids(JSON.parse(box.run("audit", "--json"))));
    return offered;
  };
  assert.ok(agreed().includes("autopilot"));
  box.run("audit", "apply", "--yes", "autopilot");
  assert.ok(!agreed().includes("autopilot"));
});

test("the overview adds up every project, and follows new calls and prices", (t) => {
  const { box, host, claude, codex, open } = workspace(t);
  const session = shop({ cwd: box.project, start: minutesAgo(9) });
  const file = claude("s1", session.take());
  const { look } = open();
  assert.equal(look().view.hasSeveral, "false");
  const far = codex({ id: "far", cwd: "/srv/far", context: 100_000 });
  assert.equal(look(far).view.hasSeveral, "true");
  const history = new History(host);
  const spent = (query, ...changed) =>
    JSON.parse(history.summary(changed, query)).overview.audit.pricedCost.toFixed(2);
  assert.deepEqual([spent({}), spent({ agent: "codex" })], ["1.50", "0.50"]);
  appendFileSync(file, session.call(120_000).take());
  const other = claude("s2", shop({ cwd: box.project, id: "s2", start: minutesAgo(5) }).take());
  assert.equal(spent({}, file, other), "3.10");
  assert.equal(JSON.parse(box.run("audit", "--since", "all", "--json")).pricedCost.toFixed(2), "3.10");
  const prices = `[models."${MODEL}"]\ninput = 10\noutput = 0\ncache_read = 1\n`;
  box.write("home/.config/carrycost/config.toml", prices);
  assert.equal(spent({}), "5.70");
});

test("looking at another session leaves the followed one and the notifications alone", (t) => {
  const { box, claude, open } = workspace(t);
  const own = claude("s1", shop({ cwd: box.project, start: minutesAgo(1) }).take());
  const old = claude(
    "old",
    shop({ cwd: box.project, id: "old", start: minutesAgo(30_000) })
      .call(400_000)
      .take(),
  );
  const { reader, look } = open();
  look();
  assert.deepEqual(
    JSON.parse(reader.session("old")).report.status,
    JSON.parse(box.run("status", old, "--json")),
  );
  const { head, alerting } = look();
  assert.deepEqual([head.path, head.isPinned, alerting.map(({ path }) => path)], [own, false, [own]]);
});

test("it moves to a fork that its session goes on in, whose cost is its own", (t) => {
  const { box, claude, open } = workspace(t);
  const rows = shop({ cwd: box.project, start: minutesAgo(9) }).take();
  claude("s1", rows);
  const { look } = open();
  assert.equal(look().followed.status.sessionId, "s1");
  const own = new Transcript({ cwd: box.project, id: "f1", start: Date.now() }).call(120_000).take();
  const fork = claude("f1", forked(rows, "s1", "f1") + own);
  const { status, words } = look(fork).followed;
  assert.deepEqual(status, JSON.parse(box.run("status", fork, "--json")));
  assert.equal(words.origin, "A fork of s1. Its own cost leaves out the 3 calls ($1.00) made there.");
});

test("a deleted transcript is named, no other takes its place, and it may come back", (t) => {
  const { box, claude, open } = workspace(t);
  const rows = shop({ cwd: box.project, start: minutesAgo(5) }).take() + titled("Mend tax");
  const file = claude("s1", rows);
  claude("s2", shop({ cwd: box.project, id: "s2", start: minutesAgo(9) }).take());
  const { look } = open();
  look();
  rmSync(file);
  const { followed, head } = look(file);
  assert.deepEqual([followed, head.gone, head.others, head.problems], [null, "s1 Mend tax", 1, []]);
  assert.equal(look(claude("s1", rows)).followed.status.L, 100_000);
});

test("a Codex child is never the workspace's session, and its spend is its parent's", (t) => {
  const { box, codex, open } = workspace(t);
  const child = codex({ id: "help", parent: "lead", context: 60_000 });
  const { reader, look } = open();
  assert.equal(look().followed, null);
  const lead = codex({ id: "lead", context: 100_000, start: minutesAgo(5) });
  box.write("home/.codex/session_index.jsonl", '{"id":"lead","thread_name":"Mend tax"}\n');
  const { followed, head, view } = look(lead);
  assert.deepEqual(
    [followed.words.name, followed.status.cost.toFixed(2), head.others],
    ["lead Mend tax", "0.80", 0],
  );
  assert.deepEqual([reader.sessions().length, JSON.parse(view.live).length], [1, 1]);
  rmSync(child);
  assert.equal(look().followed.status.cost.toFixed(2), "0.50");
});

test("an open folder holds the sessions of the repositories below it and of their other worktrees", (t) => {
  const { box, claude, open } = workspace(t);
  box.write("branch/.git", `gitdir: ${box.project}/.git/worktrees/branch\n`);
  box.write("code/api/.git/HEAD", "");
  box.write("codex/notes.md", "");
  for (const [age, folder] of ["branch", "code/api", "codex"].entries()) {
    claude(`s${age}`, shop({ cwd: join(box.root, folder), id: `s${age}`, start: minutesAgo(age) }).take());
  }
  const { reader } = open([box.project, join(box.root, "code")]);
  assert.deepEqual(
    reader.sessions().map(({ status }) => status.sessionId),
    ["s0", "s1"],
  );
});

test("the extension and the command change overrides at once, and no choice is lost", async (t) => {
  const { box, claude, open } = workspace(t);
  const file = claude("s1", shop({ cwd: box.project }).take());
  const { reader } = open();
  const names = Array.from({ length: 24 }, (_, n) => `typed-${n}.rs`);
  let isTyping = true;
  const typing = Promise.all(names.map((name) => box.start("exclude", name))).finally(() => {
    isTyping = false;
  });
  while (isTyping) {
    names.push(`ticked-${names.length}.rs`);
    reader.choose(file, [join(box.project, names.at(-1))], false);
    await setImmediate();
  }
  await typing;
  const folder = join(box.root, CLAIMS, "..");
  const stored = readdirSync(folder).find((name) => name.endsWith(".json"));
  const { files } = JSON.parse(readFileSync(join(folder, stored), "utf8")).overrides;
  assert.deepEqual(
    names.filter((name) => !files[join(box.project, name)]),
    [],
  );
  assert.deepEqual(readdirSync(join(box.root, CLAIMS)), []);
});

test("each waits for a claim until it is withdrawn or stale", async (t) => {
  const { box, host, claude } = workspace(t);
  const file = claude("s1", shop({ cwd: box.project }).take());
  const isIncluded = () =>
    JSON.parse(box.run("buckets", file, "--json")).files.every(({ included }) => included);
  const claim = box.write(`${CLAIMS}/other`, "");
  const claims = watch(join(box.root, CLAIMS), { persistent: false });
  const excluding = box.start("exclude", "src/tax.rs");
  await once(claims, "change");
  claims.close();
  await setTimeout(200);
  assert.equal(isIncluded(), true);
  rmSync(claim);
  await excluding;
  assert.equal(isIncluded(), false);

  utimesSync(box.write(`${CLAIMS}/other`, ""), 1e9, 1e9);
  box.run("include", "src/tax.rs");
  assert.deepEqual([isIncluded(), existsSync(claim)], [true, false]);

  const madeAt = Date.now() - places(host).claimLastsMs + 300;
  utimesSync(box.write(`${CLAIMS}/other`, ""), madeAt / 1_000, madeAt / 1_000);
  const refuse = () => assert.fail(existsSync(claim) ? "beside the claim" : "alone");
  assert.throws(() => changeOverrides(places(host), refuse), /alone/);
  assert.ok(Date.now() - madeAt >= places(host).claimLastsMs - 1);
  assert.deepEqual(readdirSync(join(box.root, CLAIMS)), []);
});

test("a step report gets its errors, and a mere table of steps gets none", (t) => {
  const { reader } = workspace(t).open();
  const table = "| Step | Outcome |\n|---|---|\n| Pay | A receipt |\n";
  assert.deepEqual(reader.violations(`# How we dogfood\n\n${table}`), []);
  assert.notDeepEqual(reader.violations(`### 3. Monitor Ledger\n\n${table}`), []);
});
