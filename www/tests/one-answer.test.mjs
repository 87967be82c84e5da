// Every surface gives one answer to each question, on a home with forks and children.

import assert from "node:assert/strict";
import { test } from "node:test";
import { History, NodeHost, Reader, signalOf } from "./support/extension.mjs";
import { backtest, Catalogue, Follower, Usage } from "./support/package.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { forked, rollout, Transcript } from "./support/transcript.mjs";

const minutesAgo = (count) => Date.now() - count * 60_000;
const cents = (dollars) => Math.round(dollars * 100);
const moneyIn = (text) =>
  [...text.matchAll(/\$([\d,]+\.\d+)/g)].map(([, sum]) => Number(sum.replaceAll(",", "")));
const lineWith = (text, part) => text.split("\n").find((line) => line.includes(part)) ?? assert.fail(text);
const tableOf = (items, entryOf) => Object.fromEntries(items.map(entryOf));

/** Fails unless every surface has the first one's answer, which it returns. */
function agreed(answers) {
  const [first] = Object.values(answers);
  assert.deepEqual(
    answers,
    tableOf(Object.keys(answers), (surface) => [surface, first]),
  );
  return first;
}

/** Work that the cache carries: `calls` calls that each add 3,000 tokens, with a prompt and a file read now and then. */
function work(session, from, calls) {
  session.isCached = true;
  for (let n = 0; n < calls; n++) {
    if (n % 8 === 7) session.prompt("Go on.");
    if (n % 20 === 1) session.read(from + n * 3_000, `src/part-${from + n}.rs`, 300);
    else session.call(from + n * 3_000);
  }
  return session;
}

/** Two long sessions, a fork of the first, a subagent of the second, and a Codex thread with its child. */
async function livedIn(t) {
  const box = sandbox(t);
  const cwd = box.project;
  const save = (name, rows) => box.write(`home/.claude/projects/shop/${name}.jsonl`, rows);
  const begun = (id, branch, age, more) =>
    new Transcript({ cwd, id, branch, start: minutesAgo(age), ...more });
  const trunk = begun("trunk", "main", 900);
  const shared = work(trunk, 20_000, 50).take();
  trunk.start = minutesAgo(600);
  const fork = begun("fork", "feat/tax", 880).after(shared);
  const files = {
    trunk: save("trunk", shared + work(trunk.prompt("Back again."), 170_000, 60).take()),
    fork: save("fork", forked(shared, "trunk", "fork") + work(fork, 171_000, 70).take()),
    live: save("live", work(begun("live", "feat/cart", 11), 20_000, 100).take()),
  };
  save("live/subagents/agent-a1", work(begun("live", "feat/cart", 9, { agent: "a1" }), 10_000, 6).take());
  const codex = (id, options) =>
    box.write(
      `home/.codex/sessions/12/01/rollout-${id}.jsonl`,
      rollout({ cwd, id, start: minutesAgo(300), ...options }),
    );
  files.lead = codex("lead", { context: 100_000 });
  codex("help", { parent: "lead", context: 60_000 });

  const host = Object.assign(new NodeHost({}), { home: () => box.home });
  const address = new URL(await box.view());
  const http = async (route, body) => {
    const post = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    return (await fetch(new URL(`/api/${route}${address.search}`, address), body && post)).json();
  };
  const mcp = (name, given) => {
    const hello = {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "test", version: "1" },
    };
    const input = [
      { id: 1, method: "initialize", params: hello },
      { id: 2, method: "tools/call", params: { name, arguments: given } },
    ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    const [, answer] = box.shell("carrycost mcp --with usage", input.join("")).trim().split("\n");
    return JSON.parse(JSON.parse(answer).result.content[0].text);
  };
  const csv = (by) => {
    const [names, ...rows] = box.run("usage", "--by", by, "--csv").trim().split(/\r?\n/);
    const columns = names.split(",");
    return rows.map((row) => tableOf(row.split(","), (cell, n) => [columns[n], cell]));
  };
  const usage = () => {
    const all = new Usage();
    assert.deepEqual(all.addAll(new Catalogue(host)), []);
    return all;
  };
  const follow = (file) => {
    const [catalogue, follower] = [new Catalogue(host), new Follower(host, file)];
    follower.refresh(catalogue);
    return { report: follower.report(), words: follower.words(catalogue) };
  };
  const shown = (file) => {
    const { view } = new Reader(host, [cwd]).refresh([], { pinned: file, isShown: true, cursor: null });
    return { report: JSON.parse(view.report), words: JSON.parse(view.words) };
  };
  return {
    box,
    files,
    mcp,
    csv,
    usage,
    json: (...args) => JSON.parse(box.run(...args, "--json")),
    /** The overview from each surface that has one. */
    overviews: async () => ({
      http: await http("overview", {}),
      package: usage().overview({}, Date.now()),
      extension: JSON.parse(new History(host).summary([], {})).overview,
    }),
    /** What a session's page is drawn from, on each of them. */
    pages: async (id) => ({
      http: await http(`sessions/${id}`),
      package: follow(files[id]),
      extension: shown(files[id]),
    }),
  };
}

/** Each surface's answer, with `kind` in its name. */
const each = (kind, surfaces, answerOf) =>
  tableOf(Object.entries(surfaces), ([name, given]) => [`${name} ${kind}`, answerOf(given)]);

