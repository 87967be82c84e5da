// What the user can ask for, from the command palette or the panel.

import { existsSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import * as vscode from "vscode";
import type { CopiedStep } from "../../../../pkg/carrycost.js";
import { agentName, cost, lastPart, moment, tokens } from "../../../src/format.ts";
import { signalOf } from "../../../src/signal.ts";
import type { Reading } from "../protocol.ts";
import type { Monitor } from "./monitor.ts";
import { withoutIcons, withoutLinks } from "./plain.ts";
import { lampIcon } from "./statusBar.ts";

type Item = vscode.QuickPickItem & { path: string | null };

function itemOf({ path, words, status }: Reading): Item {
  const facts = [
    words.activity?.label,
    agentName(status.agent),
    moment(status.lastCallAt),
    lastPart(status.project ?? ""),
    status.L && `${tokens(status.L)} context`,
    cost(status),
  ];
  return {
    path,
    label: `${lampIcon(signalOf({ status, words }, Date.now()).lamp)} ${withoutIcons(words.name || basename(path))}`,
    description: withoutIcons(facts.filter(Boolean).join(" · ")),
    detail: withoutIcons(basename(path)),
  };
}

export async function pinSession(monitor: Monitor): Promise<void> {
  const newest: Item = {
    path: null,
    label: "$(sync) Follow the newest",
    description: "and go on with it after a clear or a handoff",
  };
  const items = monitor.reader
    .ask((reader) => reader.sessions())
    .then((sessions) => [newest, ...sessions.map(itemOf)]);
  const options = { title: "This workspace’s sessions", matchOnDescription: true, matchOnDetail: true };
  const chosen = await vscode.window.showQuickPick(items, options);
  if (chosen) await (chosen.path === null ? monitor.followNewest() : monitor.pin(chosen.path));
}

export const NOTHING_TO_DRAFT = "There is no session to draft a handoff from.";

/** Copies a step's text, and says what to do with it and to which session. */
export async function copyStep(
  { text, usage }: Pick<CopiedStep, "text" | "usage">,
  session: string,
): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage(withoutLinks(`Copied for ${session}. ${usage}`));
}

export async function copyHandoff(monitor: Monitor, path = monitor.snapshot?.followed?.path): Promise<void> {
  const draft = path && (await monitor.reader.ask((reader) => reader.draft(path)));
  if (draft) await copyStep({ text: draft.text, usage: draft.words.steps.draftUsage }, draft.words.name);
  else void vscode.window.showInformationMessage(NOTHING_TO_DRAFT);
}

export async function openFile(path: string): Promise<void> {
  // Asking about a Windows share would open a connection to it.
  if (isAbsolute(path) && !path.startsWith("\\\\") && existsSync(path)) {
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path));
  } else {
    void vscode.window.showInformationMessage(withoutLinks(`${path} is not on this disk.`));
  }
}
