// All that would hold the page up, on a thread of its own.

import { expose, proxy } from "comlink";
import init, { demo, demoMonth, type Generated } from "../../../pkg/carrycost.js";
import { simulate } from "../components/simulation.ts";
import { Library } from "./library.ts";
import type { Entry } from "./types.ts";

const entryOf = ({ name, text }: Generated): Entry => ({ path: name, file: new File([text], name) });

/** The engine compiles code when it first runs, and makes it fast once it has run a while. */
async function warmUp(): Promise<void> {
  const library = new Library();
  library.receive([entryOf({ name: "demo.jsonl", text: demo(Date.now()) })]);
  const { ids } = await library.read({ known: 0, closed: [], settings: {} }, () => {});
  library.overview({});
  const { history, status } = library.session(ids[0] as string).report;
  simulate(history, status.advice.tuning);
}

const offer = {
  async start(core: WebAssembly.Module): Promise<void> {
    await init({ module_or_path: core });
  },
  demo: (now: number): Entry[] => demoMonth(now).map(entryOf),
  warmUp,
  library: proxy(new Library()),
  simulate,
};

export type Offer = typeof offer;

expose(offer);
