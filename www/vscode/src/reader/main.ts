import { workerData } from "node:worker_threads";
import { expose } from "comlink";
import { loadCore, NodeHost } from "../host.ts";
import type { Job } from "../protocol.ts";
import { History } from "./history.ts";
import { Reader } from "./reader.ts";

const { port, job } = workerData as { port: MessagePort; job: Job };
const host = new NodeHost(job.environment);
loadCore();
expose(job.kind === "history" ? new History(host) : new Reader(host, job.folders), port);
