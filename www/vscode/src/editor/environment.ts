import * as vscode from "vscode";
import type { Environment } from "../protocol.ts";

/** The editor's variables, with those that its settings add. */
export function environment(): Environment {
  const claude = vscode.workspace.getConfiguration("claudeCode").inspect("environmentVariables")?.globalValue;
  const forClaude = (Array.isArray(claude) ? claude : []).filter(
    (entry) => entry?.name === "CLAUDE_CONFIG_DIR",
  );
  const own = vscode.workspace.getConfiguration("carrycost").get<Environment>("environment") ?? {};
  const set: [string, unknown][] = [
    ...forClaude.map(({ name, value }): [string, unknown] => [name, value]),
    ...Object.entries(own),
  ];
  return {
    ...process.env,
    ...Object.fromEntries(set.filter(([, value]) => typeof value === "string")),
  } as Environment;
}

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}
