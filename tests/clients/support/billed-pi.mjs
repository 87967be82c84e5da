// Pi against the mock that bills each request by its real prefix, in the form that replayer.mjs plays through.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { filler, textOf } from "./billed-claude.mjs";
import { dollars, PromptCache } from "./billing.mjs";
import { messagesApi } from "./messages-api.mjs";
import { PI, PI_FOLDER, setUpPi } from "./pi.mjs";
import { VirtualTime } from "./virtual-time.mjs";

const CLOCK = fileURLToPath(new URL("pi-clock.js", import.meta.url));
const SUMMARY_TOKENS = 4_000;
/** The replayer expects Claude Code's floor, which is larger than Pi's by about this much. */
const FLOOR_GAP = 20_500;
/** Pi keeps this much beside a summary. The backtest adds it to the allowance, so the replayer is not told of it. */
const KEPT = 20_000;

/** The log that a request begins with, without the words that Pi puts around it. */
const logIn = ({ messages }) =>
  messages[0].content[0].text.match(/<carrycost-log>.*<\/carrycost-log>(?=\s*<\/summary>$)/s)?.[0];

const withPisRead = (part) =>
  part.tool === "Read" ? { tool: "read", input: { path: part.input.file_path } } : part;

export class BilledPi {
  /** Every request, as `{ kind, body, usage }`. The kinds are call, summary and ping. */
  requests = [];
  /** `call` gives the reply to a call, as `{ parts, output }`, from its body and input tokens. */
  replies = { call: () => this.#steps.shift() };
  #steps = [];
  #turns = 0;
  #cache = new PromptCache();

  static async setUp(t) {
    const pi = new BilledPi();
    const { model, ...client } = await setUpPi(t, { ...messagesApi, isMain: () => true });
    const { sandbox, configure } = client;
    Object.assign(pi, client, { time: await VirtualTime.start(t, sandbox) });
    configure({});
    sandbox.write(`${PI_FOLDER}/AGENTS.md`, filler(FLOOR_GAP));
    model.otherwise = (body) => pi.#answer(body);
    return pi;
  }

  get bill() {
    return this.requests.reduce((sum, { usage }) => sum + dollars(usage), 0);
  }

  of(kind) {
    return this.requests.filter((request) => request.kind === kind);
  }

  /** Queues the replies of a turn, and gives the words that end it. */
  script(steps = []) {
    const ending = `Turn ${++this.#turns} is done.`;
    this.#steps.push(...steps, { parts: [{ text: ending }], output: 20 });
    return ending;
  }

  #answer(body) {
    const kind = body.max_tokens === 1 ? "ping" : body.tools ? "call" : "summary";
    const usage = this.#cache.bill(body, this.time.now());
    const step = this.#reply(kind, body, usage);
    usage.output = step.output;
    this.requests.push({ kind, body, usage });
    return { ...step, usage };
  }

  #reply(kind, body, usage) {
    if (kind === "ping") return { text: "I", output: 1, stop: "max_tokens" };
    if (kind === "call") {
      const log = logIn(body);
      const kept = !log && textOf(body).includes("<summary>") ? KEPT : 0;
      const seen = log ? { messages: [{ content: log }] } : body;
      const { parts, output } = this.replies.call(seen, { ...usage, read: usage.read - kept });
      return { parts: parts.map(withPisRead), output };
    }
    // Pi may write a summary in two requests, whose replies together have the size that the backtest assumes.
    const output = this.requests.at(-1).kind === "summary" ? 1 : SUMMARY_TOKENS;
    return { text: filler(output), output };
  }

  /** Starts Pi as a program would, and lets it warm its cache in virtual time. `send` waits for the end of a prompt's run. */
  converse() {
    this.time.hasAlarms = true;
    const { project: cwd, env } = this.sandbox;
    const [node, ...args] = [...PI, "--mode", "rpc", "--extension", CLOCK];
    const child = spawn(node, args, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
    const exit = once(child, "exit");
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    return {
      async send(message) {
        child.stdin.write(`${JSON.stringify({ type: "prompt", message })}\n`);
        for (let line = await lines.next(); !line.done; line = await lines.next()) {
          const { type, error, errorMessage } = JSON.parse(line.value);
          assert.equal(error ?? errorMessage, undefined);
          if (type === "agent_settled") return;
        }
        assert.fail("Pi ended inside a run");
      },
      end() {
        child.stdin.end();
        return exit;
      },
    };
  }
}
