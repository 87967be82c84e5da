// One notification when the verdict turns, one each time that the loss doubles, and one for each edge of the work ledger.

import * as vscode from "vscode";
import { signalAt } from "../../../src/signal.ts";
import type { Snapshot } from "../protocol.ts";
import type { Monitor } from "./monitor.ts";
import { withoutLinks } from "./plain.ts";

const MOST_REMEMBERED = 200;
const COMMANDS = { "Copy a handoff": "carrycost.copyHandoff", "Open the panel": "carrycost.panel.focus" };

async function tell(text: string, path?: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration("carrycost");
  if (!settings.get("notifications")) return;
  const offer = path ? "Copy a handoff" : "Open the panel";
  const answer = await vscode.window.showWarningMessage(withoutLinks(text), offer, "Mute");
  if (answer === offer) await vscode.commands.executeCommand(COMMANDS[offer], path);
  if (answer === "Mute") await settings.update("notifications", false, vscode.ConfigurationTarget.Global);
}

export function showNotices(monitor: Monitor, memory: vscode.Memento): vscode.Disposable {
  return monitor.onSnapshot(({ followed, sweep }: Snapshot) => {
    for (const line of sweep?.lines ?? []) void tell(line);
    if (!followed?.isLive) return;
    const { notice, headline, reason } = signalAt(followed.status.advice, Date.now());
    if (notice === null) return;
    const alert = `${followed.status.segment}.${notice} ${followed.path}`;
    const told = memory.get<string[]>("told", []);
    if (told.includes(alert)) return;
    void memory.update("told", [alert, ...told].slice(0, MOST_REMEMBERED));
    void tell(`${headline}. ${reason}`, followed.path);
  });
}
