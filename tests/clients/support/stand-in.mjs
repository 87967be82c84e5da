// The autopilot's mod with a script in the place of carrycost, so that a test decides each answer.

import { chmodSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MOD = new URL("../../../plugin/autopilot", import.meta.url);

const SCRIPT = `#!/bin/sh
cd "$(dirname "$0")"
question=$(cat)
printf '%s\\n' "$question" >>questions
moment=\${question##*'"moment":"'}
moment=\${moment%%'"'*}
if [ -f "$moment" ]; then . "./$moment"; else echo {}; fi
`;

export const log = (words) => ({
  restart: { kind: "log", text: `<carrycost-log>\n${words}\n</carrycost-log>`, shown: "The line for a log" },
});
export const summary = (text) => ({ restart: { kind: "summary", text, shown: "The line for a summary" } });

export class StandIn {
  #folder;

  constructor(sandbox) {
    this.#folder = sandbox.folder("stand-in");
    this.program = join(this.#folder, "carrycost");
    writeFileSync(this.program, SCRIPT);
    chmodSync(this.program, 0o755);
    const mod = sandbox.folder("claude/skills/carrycost-autopilot");
    cpSync(MOD, mod, { recursive: true });
    const setup = join(mod, "hooks/program.ts");
    writeFileSync(setup, readFileSync(setup, "utf8").replace('"carrycost"', JSON.stringify(this.program)));
  }

  /** From now on, runs the shell command `command` at `moment`. */
  does(moment, command) {
    writeFileSync(join(this.#folder, moment), `${command}\n`);
  }

  answers(moment, answer) {
    this.does(moment, `cat <<'END'\n${JSON.stringify(answer)}\nEND`);
  }

  answersOnce(moment, answer) {
    this.does(moment, `rm ${moment}; cat <<'END'\n${JSON.stringify(answer)}\nEND`);
  }

  /** The questions so far at `moment`. */
  asked(moment) {
    const file = join(this.#folder, "questions");
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).filter((question) => question.moment === moment);
  }
}
