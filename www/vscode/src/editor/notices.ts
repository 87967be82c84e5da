// The notifications: the sessions' signals, and the edges of the work ledger.

import * as vscode from "vscode";
import type { Reading, Snapshot } from "../protocol.ts";
import { Alerts, type Toast } from "./alerts.ts";
import { copyHandoff, copyStep } from "./commands.ts";
import type { Monitor } from "./monitor.ts";
import { MUTE_WORDS } from "./mute.ts";
import { withoutLinks } from "./plain.ts";
import { LiveToast, type Offer, serveOffers } from "./toast.ts";

export function showNotices(monitor: Monitor, memory: vscode.Memento): vscode.Disposable {
  const mute: Offer = [MUTE_WORDS, () => monitor.setMuted(true)];
  const offersFor = ({ path, status, words: { name, steps } }: Reading): Offer[] => {
    const advised = status.advice.restart === "compact" ? steps.compact : steps.handoff;
    return [
      [advised.button, () => copyStep(advised, name)],
      ["Copy a handoff", () => copyHandoff(monitor, path)],
      mute,
    ];
  };
  const openToast = (): Toast => {
    const toast = new LiveToast();
    return {
      get isOpen() {
        return toast.isOpen;
      },
      say: (text, session) => toast.say(text, offersFor(session)),
      close: () => toast.close(),
    };
  };
  // An edge of the ledger has happened and stays true, so a plain notification does for it.
  const tellEdges = async (lines: string[]): Promise<void> => {
    const offers: Offer[] = [
      ["Show the cards", () => vscode.commands.executeCommand("carrycost.showCards")],
      mute,
    ];
    const buttons = offers.map(([words]) => words);
    const answer = await vscode.window.showWarningMessage(withoutLinks(lines.join(" · ")), ...buttons);
    await offers.find(([words]) => words === answer)?.[1]();
  };
  const alerts = new Alerts(
    { get: () => memory.get("told", []), set: (told) => void memory.update("told", told) },
    openToast,
  );
  return vscode.Disposable.from(
    serveOffers(),
    monitor.onSnapshot(({ head: { muted }, alerting, sweep }: Snapshot) => {
      if (muted === null && sweep?.lines.length) void tellEdges(sweep.lines);
      alerts.update(muted === null ? alerting : [], Date.now());
    }),
  );
}
