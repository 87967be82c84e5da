// The lamp, the verdict, the cache's countdown, and the session that they are of.

import * as vscode from "vscode";
import type { Lamp } from "../../../../pkg/carrycost.js";
import type { Snapshot } from "../protocol.ts";
import { lineOf } from "./line.ts";
import type { Monitor } from "./monitor.ts";
import { withoutIcons } from "./plain.ts";

/** Each lamp has a shape of its own, so that colour is never the only signal. */
const LAMPS: Record<Lamp, [icon: string, background?: string]> = {
  white: ["circle-large-outline"],
  green: ["circle-large-filled"],
  amber: ["warning", "statusBarItem.warningBackground"],
  red: ["error", "statusBarItem.errorBackground"],
};

export function lampIcon(lamp: Lamp): string {
  return `$(${LAMPS[lamp][0]})`;
}

export function showStatusBar(monitor: Monitor): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  Object.assign(item, {
    name: "carrycost",
    command: "carrycost.showSession",
    text: "$(loading~spin) carrycost",
  });
  item.show();
  let countdown: NodeJS.Timeout | undefined;

  const draw = (snapshot: Snapshot): void => {
    clearTimeout(countdown);
    const now = Date.now();
    const { lamp, text, details, expiresAt } = lineOf(snapshot, now);
    const background = LAMPS[lamp][1];
    item.text = `${lampIcon(lamp)} ${withoutIcons(text)}`;
    item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
    item.tooltip = details.join("\n\n");
    item.accessibilityInformation = { label: `carrycost, ${lamp} lamp: ${text}` };
    const left = (expiresAt ?? now) - now;
    // It wakes only when the figure on show changes, and not at all once the cache is cold.
    if (left > 0) countdown = setTimeout(draw, (left % (left > 60_000 ? 60_000 : 1_000)) + 1, snapshot);
  };
  return vscode.Disposable.from(item, monitor.onSnapshot(draw), { dispose: () => clearTimeout(countdown) });
}
