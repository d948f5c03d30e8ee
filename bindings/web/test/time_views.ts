// time_views.ts RECIPE KERNELS X,Y,Z DISTANCE ERROR RUNS: streams a view in both engines, for tests/bench/web.py.
import { copyFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as vfr from "../dist/node.js";
import { launchChromium, serveFolder } from "./browser.js";
import { processMs, ROOT, SCRATCH, write } from "./vfrc.js";

interface Timing {
  hash: string;
  cpu_ms: number[];
}

const [file = "", kernels = "", eye = "", distance, error, runs] = process.argv.slice(2);
const position = JSON.parse(`[${eye}]`) as vfr.Vector;
const viewer = { position, loadRadius: Number(distance), error: Number(error), collisionRadius: 0 };

/** Lays out a new cave, and copies every tile of a view out to JavaScript. The browser gets this as text. */
function streamView(recipe: vfr.Recipe, from: typeof viewer): string {
  const cave = recipe.createCave();
  const stream = cave.createStream({ refusesToCoarsen: true });
  stream.addViewer(from);
  const hashes = new Map<number, bigint>();
  for (let change = stream.wait(); !change.isSettled; change = stream.wait()) {
    for (const { index } of change.removed) hashes.delete(index);
    for (const tile of change.added) hashes.set(tile.id.index, tile.hash);
  }
  cave.dispose();
  const sum = [...hashes.values()].reduce((total, each) => total + each, 0n);
  return BigInt.asUintN(64, sum).toString(16).padStart(16, "0");
}

async function time(
  run: () => string | Promise<string>,
  cpuMs: () => number | Promise<number>,
): Promise<Timing> {
  const timing: Timing = { hash: "", cpu_ms: [] };
  while (timing.cpu_ms.length < Number(runs)) {
    const start = await cpuMs();
    timing.hash = await run();
    timing.cpu_ms.push((await cpuMs()) - start);
  }
  return timing;
}

async function underNode(): Promise<Timing> {
  const recipe = await (await vfr.loadRuntime()).loadRecipe(readFileSync(file), {
    kernels: readFileSync(kernels),
  });
  return time(() => streamView(recipe, viewer), processMs);
}

async function inChromium(): Promise<Timing> {
  cpSync(join(ROOT, "bindings/web/dist"), SCRATCH, { recursive: true });
  copyFileSync(file, join(SCRATCH, "recipe"));
  copyFileSync(kernels, join(SCRATCH, "kernels"));
  write("index.html", "");
  const [server, browser] = await Promise.all([serveFolder(SCRATCH), launchChromium()]);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    const recipe = await page.evaluateHandle<vfr.Recipe>(`(async () => {
      const load = async (name) => (await fetch(name)).arrayBuffer();
      const runtime = await (await import("/index.js")).loadRuntime();
      return runtime.loadRecipe(await load("recipe"), { kernels: await load("kernels") });
    })()`);
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    const cpuMs = async (): Promise<number> => {
      const { metrics } = await session.send("Performance.getMetrics");
      return 1000 * (metrics.find(({ name }) => name === "ProcessTime")?.value ?? NaN);
    };
    return await time(() => recipe.evaluate(streamView, viewer), cpuMs);
  } finally {
    await browser.close();
    server.close();
  }
}

console.log(JSON.stringify({ Chromium: await inChromium(), Node: await underNode() }));
