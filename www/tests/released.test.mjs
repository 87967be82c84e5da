// What programs may rely on: flags, JSON fields, routes, MCP tools and TypeScript types. Each is a line in
// tests/released. With CARRYCOST_RECORD=1 new lines are added; none is ever taken out.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { events } from "./support/events.mjs";
import { demo, root } from "./support/package.mjs";
import { sandbox } from "./support/sandbox.mjs";

function holds(name, lines) {
  const file = join(root, `tests/released/${name}.txt`);
  const [released, present] = [
    new Set(readFileSync(file, "utf8").split("\n").filter(Boolean)),
    new Set(lines),
  ];
  const names = new Set(lines.map((line) => line.split(": ")[0]));
  assert.deepEqual(
    [...released].filter((line) => !present.has(line) && !names.has(line)),
    [],
    "a program may rely on these",
  );
  const added = [...present].filter((line) => !released.has(line)).sort();
  if (process.env.CARRYCOST_RECORD) appendFileSync(file, added.map((line) => `${line}\n`).join(""));
  else assert.deepEqual(added, [], "to promise these too, run this test with CARRYCOST_RECORD=1");
}

/** A line for each field with its type. One that is null here is promised by its name alone. */
function fieldsOf(value, path) {
  if (Array.isArray(value)) return [path, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null) return [path];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, field]) => fieldsOf(field, `${path}.${key}`));
}

test("commands and flags", (t) => {
  const box = sandbox(t);
  const linesOf = (command) => {
    const help = box.run(...command, "--help");
    // The top level spreads its commands over several headings.
    const list = command.length === 0 ? /^Usage:(.*?)^Options:/ms : /^Commands:\n(.*?)\n\n/ms;
    const names = list.exec(help)?.[1].match(/(?<=^ {2})[\w-]+/gm) ?? [];
    const options = help
      .split(/^Examples?:/m)[0]
      .split(/^(?= {2,6}[-<[]+[a-zA-Z](?!ossible|efault))/m)
      .slice(1);
    const own = options.flatMap((option) => {
      const [flag] = option.trim().split(/ {2}|\n/);
      const values =
        /\[possible\s+values:([^\]]*)/.exec(option)?.[1].split(",") ??
        option.match(/(?<=^ +- )[\w-]+/gm) ??
        [];
      // An argument that takes many also takes one.
      return [flag, flag.replace(/\.{3}$/, ""), ...values.map((value) => `${flag} = ${value.trim()}`)];
    });
    const below = names.filter((name) => name !== "help").flatMap((name) => linesOf([...command, name]));
    return [...own.map((line) => ["carrycost", ...command, line].join(" ")), ...below];
  };
  holds(
    "flags",
    linesOf([]).filter((line) => !/^carrycost .+ (--config <FILE>|-h, --help)$/.test(line)),
  );
});

test("JSON, from commands and routes", async (t) => {
  const box = sandbox(t);
  box.write("shop/src/cart.rs", "fn total() {}\n");
  box.write("shop/run.md", readFileSync(join(root, "tests/cases/step-report.md")));
  box.write(
    "home/.claude/projects/shop/s.jsonl",
    demo(Date.now()).replace(/"cwd":"[^"]*"/g, `"cwd":"${box.project}"`),
  );
  for (const [index, rating] of [2, 2, 2, 2, 2, "none"].entries()) {
    const rows = events(`c${index}`, {
      start: 1_790_000_000 + index * 3_600,
      turns: [20],
      rating,
      merged: true,
    });
    box.write(`home/.local/share/carrycost/state/work-ledger/c${index}.events`, rows);
  }
  const commands = {
    demo: "",
    status: "",
    history: "",
    buckets: "",
    sessions: "",
    backtest: "",
    usage: "--by day,project,branch,pr,session",
    audit: "",
    "audit --compare": "--period 7d",
    quota: "",
    prices: "",
    "autopilot status": "",
    "handoff draft": "",
    "handoff prepare": "--summary Totals --next-task Tax --path src/cart.rs#total --skill review",
    "handoff list": "",
    "handoff load": "",
    "ledger start": "/shop:check --steps 1",
    "ledger step": "price --outcome PASS --fresh-chars 2400",
    "ledger finding": "P2 Rounding --tag feasible",
    "ledger note": "Noted",
    "ledger finalize": "",
    "ledger check": "run.md",
    "ledger estimate": "run.md",
    "ledger trend": ".",
    "progress open": "Checkout",
    "progress record": "outcome Checkout --status cancelled --impact None",
    "progress next": "",
    "progress update": "",
    "progress lint": "final",
    "progress show": "",
    "progress list": "",
    "progress close": "",
    "work cards": "",
  };
  const lines = Object.entries(commands).flatMap(([command, rest]) =>
    fieldsOf(JSON.parse(box.shell(`carrycost ${command} ${rest} --json`, "Done.")), `${command} `),
  );
  const address = new URL(await box.view());
  for (const route of ["status", "history", "buckets", "report", "work", "revision", "steps", "start"]) {
    const answer = await (await fetch(new URL(`/api/${route}${address.search}`, address))).json();
    lines.push(...Object.keys(answer).map((key) => `GET /api/${route} .${key}`));
  }
  holds("json", lines);
});

test("MCP tools and their arguments", (t) => {
  const hello = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  };
  const input = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
  ]
    .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
    .join("");
  const { tools } = JSON.parse(
    sandbox(t).shell("carrycost mcp --with ledger,progress", input).trim().split("\n")[1],
  ).result;
  const argumentsOf = ({ type, properties = {}, items, required, enum: values = [] }, path) => [
    `${path}: ${type}${required?.length ? `, needs ${required}` : ""}`,
    ...values.map((value) => `${path} = ${value}`),
    ...(items ? argumentsOf(items, `${path}[]`) : []),
    ...Object.entries(properties).flatMap(([key, schema]) => argumentsOf(schema, `${path}.${key}`)),
  ];
  holds(
    "mcp",
    tools.flatMap(({ name, inputSchema }) => argumentsOf(inputSchema, name)),
  );
});

test("the package's TypeScript types", () => {
  const declared = readFileSync(join(root, "pkg/carrycost.d.ts"), "utf8").replace(/\/\*.*?\*\//gs, "");
  const declarations = declared
    .split(/^export /m)
    .slice(1)
    .filter((text) => !text.startsWith("interface InitOutput"));
  const lines = declarations.flatMap((text) => {
    const [head, ...members] = text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line && line !== "}");
    const [, name, union] = /^(type \w+) = ((?:"\w+"(?: \| )?)+);$/.exec(head) ?? [];
    if (union) return union.split(" | ").map((member) => `${name} = ${member}`);
    return [head, ...members.map((member) => `${head.split(" ")[1]}.${member}`)];
  });
  holds("types", lines);
});
