// The errors of open step-ledger reports, at their lines.

import * as vscode from "vscode";
import type { Violation } from "../../../../pkg/carrycost.js";
import type { Monitor } from "./monitor.ts";

const TYPING_PAUSE_MS = 300;

function diagnosticOf(document: vscode.TextDocument, { line, code, message }: Violation): vscode.Diagnostic {
  const { range } = document.lineAt(Math.min(line, document.lineCount) - 1);
  return Object.assign(new vscode.Diagnostic(range, message), { code, source: "carrycost" });
}

export function showDiagnostics(monitor: Monitor): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("carrycost");
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();

  const check = async (document: vscode.TextDocument): Promise<void> => {
    const { version } = document;
    const violations = await monitor.reader.ask((reader) => reader.violations(document.getText()));
    if (document.isClosed || document.version !== version) return;
    collection.set(
      document.uri,
      violations.map((violation) => diagnosticOf(document, violation)),
    );
  };
  const checkSoon = (document: vscode.TextDocument): void => {
    if (document.languageId !== "markdown" || !["file", "untitled"].includes(document.uri.scheme)) return;
    clearTimeout(timers.get(document));
    // A reader that has stopped says so in the panel.
    timers.set(
      document,
      setTimeout(() => check(document).catch(() => {}), TYPING_PAUSE_MS),
    );
  };
  const forget = (document: vscode.TextDocument): void => {
    clearTimeout(timers.get(document));
    timers.delete(document);
    collection.delete(document.uri);
  };

  vscode.workspace.textDocuments.forEach(checkSoon);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(checkSoon),
    vscode.workspace.onDidChangeTextDocument(({ document }) => checkSoon(document)),
    vscode.workspace.onDidCloseTextDocument(forget),
    { dispose: () => [...timers.keys()].forEach(forget) },
    collection,
  );
}
