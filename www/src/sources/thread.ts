import workerSource from "bundled:worker";
import { type Remote, wrap } from "comlink";
import { compiledCore } from "./core.ts";
import type { Offer } from "./worker.ts";

// A page opened from a file may start only a classic worker, and only from a Blob.
const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));

/** The core in a worker. Stopping it gives its memory back. */
export class Thread {
  private readonly worker = new Worker(workerUrl);
  private readonly remote = wrap<Offer>(this.worker);
  private readonly started = compiledCore.then((core) => this.remote.start(core));
  private readonly end = Promise.withResolvers<never>();

  constructor() {
    this.end.promise.catch(() => {});
    this.worker.onerror = ({ message }) =>
      this.end.reject(new Error(message || "the browser refused to start a worker"));
  }

  /** Fails if the worker ends before it answers. */
  ask<Answer>(question: (remote: Remote<Offer>) => Promise<Answer>): Promise<Answer> {
    return Promise.race([this.started.then(() => question(this.remote)), this.end.promise]);
  }

  stop(): void {
    this.worker.terminate();
    this.end.reject(new Error("Reading was stopped."));
  }
}
