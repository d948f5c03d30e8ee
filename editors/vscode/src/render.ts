// Runs `vfrc render`, and makes the page that shows the outcome. It needs nothing of the editor.
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);

export interface Outcome {
  /** A PNG, in base 64. */
  picture?: string;
  message: string;
  failed: boolean;
}

export async function render(
  program: string,
  recipe: string,
  options: readonly string[],
  signal?: AbortSignal,
): Promise<Outcome> {
  const folder = await mkdtemp(join(tmpdir(), "vfr-preview-"));
  const output = join(folder, "preview.png");
  try {
    const { stdout } = await run(program, ["render", resolve(recipe), ...options, "-o", output], { signal });
    const picture = await readFile(output, "base64");
    return { picture, message: stdout.replace(`${output}: `, ""), failed: false };
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    return { message: code === "ENOENT" ? missingProgram(program) : stderr || message, failed: true };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function canRun(program: string): Promise<boolean> {
  return run(program, ["--version"]).then(
    () => true,
    () => false,
  );
}

export function missingProgram(program: string): string {
  return `Cannot run \`${program}\`. Put vfrc on the PATH, or give its full path in the setting vfr.program.`;
}

export function page({ picture, message, failed }: Outcome): string {
  const text = message.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Preview</title>
<style>
  img { max-width: 100%; margin-top: 1em; }
  pre { white-space: pre-wrap; font-family: var(--vscode-editor-font-family); }
  .failed { color: var(--vscode-errorForeground); }
</style>
${picture ? `<img alt="The cave" src="data:image/png;base64,${picture}">` : ""}
<pre role="status" class="${failed ? "failed" : ""}">${text}</pre>
</html>`;
}
