// The editor, from the page's side.

import type { OverviewPlace } from "../../../src/components/overview/source.ts";
import { Store } from "../../../src/sources/store.ts";
import type { Call, EncodedView, Reply, Request, Tab, View } from "../protocol.ts";

/** Where the user is, which outlasts a page that the editor unloads while it is hidden. */
interface Place {
  tab?: Tab;
  overview?: OverviewPlace;
}

declare function acquireVsCodeApi(): {
  postMessage(request: Request): void;
  getState(): Place | undefined;
  setState(place: Place): void;
};

export class Editor extends Store<Partial<View> & { place: Place; renewals: number }> {
  private readonly api = acquireVsCodeApi();
  private readonly calls = new Map<number, (answer: Extract<Reply, { type: "answer" }>) => void>();

  constructor() {
    super({ place: {}, renewals: 0 });
    this.go(this.api.getState() ?? {});
    addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if (data.type === "answer") this.calls.get(data.id)?.(data);
      else if (data.type === "tab") this.go({ tab: data.tab });
      else if (data.type === "outdated") this.update({ renewals: this.state.renewals + 1 });
      else this.show(data.parts);
    });
    this.ask({ type: "ready" });
  }

  ask(request: Request): void {
    this.api.postMessage(request);
  }

  private show(parts: Partial<EncodedView>): void {
    this.update(Object.fromEntries(Object.entries(parts).map(([part, json]) => [part, JSON.parse(json)])));
    // The first page is settled once, so that a second session does not take the user away from the first.
    if (!this.state.place.tab) this.go({ tab: this.state.hasSeveral ? "overview" : "session" });
  }

  go(change: Place): void {
    this.update({ place: { ...this.state.place, ...change } });
    this.api.setState(this.state.place);
  }

  readonly open = (path: string): void => this.ask({ type: "open", path });

  call(call: Call): Promise<string> {
    // The answer to a page that has since been reloaded must not match one of this page's calls.
    const id = Math.random();
    return new Promise((resolve, reject) => {
      this.calls.set(id, ({ text, hasFailed }) => {
        this.calls.delete(id);
        if (hasFailed) reject(new Error(text));
        else resolve(text);
      });
      this.ask({ type: "call", id, call });
    });
  }
}
