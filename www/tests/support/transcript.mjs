// Claude Code transcripts whose figures can be worked out by hand.

/** Its list price is $5 per million input tokens, and all that these calls pay for is input. */
export const MODEL = "claude-opus-4-6";

export class Transcript {
  #rows = [];
  #count = 0;

  constructor({
    cwd = "/srv/shop",
    id = "s1",
    model = MODEL,
    agent = null,
    start = Date.UTC(2026, 11, 1),
  } = {}) {
    Object.assign(this, { cwd, id, model, agent, start });
    this.prompt("Fix the failing test.");
  }

  prompt(text) {
    return this.#row("user", { content: text });
  }

  /** One call whose whole prompt is `context` tokens. */
  call(context, block = { type: "text", text: "Done." }) {
    const usage = {
      input_tokens: context,
      cache_read_input_tokens: 0,
      cache_creation_input_tokens: 0,
      output_tokens: 0,
    };
    const id = `msg-${this.agent ?? this.id}-${this.#count}`;
    return this.#row("assistant", { id, model: this.model, content: [block], usage });
  }

  /** A call that reads a file of the project. */
  read(context, name, lines = 1_000) {
    const id = `tool-${this.#count}`;
    this.call(context, { type: "tool_use", id, name: "Read", input: { file_path: `${this.cwd}/${name}` } });
    const content = Array.from({ length: lines }, (_, n) => `${n + 1}\tlet total = price + tax;\n`).join("");
    return this.result(id, content);
  }

  /** The result of the tool use with this id. */
  result(id, content) {
    return this.#row("user", { content: [{ type: "tool_result", tool_use_id: id, content }] });
  }

  /** The rows added since the last time. */
  take() {
    return this.#rows.splice(0).join("");
  }

  #row(type, message) {
    const uuid = (n) => `${this.agent ?? this.id}-${n}`;
    const n = this.#count++;
    const row = {
      parentUuid: n === 0 ? null : uuid(n - 1),
      isSidechain: this.agent !== null,
      type,
      uuid: uuid(n),
      timestamp: new Date(this.start + n * 5_000).toISOString(),
      cwd: this.cwd,
      sessionId: this.id,
      message: { role: type, ...message },
    };
    this.#rows.push(`${JSON.stringify(row)}\n`);
    return this;
  }
}

/** Three calls that read two files: a context of 100k, and 200k tokens paid for, which is $1.00. */
export function shop(options) {
  return new Transcript(options).read(40_000, "src/cart.rs").read(60_000, "src/tax.rs").call(100_000);
}

/** A Codex rollout with one call of `context` input tokens. With a `parent`, it is that thread's child. */
export function rollout({ cwd, id, context, parent, start = Date.now() }) {
  const usage = { input_tokens: context, cached_input_tokens: 0, output_tokens: 0, total_tokens: context };
  const origin = parent ? { parent_thread_id: parent, thread_source: "subagent" } : {};
  const rows = [
    ["session_meta", { id, cwd, ...origin }],
    ["turn_context", { cwd, model: "gpt-5.5" }],
    ["token_usage_record", { response_id: `r-${id}`, thread_id: id, model: "gpt-5.5", usage }],
  ];
  const lineOf = ([type, payload], n) =>
    `${JSON.stringify({ timestamp: new Date(start + n).toISOString(), type, payload })}\n`;
  return rows.map(lineOf).join("");
}

/** The row that holds the title that the user gave a Claude Code session. */
export const titled = (customTitle) => `${JSON.stringify({ type: "custom-title", customTitle })}\n`;

/** A copy of the rows of session `from`, as a fork called `id` begins. */
export const forked = (rows, from, id) =>
  rows.replaceAll(`"sessionId":"${from}"`, `"sessionId":"${id}","forkedFrom":{"sessionId":"${from}"}`);
