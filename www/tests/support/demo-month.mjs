import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Lays the demo's month out as the agents would have stored it. */
export function demoMonth(box, clock = "") {
  const folder = join(box.root, "month");
  box.shell(`${clock} carrycost demo --save-month '${folder}'`);
  for (const name of readdirSync(folder)) {
    const text = readFileSync(join(folder, name), "utf8");
    const place = text.includes('"session_meta"') ? ".codex/sessions/rollout-" : ".claude/projects/month/";
    box.write(`home/${place}${name}`, text);
  }
}
