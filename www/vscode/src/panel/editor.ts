// The editor, from the page's side.

import { Store } from "../../../src/sources/store.ts";
import type { Reply, Request, Tab, View } from "../protocol.ts";

/** Where the user is, which outlasts a page that the editor unloads while it is hidden. */
interface Place {
  tab?: Tab;
}

declare function acquireVsCodeApi(): {
  postMessage(request: Request): void;
  getState(): Place | undefined;
  setState(place: Place): void;
};

export class Editor extends Store<Partial<View> & { place: Place }> {
  private readonly api = acquireVsCodeApi();
  /** Choices are answered in the order they were sent. */
  private readonly choosing: ((failure: string | null) => void)[] = [];

  constructor() {
    super({ place: {} });
    this.go(this.api.getState() ?? {});
    addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if (data.type === "chosen") this.choosing.shift()?.(data.failure);
      else if (data.type === "tab") this.go({ tab: data.tab });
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

  go(change: Place): void {
    this.update({ place: { ...this.state.place, ...change } });
    this.api.setState(this.state.place);
  }

  readonly open = (path: string): void => this.ask({ type: "open", path });

  choose(session: string, paths: string[], included: boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      this.choosing.push((failure) => (failure === null ? resolve() : reject(new Error(failure))));
      this.ask({ type: "choose", session, paths, included });
    });
  }
}
