// Plays a session's shape through the real client. After a restart its agent does what the backtest assumes:
// in three more calls it reads again up to the allowance, and then goes on with the same work.

import assert from "node:assert/strict";
import { join } from "node:path";
import { filler } from "./billed-claude.mjs";
import { BYTES_A_TOKEN, contextOf } from "./billing.mjs";
import { blocks } from "./messages-api.mjs";
import { VirtualTime } from "./virtual-time.mjs";

const ALLOWANCE = { summary: 25_000, log: 20_000 };
const REREADS = 3;
const REREAD_OUTPUT = 150;
/** About what the client sends in an empty project. CLAUDE.md makes up the rest of a shape's floor. */
const BARE_FLOOR = 22_000;
/** About what a call of Read and its result take besides the file's words. */
const TOOL_TOKENS = 190;
/** The client reads no more of one file, and keeps no more of one reply's results. */
const [MOST_A_FILE, MOST_A_REPLY] = [10_000, 40_000];

const tokensIn = (bytes) => Math.ceil(bytes / BYTES_A_TOKEN);

function logTokens({ messages }) {
  const log = blocks(messages[0].content).find(({ text }) => text?.startsWith("<carrycost-log>"));
  return log && tokensIn(Buffer.byteLength(log.text));
}

export class Replayer {
  /** The kind of each restart so far. */
  restarts = [];
  #claude;
  #time;
  #shape;
  #call = 0;
  #floor;
  #last = 0;
  #shed = 0;
  /** After a restart, the context to read up to, the calls that are left for it, and the files read again. */
  #rereading;
  #files = 0;

  constructor(claude, time, shape) {
    this.#claude = claude;
    this.#time = time;
    this.#shape = shape;
  }

  async play() {
    const claude = this.#claude;
    const rules = filler(Math.max(this.#shape[0].context - BARE_FLOOR, 1));
    claude.sandbox.write("shop/CLAUDE.md", rules);
    claude.replies.call = (body, usage) => this.#reply(body, contextOf(usage));
    const session = claude.converse(VirtualTime.ARGUMENTS);
    while (this.#call < this.#shape.length) {
      const first = this.#call;
      await session.send(`Task ${first}: ${filler(tokensIn(this.#shape[first].prompt ?? 0))}`);
      assert.ok(this.#call > first, "the turn made no call");
      // The pause after the last call has its pings too.
      await this.#time.pass(this.#call < this.#shape.length ? this.#shape[this.#call - 1].seconds : 7_200);
    }
    await session.end();
  }

  /** Calls of Read that add about `tokens` to the context. `nextFile` gives each one's number. */
  #reads(tokens, nextFile) {
    const wanted = Math.min(Math.max(tokens, 1), MOST_A_REPLY);
    const count = Math.ceil(wanted / MOST_A_FILE);
    return Array.from({ length: count }, () => {
      const name = `shop/src/part${nextFile()}.txt`;
      const words = filler(Math.max(Math.round(wanted / count) - TOOL_TOKENS, 1));
      this.#claude.sandbox.write(name, words.replace(/.{1500}/g, "$&\n"));
      return { tool: "Read", input: { file_path: join(this.#claude.sandbox.root, name) } };
    });
  }

  #reply(body, context) {
    const call = this.#shape[this.#call];
    this.#floor ??= context;
    if (context < this.#last) {
      const log = logTokens(body);
      this.restarts.push(log ? "log" : "summary");
      const growth = Math.max(call.context - this.#shape[this.#call - 1].context, 0);
      const fresh = this.#floor + (log ? ALLOWANCE.log + log : ALLOWANCE.summary) + growth;
      this.#rereading = { upTo: Math.min(fresh, call.context), left: REREADS, files: 0 };
      this.#shed = call.context - this.#rereading.upTo;
    }
    this.#last = context;
    if (this.#rereading?.left > 0) {
      this.#time.called(0);
      const share = (this.#rereading.upTo - context) / this.#rereading.left--;
      const parts = this.#reads(share, () => ++this.#rereading.files);
      return { parts, output: REREAD_OUTPUT };
    }

    this.#time.called(call.seconds);
    const next = this.#shape[++this.#call];
    const said = Math.max(tokensIn(call.reply), 1);
    const growth = next ? next.context - this.#shed - context - said - tokensIn(next.prompt ?? 0) : 0;
    const thought = Math.max(Math.min(call.output - said, growth), 1);
    const parts = [{ thinking: filler(thought) }, { text: filler(said) }];
    if (next && next.prompt === undefined) parts.push(...this.#reads(growth - thought, () => ++this.#files));
    return { parts, output: call.output };
  }
}
