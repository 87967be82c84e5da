// A reader's thread, from the editor's side.

import { join } from "node:path";
import { MessageChannel, Worker } from "node:worker_threads";
import { type Endpoint, type Remote, wrap } from "comlink";
import type { Job } from "../protocol.ts";

export class ReaderThread<Reader> {
  private readonly worker: Worker;
  private readonly reader: Remote<Reader>;
  private readonly waiting = new Set<(error: Error) => void>();
  /** Why the thread has ended. */
  private end: Error | null = null;

  constructor(job: Job) {
    const { port1, port2: port } = new MessageChannel();
    this.worker = new Worker(join(__dirname, "reader.js"), {
      workerData: { port, job },
      transferList: [port],
    });
    this.reader = wrap(port1 as unknown as Endpoint);
    this.worker.on("error", (error) => this.fail(error));
  }

  get hasEnded(): boolean {
    return this.end !== null;
  }

  /** Unlike the bare call, this does not wait for ever on a thread that has ended. */
  ask<Answer>(question: (reader: Remote<Reader>) => Promise<Answer>): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.end) return reject(this.end);
      this.waiting.add(reject);
      question(this.reader)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  dispose(): void {
    this.fail(new Error("the reader was stopped"));
    void this.worker.terminate();
  }

  private fail(error: Error): void {
    this.end ??= error;
    for (const reject of this.waiting) reject(this.end);
  }
}
