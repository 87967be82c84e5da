// A notification that can be changed and taken back, which the editor allows only of one that shows progress.

import * as vscode from "vscode";
import { withoutLinks } from "./plain.ts";

/** A link's words, and what it does. */
export type Offer = [words: string, act: () => unknown];

const TAKE_OFFER = "carrycost.takeOffer";
/** The offers of each open toast, by its number. A link carries numbers only, so no text can reach a command. */
const offered = new Map<number, Offer[]>();
let made = 0;

export function serveOffers(): vscode.Disposable {
  return vscode.commands.registerCommand(TAKE_OFFER, (toast: number, place: number) =>
    offered.get(toast)?.[place]?.[1](),
  );
}

export class LiveToast {
  isOpen = true;
  private readonly number = made++;
  private progress: vscode.Progress<{ message?: string; increment?: number }> | undefined;
  private end: (() => void) | undefined;
  private message = "";

  say(text: string, given: Offer[]): void {
    // The editor's own button for this reads "Cancel", as if it stopped the session.
    const offers: Offer[] = [...given, ["Dismiss", () => {}]];
    const closing = ([words, act]: Offer): Offer => [
      words,
      () => {
        this.close();
        return act();
      },
    ];
    offered.set(this.number, offers.map(closing));
    const link = ([words]: Offer, place: number): string =>
      `[${words.replaceAll(" ", "\u00a0")}](command:${TAKE_OFFER}?${encodeURIComponent(`[${this.number},${place}]`)})`;
    // A bracket that the text leaves open would become a part of the first link.
    const message = `${withoutLinks(text).replaceAll("[", "［")} ${offers.map(link).join(" · ")}`;
    if (message === this.message) return;
    this.message = message;
    if (this.end) this.progress?.report({ message });
    else this.show();
  }

  close(): void {
    this.isOpen = false;
    offered.delete(this.number);
    this.end?.();
  }

  private show(): void {
    const ended = new Promise<void>((resolve) => {
      this.end = resolve;
    });
    void vscode.window.withProgress({ location: vscode.ProgressLocation.Notification }, (progress) => {
      this.progress = progress;
      // A full bar stands still.
      progress.report({ message: this.message, increment: 100 });
      return ended;
    });
  }
}
