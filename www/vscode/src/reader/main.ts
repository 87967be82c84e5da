import { workerData } from "node:worker_threads";
import { expose } from "comlink";
import { loadCore, NodeHost } from "../host.ts";
import type { Environment } from "../protocol.ts";
import { Reader } from "./reader.ts";

const { port, environment, folders } = workerData as {
  port: MessagePort;
  environment: Environment;
  folders: string[];
};
loadCore();
expose(new Reader(new NodeHost(environment), folders), port);
