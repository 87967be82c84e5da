import * as vscode from "vscode";
import { loadCore } from "../host.ts";
import { copyHandoff, pinSession } from "./commands.ts";
import { showDiagnostics } from "./diagnostics.ts";
import { Monitor } from "./monitor.ts";
import { showNotices } from "./notices.ts";
import { OverviewReader } from "./overview.ts";
import { showStatusBar } from "./statusBar.ts";
import { Webviews } from "./webviews.ts";

export function activate(context: vscode.ExtensionContext): void {
  loadCore();
  const monitor = new Monitor(context);
  const overview = new OverviewReader(monitor);
  const webviews = new Webviews(monitor, overview, vscode.Uri.joinPath(context.extensionUri, "out"));
  const { registerCommand } = vscode.commands;
  context.subscriptions.push(
    monitor,
    overview,
    showStatusBar(monitor),
    showNotices(monitor, context.globalState),
    showDiagnostics(monitor),
    vscode.window.registerWebviewViewProvider("carrycost.panel", webviews),
    registerCommand("carrycost.openViewer", () => webviews.openViewer()),
    registerCommand("carrycost.pinSession", () => pinSession(monitor)),
    registerCommand("carrycost.followNewest", () => monitor.followNewest()),
    registerCommand("carrycost.unpin", () => monitor.pin(null)),
    registerCommand("carrycost.unmute", () => monitor.setMuted(false)),
    registerCommand("carrycost.showSession", () => webviews.showInPanel("session")),
    registerCommand("carrycost.showCards", () => webviews.showInPanel("work")),
    registerCommand("carrycost.copyHandoff", (path: unknown) =>
      copyHandoff(monitor, typeof path === "string" ? path : undefined),
    ),
  );
}
