import { readFileSync } from "node:fs";
import { join } from "node:path";
import { workerData } from "node:worker_threads";
import { expose } from "comlink";
import { initSync } from "../../../../pkg/carrycost.js";
import type { Places } from "../places.ts";
import { Reader } from "./reader.ts";

const { port, places, folders } = workerData as { port: MessagePort; places: Places; folders: string[] };
initSync({ module: readFileSync(join(__dirname, "carrycost_bg.wasm")) });
expose(new Reader(places, folders), port);
