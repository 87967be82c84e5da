// The lamp, the verdict, the cache's countdown, and the session that they are of.

import * as vscode from "vscode";
import type { Lamp, Signal } from "../../../../pkg/carrycost.js";
import { agentName, counted, duration, lastPart, tokens } from "../../../src/format.ts";
import { isColdAt, signalOf } from "../../../src/signal.ts";
import type { Reading, Snapshot } from "../protocol.ts";
import type { Monitor } from "./monitor.ts";
import { withoutIcons } from "./plain.ts";

/** Each lamp has a shape of its own, so that colour is never the only signal. */
const LAMPS: Record<Lamp, [icon: string, background?: string]> = {
  white: ["circle-large-outline"],
  green: ["circle-large-filled"],
  amber: ["warning", "statusBarItem.warningBackground"],
  red: ["error", "statusBarItem.errorBackground"],
};

/** The bar is narrow, and the tooltip has the whole headline. */
const briefly = ({ headline }: Signal): string => headline.replace(" at the next break", "");

export function lampIcon(lamp: Lamp): string {
  return `$(${LAMPS[lamp][0]})`;
}

function details({ status, words }: Reading, now: number): string[] {
  const { advice, agent, model } = status;
  const { headline, reason } = signalOf({ status, words }, now);
  return [
    `${headline}. ${reason}`,
    isColdAt(advice, now) ? "" : (advice.away?.whileWarm ?? ""),
    [words.name, agentName(agent), model].filter(Boolean).join(" · "),
    [words.origin, ...words.cost].filter(Boolean).join(" "),
  ];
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
    const {
      followed,
      head: { gone, others, problems, isPinned, isElsewhere },
    } = snapshot;
    const status = followed?.status;
    const expiresAt = status?.advice.away?.expiresAt ?? null;
    const now = Date.now();
    const left = expiresAt === null ? null : expiresAt - now;
    const signal = followed && signalOf(followed, now);
    const fields = [
      signal ? briefly(signal) : gone ? "Transcript gone" : "carrycost",
      status?.L && tokens(status.L),
      left !== null && (left > 0 ? `cache ~${duration(left / 1_000)}` : "cache cold (est.)"),
      followed?.words.name ?? gone,
      isPinned && (isElsewhere && status?.project ? `pinned from ${lastPart(status.project)}` : "pinned"),
      others > 0 && `+${others} live`,
      problems.length > 0 && "see panel",
    ];
    const lamp = signal?.lamp ?? "white";
    const background = LAMPS[lamp][1];
    const words = fields.filter(Boolean).join(" · ");
    const about = followed
      ? details(followed, now)
      : [gone ? `The transcript of ${gone} is gone.` : "No session in this workspace yet."];
    const offer = others > 0 && `${counted(others, "other live session")} here. Choose one in the panel.`;
    const pin =
      isPinned && "It is pinned. Unpin it in the panel; this workspace’s own sessions still notify you.";
    item.text = `${lampIcon(lamp)} ${withoutIcons(words)}`;
    item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
    item.tooltip = [...problems, ...about, offer, pin].filter(Boolean).join("\n\n");
    item.accessibilityInformation = { label: `carrycost, ${lamp} lamp: ${words}` };
    // It wakes only when the figure on show changes, and not at all once the cache is cold.
    if (left !== null && left > 0)
      countdown = setTimeout(draw, (left % (left > 60_000 ? 60_000 : 1_000)) + 1, snapshot);
  };
  return vscode.Disposable.from(item, monitor.onSnapshot(draw), { dispose: () => clearTimeout(countdown) });
}
