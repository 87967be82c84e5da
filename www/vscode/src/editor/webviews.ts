// The sidebar panel and the viewer's tab: one page, fed with the parts of the view that have changed.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { messageOf } from "../../../src/sources/types.ts";
import type { Call, EncodedView, Reply, Request, Tab } from "../protocol.ts";
import { NOTHING_TO_DRAFT, openFile, pinSession } from "./commands.ts";
import type { Monitor } from "./monitor.ts";
import type { OverviewReader } from "./overview.ts";
import { withoutLinks } from "./plain.ts";

type Frame = vscode.WebviewView | vscode.WebviewPanel;

function page(webview: vscode.Webview, folder: vscode.Uri, layout: "panel" | "viewer"): string {
  const nonce = randomUUID();
  const address = (name: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}' 'wasm-unsafe-eval'; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>carrycost</title>
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" href="${address("panel.css")}">
</head>
<body><main class="${layout}"></main><script nonce="${nonce}" src="${address("panel.js")}"></script></body>
</html>`;
}

function post({ webview }: Frame, reply: Reply): void {
  void webview.postMessage(reply);
}

export class Webviews implements vscode.WebviewViewProvider {
  /** What each frame's page has been sent. */
  private readonly frames = new Map<Frame, Partial<EncodedView>>();
  private viewer: vscode.WebviewPanel | undefined;
  private panel: vscode.WebviewView | undefined;
  /** The tab for the panel to open on, once its page is ready. */
  private awaited: Tab | undefined;

  constructor(
    private readonly monitor: Monitor,
    private readonly overview: OverviewReader,
    private readonly folder: vscode.Uri,
  ) {
    monitor.onSnapshot(({ view }) => view && this.send(view));
    overview.onOutdated(() => {
      for (const frame of this.frames.keys()) post(frame, { type: "outdated" });
    });
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    view.onDidChangeVisibility(() => this.tellVisibility());
    view.onDidDispose(() => {
      this.panel = undefined;
    });
    this.panel = view;
    this.adopt(view, "panel");
  }

  async showInPanel(tab: Tab): Promise<void> {
    this.awaited = tab;
    // A panel that was hidden loads its page again.
    if (this.panel?.visible && this.frames.has(this.panel)) this.sendTab(this.panel);
    await vscode.commands.executeCommand("carrycost.panel.focus");
  }

  openViewer(): void {
    if (!this.viewer) {
      this.viewer = vscode.window.createWebviewPanel(
        "carrycost.viewer",
        "carrycost",
        vscode.ViewColumn.Active,
      );
      this.viewer.onDidChangeViewState(() => this.tellVisibility());
      this.viewer.onDidDispose(() => {
        this.viewer = undefined;
      });
      this.adopt(this.viewer, "viewer");
    }
    this.viewer.reveal();
  }

  private adopt(frame: Frame, layout: "panel" | "viewer"): void {
    const { webview } = frame;
    webview.options = { enableScripts: true, localResourceRoots: [this.folder] };
    webview.html = page(webview, this.folder, layout);
    webview.onDidReceiveMessage((request: Request) =>
      this.serve(frame, request).catch((error) =>
        vscode.window.showErrorMessage(withoutLinks(messageOf(error))),
      ),
    );
    frame.onDidDispose(() => {
      this.frames.delete(frame);
      this.tellVisibility();
    });
  }

  private tellVisibility(): void {
    this.monitor.show([...this.frames.keys()].some((frame) => frame.visible));
  }

  private send(view: EncodedView): void {
    for (const [frame, sent] of this.frames) {
      const changed = Object.entries(view).filter(([part, json]) => sent[part as keyof EncodedView] !== json);
      if (!frame.visible || changed.length === 0) continue;
      this.frames.set(frame, view);
      post(frame, { type: "view", parts: Object.fromEntries(changed) });
    }
  }

  private sendTab(frame: Frame): void {
    if (this.awaited) post(frame, { type: "tab", tab: this.awaited });
    this.awaited = undefined;
  }

  private async serve(frame: Frame, request: Request): Promise<void> {
    switch (request.type) {
      case "ready":
        this.frames.set(frame, {});
        if (frame === this.panel) this.sendTab(frame);
        return this.tellVisibility();
      case "open":
        return openFile(request.path);
      case "pin":
        return this.monitor.pin(request.path);
      case "unpin":
        return this.monitor.pin(null);
      case "followNewest":
        return this.monitor.followNewest();
      case "pick":
        return pinSession(this.monitor);
      case "unmute":
        return this.monitor.setMuted(false);
      case "call": {
        const outcome = await this.answer(request.call).then(
          (text) => ({ text, hasFailed: false }),
          (error) => ({ text: messageOf(error), hasFailed: true }),
        );
        // A frame may close while the history is read.
        if (this.frames.has(frame)) post(frame, { type: "answer", id: request.id, ...outcome });
      }
    }
  }

  private async answer(call: Call): Promise<string> {
    const { monitor } = this;
    switch (call.type) {
      case "summary":
        return this.overview.summary(call.query);
      case "session":
        return monitor.reader.ask((reader) => reader.session(call.id));
      case "draft": {
        const draft = await monitor.reader.ask((reader) => reader.draft(call.session));
        if (!draft) throw new Error(NOTHING_TO_DRAFT);
        return draft.text;
      }
      case "choose":
        await monitor.reader
          .ask((reader) => reader.choose(call.session, call.paths, call.included))
          .finally(() => monitor.refresh());
        return "";
    }
  }
}
