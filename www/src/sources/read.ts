import wasm from "bundled:wasm";
import workerSource from "bundled:worker";
import type { ReadEvent, ReadRequest, WorkerReply } from "./types.ts";

// A page opened from a file may start only a classic worker, and only from a Blob.
const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));

/** Reads files in a worker that ends with the job, which gives its memory back. An abort resolves early. */
export function readInWorker(
  request: Omit<ReadRequest, "wasm">,
  signal: AbortSignal,
  onEvent: (event: ReadEvent) => void,
): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  const worker = new Worker(workerUrl);
  return new Promise<void>((resolve, reject) => {
    signal.addEventListener("abort", () => resolve());
    worker.onerror = (event) => reject(new Error(event.message || "the browser refused to start a worker"));
    worker.onmessage = ({ data }: MessageEvent<WorkerReply>) => {
      if (data.type === "done") resolve();
      else if (data.type === "failed") reject(new Error(data.message));
      else onEvent(data);
    };
    worker.postMessage({ wasm, ...request } satisfies ReadRequest);
  }).finally(() => worker.terminate());
}
