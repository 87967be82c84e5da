// Where carrycost and the agents keep their files. The rules are those of the binary.

import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { Environment } from "./protocol.ts";

export interface Places {
  transcripts: string[];
  settings: string;
  data: string;
  workHome: string;
  globalGitignore: string;
}

export function placesOf(environment: Environment): Places {
  const named = (variable: string): string | undefined => {
    const value = environment[variable];
    // No shell stands between the editor's settings and us to expand the tilde.
    return value ? resolve(value.replace(/^~(?=$|[\\/])/, homedir)) : undefined;
  };
  const base = (variable: string, usual: string): string => {
    if (process.platform === "win32") return named("APPDATA") ?? join(homedir(), "AppData/Roaming");
    const value = environment[variable] ?? "";
    return isAbsolute(value) ? value : join(homedir(), usual);
  };
  const codex = named("CODEX_HOME") ?? join(homedir(), ".codex");
  const pi = named("PI_CODING_AGENT_DIR") ?? join(homedir(), ".pi/agent");
  const data = join(base("XDG_DATA_HOME", ".local/share"), "carrycost");
  return {
    transcripts: [
      join(named("CLAUDE_CONFIG_DIR") ?? join(homedir(), ".claude"), "projects"),
      join(codex, "sessions"),
      join(codex, "archived_sessions"),
      named("PI_CODING_AGENT_SESSION_DIR") ?? join(pi, "sessions"),
    ],
    settings: named("CARRYCOST_CONFIG") ?? join(base("XDG_CONFIG_HOME", ".config"), "carrycost/config.toml"),
    data,
    workHome: named("CARRYCOST_WORK_HOME") ?? data,
    globalGitignore: join(named("XDG_CONFIG_HOME") ?? join(homedir(), ".config"), "git/ignore"),
  };
}
