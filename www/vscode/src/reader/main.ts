import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint, { type NodeEndpoint } from "comlink/dist/esm/node-adapter";
import { initSync } from "../../../../pkg/carrycost.js";
import type { Places } from "../places.ts";
import { Reader } from "./reader.ts";

const { places, folders } = workerData as { places: Places; folders: string[] };
initSync({ module: readFileSync(join(__dirname, "carrycost_bg.wasm")) });
expose(new Reader(places, folders), nodeEndpoint(parentPort as unknown as NodeEndpoint));
