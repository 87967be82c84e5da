// A client in a tmux server of its own, typed at and read as a user would.

import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { requireLoopbackOnly } from "./sandbox.mjs";
import { until } from "./wait.mjs";

export class Terminal {
  static #opened = 0;
  #sandbox;
  #socket = `tmux-${Terminal.#opened++}.sock`;

  constructor(sandbox, command) {
    requireLoopbackOnly();
    this.#sandbox = sandbox;
    // The pane outlives the client, so that a failure can show its last words.
    sandbox.write("tmux.conf", "set -g remain-on-exit on\n");
    const config = join(sandbox.root, "tmux.conf");
    this.#tmux("-f", config, "-u", "new-session", "-d", "-x", "200", "-y", "200", "env", ...command);
  }

  #tmux(...args) {
    return this.#sandbox.run("tmux", "-S", join(this.#sandbox.root, this.#socket), ...args);
  }

  screen() {
    return this.#tmux("capture-pane", "-p", "-J").trimEnd();
  }

  /** Waits for `check`. A failure shows the screen. */
  until(check, what) {
    return until(check, () => `${what}. The screen:\n${this.screen()}`);
  }

  shows(pattern) {
    return this.until(() => this.screen().match(pattern), pattern);
  }

  /** Sends a key by its tmux name, such as `Escape`. */
  press(key) {
    this.#tmux("send-keys", key);
  }

  /** Sends a key until the screen passes `check`, since Codex drops one that comes as it draws a question. */
  pressUntil(key, check) {
    return this.until(async () => {
      this.press(key);
      await pause(500);
      return check(this.screen());
    }, `${key} to take effect`);
  }

  /** Pastes a line and sends it. Typed this fast, its Enter could be taken for part of a paste. */
  async submit(text) {
    const cursorLine = () => this.screen().split("\n")[Number(this.#tmux("display", "-p", "#{cursor_y}"))];
    this.#tmux("set-buffer", "--", text);
    this.#tmux("paste-buffer", "-p");
    await this.until(() => cursorLine()?.includes(text), `"${text}" in the input`);
    this.press("Enter");
  }

  /** Ends the client with no chance to tidy up. */
  kill() {
    process.kill(Number(this.#tmux("display", "-p", "#{pane_pid}")), "SIGKILL");
  }

  exited() {
    return this.until(() => this.#tmux("display", "-p", "#{pane_dead}").trim() === "1", "the client to exit");
  }
}
