// The disk as the core sees it.

import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Disk } from "../../../../pkg/carrycost.js";
import type { Places } from "../places.ts";
import { stampOf, statOf, textOf } from "./files.ts";

/** Answers the core's questions, and notes what each answer rested on. */
export class NotingDisk implements Disk {
  private readonly folders = new Map<string, boolean>();
  private readonly files = new Map<string, string>();

  constructor(private readonly places: Places) {}

  exists(path: string): boolean {
    // Asking about a Windows share would open a connection to it.
    if (!isAbsolute(path) || path.startsWith("\\\\")) return false;
    const exists = existsSync(path);
    this.folders.set(path, exists);
    return exists;
  }

  read(path: string): string | null {
    if (!this.files.has(path)) this.files.set(path, stampOf(statOf(path)));
    return textOf(path);
  }

  globalGitignore(): string | null {
    return this.read(this.places.globalGitignore);
  }

  stored(name: string): string | null {
    return this.read(join(this.places.data, name));
  }

  hasChanged(): boolean {
    return (
      [...this.folders].some(([path, existed]) => existsSync(path) !== existed) ||
      [...this.files].some(([path, stamp]) => stampOf(statOf(path)) !== stamp)
    );
  }
}
