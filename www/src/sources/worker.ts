// All that would hold the page up, on a thread of its own.

import { expose, proxy } from "comlink";
import init, { demoMonth } from "../../../pkg/carrycost.js";
import { simulate } from "../components/simulation.ts";
import { Library } from "./library.ts";
import type { Entry } from "./types.ts";

const offer = {
  async start(wasm: Uint8Array<ArrayBuffer>): Promise<void> {
    await init({ module_or_path: wasm });
  },
  demo: (now: number): Entry[] =>
    demoMonth(now).map(({ name, text }) => ({ path: name, file: new File([text], name) })),
  library: proxy(new Library()),
  simulate,
};

export type Offer = typeof offer;

expose(offer);
