// Starts `vfrc lsp`, and registers the commands.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { showPreview } from "./preview";
import { canRun, missingProgram } from "./render";

let client: LanguageClient | undefined;

async function startServer(recipes: vscode.FileSystemWatcher): Promise<void> {
  await deactivate();
  const program = vscode.workspace.getConfiguration("vfr").get("program", "vfrc");
  if (!(await canRun(program))) {
    void vscode.window.showErrorMessage(missingProgram(program));
    return;
  }
  client = new LanguageClient(
    "vfr",
    "vfr",
    { command: program, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "vfr_cave" })),
      synchronize: { fileEvents: recipes },
    },
  );
  await client.start();
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const recipes = vscode.workspace.createFileSystemWatcher("**/*.cave");
  context.subscriptions.push(
    recipes,
    vscode.commands.registerCommand("vfr.preview", showPreview),
    vscode.commands.registerCommand("vfr.restart", () => startServer(recipes)),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("vfr.program") && startServer(recipes),
    ),
  );
  await startServer(recipes);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
  client = undefined;
}
