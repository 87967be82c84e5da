// A clock that a test moves on, which the mock, the client, its mods and carrycost all read.
// libfaketime shifts the time of day. Timers run on another clock, so clock-mod/ hands the autopilot's to this one.

import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { renameSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** A pause that is shorter than this has no timer to wait for. */
const SHORTEST_ALARM_MS = 200_000;
/** A mod that has given up its pings does not say so. */
const PATIENCE_MS = 3_000;

export class VirtualTime {
  /** The client's arguments that load the clock's mod. */
  static ARGUMENTS = ["--plugin-dir", fileURLToPath(new URL("clock-mod", import.meta.url))];
  /** Whether a mod sets timers in this sandbox. */
  hasAlarms = false;
  #sandbox;
  #offset = 0;
  /** The mod's timer, as `{ due, answer }`, or "done" once it has been told to set no more in this pause. */
  #alarm;
  #news = new EventEmitter();
  #toolSeconds = 0;
  #toolRun;
  #isPauseOver = false;

  static async start(t, sandbox) {
    const time = new VirtualTime();
    time.#sandbox = sandbox;
    time.#moveTo(Date.now());
    const server = createServer((request, response) =>
      time.#hear(request.url.split("/"), (word) => response.end(word)),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => {
      server.close();
      server.closeAllConnections();
    });
    Object.assign(sandbox.env, {
      VIRTUAL_CLOCK: `http://127.0.0.1:${server.address().port}`,
      LD_PRELOAD: execFileSync("faketime", ["-m", "now", "printenv", "LD_PRELOAD"], {
        encoding: "utf8",
      }).trim(),
      FAKETIME_TIMESTAMP_FILE: join(sandbox.root, "clock"),
      FAKETIME_NO_CACHE: "1",
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
    });
    return time;
  }

  now = () => Date.now() + this.#offset;

  #moveTo(time) {
    this.#offset = Math.max(this.#offset, time - Date.now());
    this.#sandbox.write("clock.new", `+${this.#offset / 1000}\n`);
    renameSync(join(this.#sandbox.root, "clock.new"), join(this.#sandbox.root, "clock"));
  }

  async #hear([, what, ms], answer) {
    if (what === "tool") {
      this.#toolRun ??= this.pass(this.#toolSeconds);
      await this.#toolRun;
    } else if (!this.#isPauseOver) {
      this.#alarm = what === "done" ? what : { due: this.now() + Number(ms), answer };
      this.#news.emit("alarm");
    }
    if (what !== "alarm" || this.#isPauseOver) answer();
  }

  /** Marks a call of the model. The tools of its reply will take `seconds`. */
  called(seconds) {
    this.#isPauseOver = false;
    this.#alarm = undefined;
    this.#toolRun = undefined;
    this.#toolSeconds = seconds;
  }

  async #nextAlarm() {
    if (!this.#alarm)
      await once(this.#news, "alarm", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {});
    return this.#alarm;
  }

  /** Lets `seconds` go by, and stops at each of the mod's timers until the mod has dealt with it. */
  async pass(seconds) {
    const end = this.now() + seconds * 1000;
    while (this.hasAlarms && seconds * 1000 >= SHORTEST_ALARM_MS) {
      const alarm = await this.#nextAlarm();
      if (!alarm?.answer || alarm.due > end) break;
      this.#alarm = undefined;
      this.#moveTo(alarm.due);
      alarm.answer("due");
    }
    this.#moveTo(end);
    // The client takes no prompt while a hook waits.
    this.#isPauseOver = true;
    this.#alarm?.answer?.();
  }
}
