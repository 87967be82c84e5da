// This machine, as the core asks it.

import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "smol-toml";
import { type FileStamp, type Host, initSync } from "../../../pkg/carrycost.js";
import type { Environment } from "./protocol.ts";

/** Each thread loads the core for itself. */
export function loadCore(): void {
  initSync({ module: readFileSync(join(__dirname, "carrycost_bg.wasm")) });
}

export class NodeHost implements Host {
  private buffer = new Uint8Array();

  constructor(private readonly environment: Environment) {}

  isWindows(): boolean {
    return process.platform === "win32";
  }

  variable(name: string): string | null {
    return this.environment[name] ?? null;
  }

  home(): string {
    return homedir();
  }

  stamp(path: string): FileStamp | null {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return null;
      return {
        kind: stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "special",
        size: stats.size,
        modifiedMs: stats.mtimeMs,
        createdMs: stats.birthtimeMs || undefined,
        identity: stats.ino,
      };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return null;
      throw error;
    }
  }

  list(folder: string): string[] {
    return readdirSync(folder);
  }

  realPath(path: string): string {
    return realpathSync.native(path);
  }

  readLink(path: string): string {
    return readlinkSync(path);
  }

  parseToml(text: string): unknown {
    return parse(text);
  }

  read(path: string, offset: number, length: number): Uint8Array {
    if (this.buffer.length < length) this.buffer = new Uint8Array(length);
    const file = openSync(path, "r");
    try {
      return this.buffer.subarray(0, readSync(file, this.buffer, 0, length, offset));
    } finally {
      closeSync(file);
    }
  }
}
