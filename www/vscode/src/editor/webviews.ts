// The sidebar panel and the viewer's tab: one page, fed with the parts of the view that have changed.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { messageOf } from "../../../src/sources/types.ts";
import type { EncodedView, Reply, Request, Tab } from "../protocol.ts";
import { copyHandoff, openFile, pinSession } from "./commands.ts";
import type { Monitor } from "./monitor.ts";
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
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" href="${address("panel.css")}">
</head>
<body><main class="${layout}"></main><script nonce="${nonce}" src="${address("panel.js")}"></script></body>
</html>`;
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
    private readonly folder: vscode.Uri,
  ) {
    monitor.onSnapshot(({ view }) => view && this.send(view));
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
      void frame.webview.postMessage({ type: "view", parts: Object.fromEntries(changed) } satisfies Reply);
    }
  }

  private sendTab({ webview }: Frame): void {
    if (this.awaited) void webview.postMessage({ type: "tab", tab: this.awaited } satisfies Reply);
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
      case "copyHandoff":
        return copyHandoff(this.monitor, request.path);
      case "choose": {
        const saving = this.monitor.reader.ask((reader) =>
          reader.choose(request.session, request.paths, request.included),
        );
        const failure = await saving.then(() => null, messageOf);
        this.monitor.refresh();
        await frame.webview.postMessage({ type: "chosen", failure } satisfies Reply);
      }
    }
  }
}
