// Every transcript on the machine, added up for the overview. It has a thread of its own, since the first reading is long.

import {
  Catalogue,
  Changes,
  type Host,
  type OverviewQuery,
  places,
  Usage,
} from "../../../../pkg/carrycost.js";
import { messageOf } from "../../../src/sources/types.ts";
import type { Summary } from "../protocol.ts";
import { loadSettings } from "./settings.ts";

export class History {
  private readonly settingsFile: string;
  private readonly catalogue: Catalogue;
  private readonly changes: Changes;
  private readonly usage = new Usage();
  private readonly skipped: Set<string>;

  constructor(host: Host) {
    this.settingsFile = places(host).settings;
    this.catalogue = new Catalogue(host);
    this.changes = new Changes(this.catalogue);
    this.skipped = new Set(this.usage.addAll(this.catalogue));
  }

  /** Reads again only the sessions that have grown. The answer is a `Summary`, as JSON. */
  summary(changed: string[], query: OverviewQuery, obstacle?: string): string {
    const { catalogue, usage, skipped } = this;
    for (const path of changed) catalogue.update(path);
    for (const path of changed.length > 0 ? this.changes.take(catalogue) : []) {
      try {
        usage.addSession(catalogue, path);
      } catch (error) {
        skipped.add(messageOf(error));
      }
    }
    usage.reprice(loadSettings(this.settingsFile).settings);
    const summary: Summary = { overview: usage.overview(query, Date.now()), skipped: [...skipped], obstacle };
    return JSON.stringify(summary);
  }
}
