// The notifications: the sessions' signals, and the edges of the work ledger.

import * as vscode from "vscode";
import type { Reading, Snapshot } from "../protocol.ts";
import { Alerts } from "./alerts.ts";
import { copyHandoff, copyStep } from "./commands.ts";
import type { Monitor } from "./monitor.ts";
import { withoutLinks } from "./plain.ts";

/** A button's words, and what it does. */
type Offer = [string, () => Thenable<unknown>];

async function tell(text: string, ...offers: Offer[]): Promise<void> {
  const settings = vscode.workspace.getConfiguration("carrycost");
  if (!settings.get("notifications")) return;
  const answer = await vscode.window.showWarningMessage(
    withoutLinks(text),
    ...offers.map(([words]) => words),
    "Mute",
  );
  await offers.find(([words]) => words === answer)?.[1]();
  if (answer === "Mute") await settings.update("notifications", false, vscode.ConfigurationTarget.Global);
}

export function showNotices(monitor: Monitor, memory: vscode.Memento): vscode.Disposable {
  const stepsFor = ({ path, status, words: { name, steps } }: Reading): Offer[] => {
    const advised = status.advice.restart === "compact" ? steps.compact : steps.handoff;
    return [
      [advised.button, () => copyStep(advised, name)],
      ["Copy a handoff", () => copyHandoff(monitor, path)],
    ];
  };
  const alerts = new Alerts(
    { get: () => memory.get("told", []), set: (told) => void memory.update("told", told) },
    (text, session) => tell(text, ...stepsFor(session)),
  );
  const cards: Offer = ["Show the cards", () => vscode.commands.executeCommand("carrycost.showCards")];
  return monitor.onSnapshot(({ alerting, sweep }: Snapshot) => {
    if (sweep?.lines.length) void tell(sweep.lines.join(" · "), cards);
    for (const session of alerting) alerts.consider(session, Date.now());
  });
}
