// What `vfrc page` does to its folder.
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, SCRATCH, VFRC, vfrc, write } from "./vfrc.js";

write(
  "ball.cave",
  "cave 1\nparam size: length = 5 m\ncarve { shape: sphere(at: (0, 0, 0) m, radius: size) }\n",
);

const page = (folder: string, ...options: string[]): string[] => [
  VFRC,
  "page",
  "ball.cave",
  "-o",
  folder,
  "--backend",
  "interp",
  ...options,
];
const refusal = (command: string[], status = 1): string => run(command, { status }).stderr;
const withSmallDisk = (command: string[]): string[] => [
  "bash",
  "-c",
  'ulimit -f 100; exec "$@"',
  "-",
  ...command,
];
const contents = (folder: string): Map<string, Buffer> =>
  new Map(
    readdirSync(join(SCRATCH, folder)).map((name) => [name, readFileSync(join(SCRATCH, folder, name))]),
  );
const namesOf = (folder: string, start: string): string[] =>
  [...contents(folder).keys()].filter((name) => name.startsWith(start));

test("a second run replaces its own files, and leaves the others", () => {
  assert.equal(JSON.parse(vfrc("page", "ball.cave", "-o", "again", "--json")).kernels, true);
  const [first] = namesOf("again", "recipe-");
  const [kernels] = namesOf("again", "kernels-");
  write("again/notes.txt", "mine");
  write(`again/${kernels}`, "changed by hand");
  run(page("again", "-D", "size=6m"));
  assert.equal(namesOf("again", "recipe-").length, 1);
  assert.notEqual(namesOf("again", "recipe-")[0], first);
  assert.deepEqual([...namesOf("again", "notes"), ...namesOf("again", "kernels-")], ["notes.txt", kernels]);
});

test("kernels from the cache are those that are compiled afresh", () => {
  for (const folder of ["cold", "warm"]) vfrc("page", "ball.cave", "-o", folder);
  vfrc("page", "ball.cave", "-o", "fresh", "--no-cache");
  assert.deepEqual(contents("warm"), contents("fresh"));
});

test("a file that it did not write, or that has changed since, is never replaced", () => {
  mkdirSync(join(SCRATCH, "theirs"));
  write("theirs/index.html", "<p>Mine</p>");
  for (const folder of ["edited", "patched"]) run(page(folder));
  appendFileSync(join(SCRATCH, "edited/index.html"), "<p>Mine</p>");
  appendFileSync(join(SCRATCH, "patched", namesOf("patched", "style-")[0] as string), "p { color: red }");
  for (const folder of ["theirs", "edited", "patched"]) {
    const before = contents(folder);
    assert.match(refusal(page(folder, "--seed", "2")), /did not write it/);
    assert.deepEqual(contents(folder), before);
  }
  assert.match(refusal(page("ball.cave")), /not a folder/);
});

test("a failed run leaves no folder, and an older page whole", () => {
  for (const command of [
    page("none", "--at", "nowhere"),
    page("none", "--save", "lost"),
    withSmallDisk(page("none")),
  ]) {
    assert.match(refusal(command), /no place called|lost|cannot write/);
    assert.equal(existsSync(join(SCRATCH, "none")), false);
  }
  assert.match(refusal(page("none/within")), /cannot write/);
  run(page("kept"));
  const before = contents("kept");
  write(
    "large.cave",
    "cave 1\nchamber hall { at: (0, 0, 0) m, size: (10, 10, 5) m }\nstalactites { in: hall }\n",
  );
  assert.match(
    refusal(withSmallDisk([VFRC, "page", "large.cave", "-o", "kept", "--backend", "interp"])),
    /cannot write/,
  );
  assert.deepEqual(contents("kept"), before);
});

test("bad usage is explained", () => {
  assert.match(refusal([VFRC, "page", "ball.cave"], 2), /needs -o FOLDER/);
  for (const file of ["index.html", "cave.glb", "cave.vfr"])
    assert.match(refusal(page(file), 2), /--output FOLDER/);
  assert.match(refusal(page("sharp", "--error", "0.001")), /error is 0\.01 pixels or more/);
  assert.match(refusal(page("far", "--view-distance", "1e9")), /load radius is from 0/);
});

test("without the page's own files it says how to make them", () => {
  copyFileSync(VFRC, join(SCRATCH, "vfrc"));
  assert.match(refusal(["./vfrc", ...page("bare").slice(1)]), /`\.\/dev web` builds/);
});
