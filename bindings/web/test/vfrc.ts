// Runs the compiler in a folder that lasts as long as the test file.
import assert from "node:assert/strict";
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const VFRC = resolve(ROOT, process.env.VFRC ?? "build/bin/vfrc");
export const SCRATCH = mkdtempSync(join(tmpdir(), "vfr-web-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

export function run(
  command: string[],
  { status = 0, input = "", cwd = SCRATCH } = {},
): SpawnSyncReturns<string> {
  const env = { VFR_CACHE: join(SCRATCH, "cache"), ...process.env };
  const result = spawnSync(command[0] as string, command.slice(1), { cwd, env, input, encoding: "utf8" });
  assert.equal(result.status, status, `${command.join(" ")}\n${result.stdout}${result.stderr}`);
  return result;
}

export const vfrc = (...parameters: string[]): string => run([VFRC, ...parameters]).stdout;

export function processMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Returns the name. */
export function write(name: string, content: string | Uint8Array): string {
  writeFileSync(join(SCRATCH, name), content);
  return name;
}

/** The bytes of the .vfr, or of the object file if the ending is `.o`. */
export function compile(recipe: string, ending: ".vfr" | ".o" = ".vfr"): Buffer {
  vfrc("emit", recipe, "-o", `compiled${ending}`, ...(ending === ".o" ? ["--target", "wasm32"] : []));
  return readFileSync(join(SCRATCH, `compiled${ending}`));
}

/** Its north wall, at rest 4 m from the origin, heaves. */
export const MOVING_ROOM = `cave 1
world { cell: 50 cm }
carve room { shape: box(at: (0, 0, 0) m, size: (8, 8, 6) m) }
living wall {
  at: (0, 4, 0) m, size: (16, 16, 16) m, amplitude: 40 cm, fade: 4 m
  patterns: [bulge(at: (0, 4, 0) m, radius: 5 m, toward: north, period: 8 s)]
}
flow veins { at: (0, 4, 0) m, size: (12, 12, 12) m, along: [rising], veins: calcite, fade: 2 m }
`;
