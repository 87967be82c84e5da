// A model that works call after call, and whose context follows the backtest's protocol through a compaction.

export const FLOOR = 20_000;
export const GROWTH = 5_000;
const ALLOWANCE = 25_000;
const SUMMARY = 4_000;

/** One conversation: the main thread's, or a subagent's. */
export class LongTask {
  context = 0;
  calls = 0;
  /** Each summary request so far, as `{ call, context, request }`. `call` counts the calls before it. */
  compactions = [];
  #steps = [];
  #opening = FLOOR;
  #name;
  #growth;

  /** `name` is in every summary, so that it still tells whose conversation a request is. */
  constructor(name, growth = GROWTH) {
    this.#name = name;
    this.#growth = growth;
  }

  /** Queues replies. When they run out, the model ends its turn. */
  queue(steps) {
    this.#steps.push(...steps);
  }

  /** The words that end a turn after so many calls in all. */
  ending(calls) {
    return `${this.#name} rests after ${calls} calls`;
  }

  /** The reply to `request`, the text of a request's last messages. */
  answer(request) {
    if (/CONTEXT CHECKPOINT COMPACTION|<summary> block/.test(request)) {
      this.compactions.push({ call: this.calls, context: this.context, request });
      const usage = { read: this.context, write: 0, output: SUMMARY };
      this.context = 0;
      this.#opening = FLOOR + ALLOWANCE + this.#growth;
      return { text: `<summary>${this.#name} is under way.</summary>`, usage };
    }
    const step = this.#steps.shift() ?? { text: this.ending(this.calls + 1) };
    if (step.refusal) throw new Error(step.refusal);
    const usage = { read: this.context, write: this.context ? this.#growth : this.#opening, output: 100 };
    this.context += usage.write;
    this.calls += 1;
    return { ...step, usage };
  }
}
