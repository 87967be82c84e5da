// A desktop of the test's own, from which a folder is dragged as from a file manager. WebDriver cannot do that.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const SOURCE = { x: 1350, y: 300 };
const TARGET = { x: 600, y: 500 };
const FILE_MANAGER = fileURLToPath(new URL("file_manager.py", import.meta.url));

/** Starts a program that ends with the test, and gives the first line that it prints. */
async function started(box, program, args, env) {
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "ignore"] });
  await once(child, "spawn");
  const exited = once(child, "exit");
  box.onEnd(() => child.kill() && exited);
  for await (const line of createInterface(child.stdout)) return line;
  throw new Error(`${program} ended at once`);
}

/** Returns the environment of a program on a new screen. */
export async function startDesktop(box) {
  const env = { HOME: box.home, PATH: process.env.PATH };
  const options = "-displayfd 1 -screen 0 1400x1000x24 -nolisten tcp -nolisten unix -noreset";
  return { ...env, DISPLAY: `:${await started(box, "Xvfb", options.split(" "), env)}` };
}

/** Takes hold of a folder. A drag is noticed only as it moves, so `hover` is to be called until it has been. */
export async function dragFolder(box, env, folder) {
  // The system's Python is the one that has GTK.
  await started(box, "/usr/bin/python3", [FILE_MANAGER, folder, SOURCE.x, SOURCE.y], env);
  const mouse = (...args) => execFileSync("xdotool", args.map(String), { env });
  mouse("mousemove", SOURCE.x, SOURCE.y, "mousedown", 1, "mousemove", SOURCE.x - 20, SOURCE.y);
  let moves = 0;
  return {
    hover: () => mouse("mousemove", TARGET.x + (moves++ % 10), TARGET.y),
    drop: () => mouse("mouseup", 1),
  };
}
