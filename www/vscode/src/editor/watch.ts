// Hears of changes to what the figures rest on, so that nothing is polled.

import { watch } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import * as vscode from "vscode";
import type { Places } from "../../../../pkg/carrycost.js";
import { isWithin } from "../reader/files.ts";

type Listener = (path: string) => void;

export function sessionFolders(places: Places): string[] {
  return [...places.agents.flatMap(({ folders }) => folders), ...places.listedFolders];
}

/** The folders in carrycost's data folder that hold the statusline's quota readings and the autopilot's acts. */
const LOGS = ["quota", "autopilot"];

/** Whether a change there can change the overview. The history is left out, since asking for the overview writes it. */
export function bearsOnSpend(changed: string, places: Places): boolean {
  const logs = LOGS.map((folder) => join(places.data, folder));
  return [...sessionFolders(places), ...logs, ...places.records, places.settings].some(
    (source) => isWithin(changed, source) || isWithin(source, changed),
  );
}

export function watchPlaces(places: Places, onChange: Listener): vscode.Disposable {
  const inside = (folder: string, glob: string): vscode.GlobPattern =>
    new vscode.RelativePattern(vscode.Uri.file(folder), glob);
  const patterns = [
    ...[...sessionFolders(places), join(places.workHome, "state")].map((folder) => inside(folder, "**")),
    ...["overrides", ...LOGS].map((folder) => inside(join(places.data, folder), "*")),
    // Of a folder that is made later, the editor reports only the folder, which a file's name would not match.
    ...[places.settings, places.globalGitignore].map((file) => inside(dirname(file), "*")),
    inside(
      places.data,
      `{${places.records.map((file) => relative(places.data, file).replaceAll(sep, "/"))}}`,
    ),
    ...[places.handoffStages, places.presences].map((files) => inside(dirname(files), basename(files))),
    "**/.gitignore",
  ];
  const watchers = patterns.map((pattern) => {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) {
      on(({ fsPath }) => onChange(fsPath));
    }
    return watcher;
  });
  return vscode.Disposable.from(...watchers);
}

/** A folder's watcher on macOS hears nothing of a file that its writer keeps open. */
export function watchFile(path: string, onChange: Listener): vscode.Disposable | undefined {
  try {
    const watcher = watch(path, () => onChange(path)).on("error", () => onChange(path));
    return new vscode.Disposable(() => watcher.close());
  } catch {
    return undefined;
  }
}