test("one answer to each question", async (t) => {
  const { box, files, json, csv, mcp, usage, overviews, pages } = await livedIn(t);
  const reports = (by) => ({
    json: json("usage", "--by", by),
    mcp: mcp("get_usage", { by: [by] }),
    package: usage().report({ by: [by] }, Date.now()),
  });

  await t.test("the total", async () => {
    const total = agreed({
      table: cents(moneyIn(lineWith(box.run("usage"), "Total"))[0]),
      "audit table": cents(moneyIn(box.run("audit"))[0]),
      "audit json": cents(json("audit").pricedCost),
      "sessions json": cents(json("sessions").pricedCost),
      csv: cents(csv("day").reduce((sum, row) => sum + Number(row.cost), 0)),
      ...each("usage", reports("day"), ({ total }) => cents(total.cost)),
      ...each("overview", await overviews(), ({ audit }) => cents(audit.pricedCost)),
    });
    assert.ok(total > 1_000);
  });

  await t.test("by branch", () => {
    const branches = ["main", "feat/tax", "feat/cart"];
    const ofRows = (rows) =>
      tableOf(branches, (name) => [name, cents(rows.find(({ branch }) => branch === name).cost)]);
    const table = box.run("usage", "--by", "branch");
    agreed({
      table: tableOf(branches, (name) => [name, cents(moneyIn(lineWith(table, ` ${name} `))[0])]),
      csv: ofRows(csv("branch")),
      ...each("usage", reports("branch"), ({ rows }) => ofRows(rows)),
    });
  });

  for (const [id, file] of Object.entries(files)) {
    await t.test(`the cost of ${id}`, async () => {
      const ofRows = (rows) => cents(rows.find(({ session }) => session === id).cost);
      const cost = agreed({
        "status json": cents(json("status", file).cost),
        "usage table": cents(moneyIn(lineWith(box.run("usage", "--by", "session"), ` ${id} `))[0]),
        "sessions table": cents(moneyIn(lineWith(box.run("sessions"), ` ${id} `))[0]),
        csv: ofRows(csv("session")),
        "mcp reading": cents(mcp("get_bucket_summary", { calling_session: id }).reading.cost_at_list_price),
        ...each("usage", reports("session"), ({ rows }) => ofRows(rows)),
        ...each("overview", await overviews(), ({ sessions }) =>
          cents(sessions.find((session) => session.id === id).pricedCost),
        ),
        ...each("page", await pages(id), ({ report }) => cents(report.status.cost)),
      });
      assert.ok(moneyIn(box.run("status", file)).map(cents).includes(cost));
    });
  }

  const savings = async () => {
    const { findings } = json("audit");
    const ofAudit = (audit) => tableOf(audit.findings, ({ id, saving }) => [id, cents(saving)]);
    const table = box.run("audit");
    return agreed({
      json: ofAudit({ findings }),
      table: tableOf(findings, ({ id, title }) => [id, cents(moneyIn(lineWith(table, title))[0])]),
      ...each("overview", await overviews(), ({ audit }) => ofAudit(audit)),
    });
  };
  const autopilotIn = ({ policies }) => policies.find(({ name }) => name === "autopilot");

  await t.test("each saving", async () => {
    const saved = await savings();
    assert.deepEqual(Object.keys(saved), ["autopilot", "cold-resumes"]);
    agreed({
      audit: saved.autopilot,
      "backtest json": cents(autopilotIn(json("backtest")).saved),
      "backtest table": cents(moneyIn(lineWith(box.run("backtest"), "The autopilot"))[0]),
      ...each("overview's rows", await overviews(), ({ sessions }) =>
        cents(sessions.reduce((sum, session) => sum + session.autopilotSaving, 0)),
      ),
    });
  });

  for (const id of ["trunk", "fork", "live"]) {
    await t.test(`what restarts would have saved in ${id}`, async () => {
      const figures = ({ cost, advice, autopilot }) => [cost, advice.saved, autopilot.saved].map(cents);
      const [cost, , saved] = agreed({
        backtest: figures(json("backtest").sessions.find(({ file }) => file === files[id])),
        ...each("page", await pages(id), ({ report: { history, status } }) =>
          figures(backtest([history], status.advice.tuning).sessions[0]),
        ),
      });
      assert.ok(saved > 0 && saved < cost);
      agreed({
        page: saved,
        ...each("overview", await overviews(), ({ sessions }) =>
          cents(sessions.find((session) => session.id === id).autopilotSaving),
        ),
      });
    });
  }

  const verdict = async () => {
    const said = ({ headline, reason }) => `${headline}. ${reason}`;
    const [first, reason] = box.run("status", files.live).split("\n");
    return agreed({
      status: said({ headline: first.replace(/^\S+ /, ""), reason }),
      mcp: mcp("get_bucket_summary", { calling_session: "live" }).reading.advice,
      ...each("page", await pages("live"), ({ report, words }) =>
        said(signalOf({ status: report.status, words }, Date.now())),
      ),
    });
  };

  await t.test("the verdict and the savings, with the autopilot off, on and off again", async () => {
    const [advice, before] = [await verdict(), await savings()];
    const promised = moneyIn(box.run("autopilot", "on", "--yes")).map(cents);
    assert.ok(promised.includes(before.autopilot), `${before.autopilot} among ${promised}`);
    assert.equal(await verdict(), advice, "a session that began before `on` is not steered");
    box.startPlugin(files.live);
    assert.match(await verdict(), /^Autopilot/);
    assert.match(await verdict(), new RegExp(`^${json("status", files.live).standing.headline}`));
    const left = await savings();
    assert.ok(!("autopilot" in left) && (left["cold-resumes"] ?? 0) < before["cold-resumes"]);
    box.run("autopilot", "off", "--yes");
    assert.doesNotMatch(advice, /^autopilot/i);
    assert.deepEqual([await verdict(), await savings()], [advice, before]);
  });
});
