// Every session on the machine, added up for the overview. It has a thread of its own, since the first reading is long.

import { Catalogue, type Host, type OverviewQuery, places, Usage } from "../../../../pkg/carrycost.js";
import { messageOf } from "../../../src/sources/types.ts";
import type { Summary } from "../protocol.ts";
import { stampOf, statOf } from "./files.ts";
import { loadSettings } from "./settings.ts";

export class History {
  private readonly settingsFile: string;
  private readonly catalogue: Catalogue;
  private readonly usage = new Usage();
  /** The state in which each session's transcript was read. */
  private readonly stamps = new Map<string, string>();
  private readonly skipped: Set<string>;

  constructor(host: Host) {
    this.settingsFile = places(host).settings;
    this.catalogue = new Catalogue(host);
    this.takeChanged();
    this.skipped = new Set(this.usage.addAll(this.catalogue));
  }

  /** Reads again only the sessions that have grown. The answer is a `Summary`, as JSON. */
  summary(changed: string[], query: OverviewQuery): string {
    const { catalogue, usage, skipped } = this;
    for (const path of changed) catalogue.update(path);
    for (const path of changed.length > 0 ? this.takeChanged() : []) {
      try {
        usage.addSession(catalogue, path);
      } catch (error) {
        skipped.add(messageOf(error));
      }
    }
    usage.reprice(loadSettings(this.settingsFile).settings);
    const summary: Summary = { overview: usage.overview(query, Date.now()), skipped: [...skipped] };
    return JSON.stringify(summary);
  }

  pathOf(sessionId: string): string | undefined {
    return this.usage.pathOf(sessionId);
  }

  /** The sessions that are new or have changed since the last time. */
  private takeChanged(): string[] {
    return this.catalogue.sessions().filter((path) => {
      const [before, now] = [this.stamps.get(path), stampOf(statOf(path))];
      this.stamps.set(path, now);
      return before !== now;
    });
  }
}
