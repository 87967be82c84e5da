// The core's followers that are in use, each with what it last reported.

import {
  type Catalogue,
  Follower,
  type Host,
  type Places,
  type Settings,
  type Status,
} from "../../../../pkg/carrycost.js";
import { stampOf, statOf } from "./files.ts";
import { loadSettings } from "./settings.ts";

export interface OpenSession {
  follower: Follower;
  status: Status;
  /** As JSON, once it has been asked for. */
  report?: string;
}

export class OpenSessions {
  private readonly byPath = new Map<string, OpenSession>();
  private readonly grown = new Set<string>();
  private settings: Settings = {};
  private settingsStamp = "";
  settingsProblem: string | null = null;

  constructor(
    private readonly host: Host,
    private readonly catalogue: Catalogue,
    private readonly places: Places,
  ) {}

  /** Closes the sessions that are not wanted, and all of them if the settings or carrycost's records have changed. */
  keep(wanted: (string | null)[]): void {
    const stamp = [this.places.settings, ...this.places.records].map((file) => stampOf(statOf(file))).join();
    const isOutdated = stamp !== this.settingsStamp;
    if (isOutdated) {
      ({ settings: this.settings, problem: this.settingsProblem } = loadSettings(this.places.settings));
      this.settingsStamp = stamp;
    }
    for (const [path, { follower }] of this.byPath) {
      if (isOutdated || !wanted.includes(path)) this.close(path, follower);
    }
  }

  /** The session as its files are now. Throws if one cannot be read. */
  current(path: string): OpenSession {
    const known = this.byPath.get(path);
    const follower = known?.follower ?? new Follower(this.host, path, this.settings);
    try {
      const hasChanged = follower.refresh(this.catalogue);
      if (known && hasChanged) this.grown.add(path);
      const session = known && !hasChanged ? known : { follower, status: follower.status() };
      this.byPath.set(path, session);
      return session;
    } catch (error) {
      this.close(path, follower);
      throw error;
    }
  }

  /** The open sessions that have changed since the last time, by their own file or a subagent's. */
  takeGrown(): string[] {
    const paths = [...this.grown];
    this.grown.clear();
    return paths;
  }

  /** A report holds the autopilot's receipts, which can change while the transcript does not. */
  dropReports(): void {
    for (const session of this.byPath.values()) delete session.report;
  }

  private close(path: string, follower: Follower): void {
    follower.free();
    this.byPath.delete(path);
  }
}
