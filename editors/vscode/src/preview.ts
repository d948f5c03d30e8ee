// A panel beside a recipe, drawn again at each save. After an error it keeps the last good picture.
import { basename } from "node:path";
import * as vscode from "vscode";
import { type Outcome, page, render } from "./render";

const panels = new Map<string, vscode.WebviewPanel>();

export async function showPreview(uri = vscode.window.activeTextEditor?.document.uri): Promise<void> {
  if (uri?.scheme !== "file") {
    await vscode.window.showErrorMessage("Save the recipe as a .cave file, and then preview it.");
    return;
  }
  await (await vscode.workspace.openTextDocument(uri)).save();
  const panel = panels.get(uri.fsPath) ?? openPanel(uri);
  panel.reveal(undefined, true);
}

function openPanel(uri: vscode.Uri): vscode.WebviewPanel {
  const where = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  const panel = vscode.window.createWebviewPanel("vfr.preview", `Preview ${basename(uri.fsPath)}`, where);
  let picture: string | undefined;
  let running = new AbortController();

  function show(outcome: Outcome): void {
    picture = outcome.picture ?? picture;
    panel.webview.html = page({ ...outcome, picture });
  }

  async function draw(): Promise<void> {
    running.abort();
    running = new AbortController();
    const { signal } = running;
    const settings = vscode.workspace.getConfiguration("vfr", uri);
    show({ message: "Rendering…", failed: false });
    const outcome = await render(
      settings.get("program", "vfrc"),
      uri.fsPath,
      settings.get("preview.arguments", []),
      signal,
    );
    if (!signal.aborted) show(outcome);
  }

  const listeners = vscode.Disposable.from(
    // Any recipe may be one that this imports.
    vscode.workspace.onDidSaveTextDocument((saved) => saved.languageId === "vfr_cave" && draw()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("vfr") && draw()),
  );
  panel.onDidDispose(() => {
    running.abort();
    listeners.dispose();
    panels.delete(uri.fsPath);
  });
  panels.set(uri.fsPath, panel);
  void draw();
  return panel;
}
