// time_calls.ts RECIPE KERNELS: does the calls of tests/timing/calls.c under Node, for tests/bench/web.py.
import { readFileSync } from "node:fs";
import * as vfr from "../dist/node.js";
import { processMs } from "./vfrc.js";

const [ROUNDS, CALLS, DIGS] = [20, 5000, 100];
const [file = "", kernels = ""] = process.argv.slice(2);
const runtime = await vfr.loadRuntime();
const recipe = await runtime.loadRecipe(readFileSync(file), { kernels: readFileSync(kernels) });
const cave = recipe.createCave();
const collider = cave.createCollider();

const spread = (i: number): vfr.Vector => [(i % 13) - 6, (i % 11) - 5, (i % 7) / 2 - 1.75];

function points(): number {
  let sum = 0;
  for (let i = 0; i < CALLS; i++)
    for (const { substance } of cave.queryPoints([spread(i)]))
      sum += ["air", "rock", "water"].indexOf(substance);
  return sum;
}

function rays(): number {
  let sum = 0;
  for (let i = 0; i < CALLS; i++) sum += collider.castRay([0, 0, 0], spread(i), 10).distance;
  return sum;
}

function edits(): number {
  const dug = recipe.createCave();
  for (let i = 0; i < DIGS; i++) dug.edit({ at: spread(i), radius: 1 });
  const { hash } = dug.editState();
  dug.dispose();
  return Number(BigInt.asUintN(32, hash));
}

function time(job: () => number): { ms: number; sum: number } {
  const best = { ms: Infinity, sum: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const start = processMs();
    best.sum = job();
    best.ms = Math.min(best.ms, processMs() - start);
  }
  return best;
}

console.log(JSON.stringify({ edits: time(edits), rays: time(rays), points: time(points) }));
