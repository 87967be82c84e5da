import type { Simulate } from "../components/simulation.ts";
import { Thread } from "./thread.ts";

let thread: Thread | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** One at a time, so that a session which grows faster than it is simulated leaves no backlog. */
export const simulateInWorker: Simulate = (history, tuning, signal) => {
  const turn = queue.then(() => {
    signal.throwIfAborted();
    thread ??= new Thread();
    return thread.ask((remote) => remote.simulate(history, tuning));
  });
  queue = Promise.allSettled([turn]);
  return turn;
};

/** Reads the demo while the user looks for a file, so that their first one opens nearly as fast as a later one. */
export function warmUp(): void {
  thread ??= new Thread();
  // Whatever stops it stops the user's own files too, and is told then.
  thread.ask((remote) => remote.warmUp()).catch(() => {});
}
