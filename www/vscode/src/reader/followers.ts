// The sessions that are being followed.

import type { Settings } from "../../../../pkg/carrycost.js";
import type { Places } from "../places.ts";
import { stampOf, statOf } from "./files.ts";
import { Follower } from "./follower.ts";
import { loadSettings } from "./settings.ts";

export class Followers {
  private readonly byPath = new Map<string, Follower>();
  private settings: Settings = {};
  private settingsStamp = "";
  settingsProblem: string | null = null;

  constructor(private readonly places: Places) {}

  /** Forgets the sessions that are not wanted, and all of them if the settings have changed. */
  keep(isWanted: (path: string) => boolean): void {
    const stamp = stampOf(statOf(this.places.settings));
    const isOutdated = stamp !== this.settingsStamp;
    if (isOutdated) {
      ({ settings: this.settings, problem: this.settingsProblem } = loadSettings(this.places.settings));
      this.settingsStamp = stamp;
    }
    for (const path of this.byPath.keys()) if (isOutdated || !isWanted(path)) this.forget(path);
  }

  /** The session as its files are now. Throws if one cannot be read. */
  current(path: string): Follower {
    try {
      const known = this.byPath.get(path);
      if (known?.readOn()) return known;
      this.forget(path);
      const fresh = new Follower(path, this.settings, this.places);
      this.byPath.set(path, fresh);
      fresh.readOn();
      return fresh;
    } catch (error) {
      this.forget(path);
      throw error;
    }
  }

  private forget(path: string): void {
    this.byPath.get(path)?.session.free();
    this.byPath.delete(path);
  }
}
