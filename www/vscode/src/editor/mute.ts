// Whether notifications are held back: for some hours by a click, or for good by the setting.

import * as vscode from "vscode";
import { moment } from "../../../src/format.ts";

const HOURS = 8;
const [KEY, SETTING] = ["mutedUntil", "notifications"];
export const MUTE_WORDS = `Mute for ${HOURS} hours`;

const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration("carrycost");

export class Mute {
  /** `memory` is shared by all windows. */
  constructor(private readonly memory: vscode.Memento) {}

  /** When a click's mute ends; null if none is in force. */
  endAfter(now: number): number | null {
    const end = this.memory.get(KEY, 0);
    return end > now ? end : null;
  }

  /** Null unless it is muted. */
  inWords(now: number): string | null {
    if (!settings().get(SETTING)) return "Notifications are off.";
    const end = this.endAfter(now);
    return end === null ? null : `Notifications are muted until ${moment(end)}.`;
  }

  async start(): Promise<void> {
    await this.memory.update(KEY, Date.now() + HOURS * 3_600_000);
  }

  async stop(): Promise<void> {
    await this.memory.update(KEY, undefined);
    const { globalValue, workspaceValue } = settings().inspect(SETTING) ?? {};
    if (globalValue === false) await settings().update(SETTING, undefined, vscode.ConfigurationTarget.Global);
    if (workspaceValue === false)
      await settings().update(SETTING, undefined, vscode.ConfigurationTarget.Workspace);
  }
}
