// A scripted model on loopback. An API's wire format is a `dialect`: see messages-api.mjs.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

// At these sizes the 30th call is past the gate, and the lamp is still amber.
export const FLOOR = 10_000;
export const GROWTH = 5_000;
export const CALLS_TO_GATE = 30;

export const OUTPUT = 100;

/** Each call reads the last one's prompt from cache and writes what is new. */
function usageAfter(replies) {
  if (replies === 0) return { read: 0, write: FLOOR, output: OUTPUT };
  return { read: FLOOR + (replies - 1) * GROWTH, write: GROWTH, output: OUTPUT };
}

const isAt = (path, asked) => (path instanceof RegExp ? path.test(asked) : path === asked);

export class MockModel {
  /** Every request so far, as `{ body, main, usage }`. Side calls, such as for a title, are not `main`. */
  requests = [];
  /** The step for a main-thread request that no script covers. */
  otherwise = { text: "No script for this request." };
  /** Gives the further headers of the reply to a request, as `requests` holds it. */
  headers = () => ({});
  #scripts = new Map();
  #dialect;
  #server = createServer((request, response) => {
    this.#answer(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });

  static async start(dialect) {
    const model = new MockModel();
    model.#dialect = dialect;
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url() {
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  /**
   * Scripts the replies to a prompt that holds `cue`. A step is `{ text }`, `{ tool, input }`, or a function
   * from the request's body to either. With `hang: true` the reply never ends, so it can be interrupted.
   * With `usage: { read, write, output }` it reports those tokens.
   */
  on(cue, steps) {
    this.#scripts.set(cue, steps);
  }

  /** The body of the latest main-thread request. */
  get latest() {
    return this.requests.findLast(({ main }) => main).body;
  }

  /** What the client sent back for the latest tool call, as text. */
  lastToolResult() {
    return this.#dialect.toolResults(this.latest).at(-1);
  }

  // The step follows from the request alone, since clients retry and make side calls.
  #step(turns) {
    let replies = 0;
    for (const turn of turns.toReversed()) {
      if (turn.reply) replies += 1;
      for (const [cue, steps] of this.#scripts) {
        if (turn.prompt?.includes(cue) && replies < steps.length) return steps[replies];
      }
    }
    return this.otherwise;
  }

  async #answer(request, response) {
    const dialect = this.#dialect;
    if (request.method !== "POST" || !isAt(dialect.path, new URL(request.url, this.url).pathname)) {
      response.writeHead(404).end();
      return;
    }
    const body = await json(request);
    const main = dialect.isMain(body);
    const turns = main ? dialect.turns(body) : [];
    const scripted = main ? this.#step(turns) : { text: '{"title":"Shop"}' };
    const step = typeof scripted === "function" ? scripted(body) : scripted;
    const usage = step.usage ?? usageAfter(turns.filter((turn) => turn.reply).length);
    const id = this.requests.push({ body, main, usage });

    if (!main && dialect.whole) {
      response.writeHead(200, { "content-type": "application/json" });
      response.end(JSON.stringify(dialect.whole({ step, usage })));
      return;
    }
    const headers = this.headers(this.requests.at(-1));
    response.writeHead(200, { "content-type": "text/event-stream", "request-id": `req_${id}`, ...headers });
    for (const event of dialect.events({ id, model: body.model, step, usage })) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    if (!step.hang) response.end();
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
