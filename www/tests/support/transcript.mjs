// Claude Code transcripts whose figures can be worked out by hand.

/** Its list price is $5 per million input tokens, and all that these calls pay for is input. */
export const MODEL = "claude-opus-4-6";

export class Transcript {
  #rows = [];
  #count = 0;
  #previous = { context: 0, at: 0 };
  #parentUuid = null;
  /** Whether calls read the previous context from a cache of five minutes, and write the rest to it. */
  isCached = false;

  constructor({
    cwd = "/srv/shop",
    id = "s1",
    model = MODEL,
    agent = null,
    branch = undefined,
    start = Date.UTC(2026, 11, 1),
  } = {}) {
    Object.assign(this, { cwd, id, model, agent, branch, start });
    this.prompt("Fix the failing test.");
  }

  prompt(text) {
    return this.#row("user", { content: text });
  }

  /** One call whose whole prompt is `context` tokens. */
  call(context, block = { type: "text", text: "Done." }) {
    const at = this.start + this.#count * 5_000;
    const read = this.isCached && at - this.#previous.at < 300_000 ? this.#previous.context : 0;
    this.#previous = { context, at };
    const usage = {
      input_tokens: this.isCached ? 0 : context,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: this.isCached ? context - read : 0,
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

  /** Starts over as the sequel of `rows`, as a fork's own work is. */
  after(rows) {
    [this.#rows, this.#parentUuid] = [[], JSON.parse(rows.trimEnd().split("\n").at(-1)).uuid];
    return this.prompt("Try it another way.");
  }

  /** The rows added since the last time. */
  take() {
    return this.#rows.splice(0).join("");
  }

  #row(type, message) {
    const n = this.#count++;
    const row = {
      parentUuid: this.#parentUuid,
      isSidechain: this.agent !== null,
      type,
      uuid: `${this.agent ?? this.id}-${n}`,
      timestamp: new Date(this.start + n * 5_000).toISOString(),
      cwd: this.cwd,
      gitBranch: this.branch,
      sessionId: this.id,
      message: { role: type, ...message },
    };
    this.#parentUuid = row.uuid;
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

/** The row by which Claude Code links a session with a pull request. */
export function linked(prRepository, prNumber, at) {
  const prUrl = `https://github.com/${prRepository}/pull/${prNumber}`;
  const timestamp = new Date(at).toISOString();
  return `${JSON.stringify({ type: "pr-link", prNumber, prUrl, prRepository, timestamp })}\n`;
}

/** The row that holds the title that the user gave a Claude Code session. */
export const titled = (customTitle) => `${JSON.stringify({ type: "custom-title", customTitle })}\n`;

/** A copy of the rows of session `from`, as a fork called `id` begins. */
export const forked = (rows, from, id) =>
  rows.replaceAll(`"sessionId":"${from}"`, `"sessionId":"${id}","forkedFrom":{"sessionId":"${from}"}`);
