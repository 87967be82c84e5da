// Bills a request to the Messages API by its real prefix, with a prompt cache that expires.

import { createHash } from "node:crypto";
import { blocks } from "./messages-api.mjs";

/** As measured in real sessions of Opus 5.6. */
export const BYTES_A_TOKEN = 2.25;
/** Opus 5.6's list prices, in dollars for a million tokens. */
const PRICES = { input: 4, read: 0.2, write: 5, write1h: 8, output: 20 };
const LIFETIME_MS = { "5m": 300_000, "1h": 3_600_000 };
/** The API looks for an entry this many blocks back from each mark. */
const LOOKBACK = 20;

export const dollars = (usage) =>
  Object.entries(PRICES).reduce((sum, [kind, price]) => sum + ((usage[kind] ?? 0) * price) / 1e6, 0);

/** What the model reads, in order. A deferred tool and the client's billing line are no part of it. */
const readable = ({ tools = [], system = [], messages }) => [
  ...tools.filter((tool) => !tool.defer_loading),
  ...blocks(system).filter(({ text }) => !text.startsWith("x-anthropic-billing-header")),
  ...messages.flatMap(({ role, content }) => blocks(content).map((block) => ({ role, ...block }))),
];

/** Each prefix of a request, as `{ key, tokens, mark }`. */
function prefixes(body) {
  const hash = createHash("sha1").update(body.model);
  let tokens = 0;
  return readable(body).map(({ cache_control: mark, ...block }) => {
    const text = JSON.stringify(block);
    tokens += Math.ceil(Buffer.byteLength(text) / BYTES_A_TOKEN);
    return { key: hash.update(text).copy().digest("hex"), tokens, mark };
  });
}

export const contextOf = ({ input, read, write, write1h }) => input + read + write + write1h;

export class PromptCache {
  /** By prefix, as `{ used, lifetime }`. */
  #entries = new Map();

  /** The input tokens of a request at the time `now`, as `{ input, read, write, write1h }`. */
  bill(body, now) {
    const all = prefixes(body);
    const isLive = ({ key }) => now - this.#entries.get(key)?.used < this.#entries.get(key)?.lifetime;
    const isInReach = (index) => all.slice(index, index + LOOKBACK + 1).some(({ mark }) => mark);
    const hit = all.findLast((prefix, index) => isLive(prefix) && isInReach(index));
    if (hit) this.#entries.get(hit.key).used = now;

    const usage = { read: hit?.tokens ?? 0, write: 0, write1h: 0 };
    let cached = usage.read;
    for (const { key, tokens, mark } of all.filter(({ mark }) => mark)) {
      this.#entries.set(key, { used: now, lifetime: LIFETIME_MS[mark.ttl ?? "5m"] });
      usage[mark.ttl === "1h" ? "write1h" : "write"] += Math.max(tokens - cached, 0);
      cached = Math.max(tokens, cached);
    }
    return { ...usage, input: all.at(-1).tokens - cached };
  }

  clear() {
    this.#entries.clear();
  }
}
