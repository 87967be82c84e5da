// Claude Code against a mock that bills each request by its real prefix.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { BYTES_A_TOKEN, PromptCache } from "./billing.mjs";
import { setUpClaude } from "./clients.mjs";
import { blocks } from "./messages-api.mjs";
import { clientPath, SOURCE } from "./sandbox.mjs";

const SUMMARY_TOKENS = 4_000;
const ALLOWED = "--allowedTools=Read,Edit,Bash,Agent,Skill";
/** What would nag or alarm, or a log drawn whole. */
const UNWANTED =
  /Hand off|Start afresh|Context low|Context limit|thrashing|not compacted|hook (failed|error|skipped)|carrycost-log/i;

export const filler = (tokens) => "the cart adds up ".repeat(tokens).slice(0, tokens * BYTES_A_TOKEN);

export const textOf = ({ messages }) => JSON.stringify(messages);

function kindOf(body) {
  if (body.max_tokens === 1) return "ping";
  if (/<summary> block/.test(JSON.stringify(body.messages.slice(-2)))) return "summary";
  const isHelpers = blocks(body.messages[0].content).some(({ text }) => text?.startsWith("You are HELPER"));
  return isHelpers ? "helper" : "call";
}

export class BilledClaude {
  cache = new PromptCache();
  now = Date.now;
  /** Every billed request, as `{ kind, body, usage }`. The kinds are call, helper, summary and ping. */
  requests = [];
  /** What replies to each kind of request, from its body and input tokens. A step may say its `output` tokens. */
  replies = {
    call: () => this.#steps.shift() ?? { text: "Nothing to add" },
    helper: () => ({ text: "Helped" }),
    summary: () => ({ text: `<summary>${filler(SUMMARY_TOKENS)}</summary>`, output: SUMMARY_TOKENS }),
    ping: () => ({ text: "I", output: 1, stop: "max_tokens" }),
  };
  #steps = [];
  #turns = 0;
  #reads = 0;
  #client;

  static async setUp(t) {
    const claude = new BilledClaude();
    claude.#client = await setUpClaude(t);
    claude.sandbox = claude.#client.sandbox;
    claude.#client.model.otherwise = (body) => claude.#answer(body);
    return claude;
  }

  #answer(body) {
    const request = { kind: kindOf(body), body, usage: this.cache.bill(body, this.now()) };
    this.requests.push(request);
    const step = this.replies[request.kind](body, request.usage);
    request.usage.output = step.output ?? 20;
    return { ...step, usage: request.usage };
  }

  of(kind) {
    return this.requests.filter((request) => request.kind === kind);
  }

  /** The main thread's latest call. */
  get latest() {
    return this.of("call").at(-1);
  }

  /** Steps that each read the project's source file. */
  reads(count) {
    const file_path = join(this.sandbox.project, SOURCE);
    return Array.from({ length: count }, () => ({
      tool: "Read",
      input: { file_path, limit: ++this.#reads },
    }));
  }

  /** Queues the replies of a turn, and gives the words that end it. */
  script(steps = []) {
    const ending = `Turn ${++this.#turns} is done.`;
    this.#steps.push(...steps, { text: ending });
    return ending;
  }

  /** Starts the client in a terminal, in place of any earlier run. */
  async open(...args) {
    this.terminal = await this.#client.open(ALLOWED, ...args);
    await this.terminal.shows(/❯/);
  }

  async openAnother() {
    const terminal = this.#client.openAnother(ALLOWED);
    await terminal.shows(/❯/);
    return terminal;
  }

  /** Waits for `words` and the end of their turn, and fails if anything unwanted is on the screen meanwhile. */
  watchFor(words, terminal = this.terminal) {
    return terminal.until(() => {
      const screen = terminal.screen();
      assert.doesNotMatch(screen, UNWANTED);
      return screen.includes(words) && /· done/.test(screen.slice(screen.lastIndexOf(words)));
    }, words);
  }

  async turn(prompt, steps, terminal = this.terminal) {
    const ending = this.script(steps);
    await terminal.submit(prompt);
    await this.watchFor(ending, terminal);
  }

  async exit() {
    await this.terminal.submit("/exit");
    await this.terminal.exited();
  }

  /** Runs `claude -p` to its end, and gives what it printed. */
  async print(...args) {
    const { project: cwd, env } = this.sandbox;
    const run = promisify(execFile)(clientPath("claude"), [ALLOWED, "-p", ...args], { cwd, env });
    run.child.stdin.end();
    return (await run).stdout.trim();
  }

  /** Starts the client as a program would. `send` gives a turn's result, for a text or a list of blocks. */
  converse(args = [], moreEnv = {}) {
    const formats = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"];
    const child = spawn(clientPath("claude"), [ALLOWED, "-p", ...formats, ...args], {
      cwd: this.sandbox.project,
      env: { ...this.sandbox.env, ...moreEnv },
      stdio: ["pipe", "pipe", "inherit"],
    });
    const exit = once(child, "exit");
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    return {
      async send(content) {
        child.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
        for (let line = await lines.next(); !line.done; line = await lines.next()) {
          const { type, is_error, result } = JSON.parse(line.value);
          if (type !== "result") continue;
          assert.ok(!is_error, result);
          return result;
        }
        assert.fail("The client ended inside a turn");
      },
      end() {
        child.stdin.end();
        return exit;
      },
    };
  }
}
