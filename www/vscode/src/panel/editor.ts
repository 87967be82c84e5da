// The editor, from the page's side.

import { Store } from "../../../src/sources/store.ts";
import type { Reply, Request, View } from "../protocol.ts";

declare function acquireVsCodeApi(): { postMessage(request: Request): void };

export class Editor extends Store<Partial<View>> {
  private readonly api = acquireVsCodeApi();
  /** Choices are answered in the order they were sent. */
  private readonly choosing: ((failure: string | null) => void)[] = [];

  constructor() {
    super({});
    addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if (data.type === "chosen") this.choosing.shift()?.(data.failure);
      else
        this.update(
          Object.fromEntries(Object.entries(data.parts).map(([part, json]) => [part, JSON.parse(json)])),
        );
    });
    this.ask({ type: "ready" });
  }

  ask(request: Request): void {
    this.api.postMessage(request);
  }

  readonly open = (path: string): void => this.ask({ type: "open", path });

  readonly choose = (paths: string[], included: boolean): Promise<void> =>
    new Promise((resolve, reject) => {
      this.choosing.push((failure) => (failure === null ? resolve() : reject(new Error(failure))));
      this.ask({ type: "choose", paths, included });
    });
}
