// The preview's work, with the real vfrc, which $VFRC names.
const assert = require("node:assert/strict");
const { mkdtempSync, rmSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { after, test } = require("node:test");
const { canRun, page, render } = require("../dist/render.js");

const program = process.env.VFRC ?? join(__dirname, "../../../build/bin/vfrc");
const folder = mkdtempSync(join(tmpdir(), "vfr-test-"));
after(() => rmSync(folder, { recursive: true }));

function recipe(statement) {
  const path = join(folder, "a $(b) 'höhle'.cave");
  writeFileSync(path, `cave 1\n${statement}\n`);
  return path;
}

test("a recipe gives a picture of the size that is asked", async () => {
  const outcome = await render(program, recipe("carve { shape: sphere(up * 0 m, 4 m) }"), [
    "--view",
    "plan",
    "--size",
    "320x200",
  ]);
  assert.equal(outcome.failed, false, outcome.message);
  assert.equal(Buffer.from(outcome.picture, "base64").readUInt32BE(16), 320);
  assert.ok(page(outcome).includes(`base64,${outcome.picture}"`));
});

test("a mistake is shown as text", async () => {
  const outcome = await render(program, recipe("let a = b // <img src=x>"), []);
  assert.match(outcome.message, /E0101.*img src=x/s);
  assert.ok(outcome.failed && !page(outcome).includes("<img"));
});

test("a missing program names the setting", async () => {
  assert.deepEqual([await canRun(program), await canRun(join(folder, "none"))], [true, false]);
  assert.match((await render(join(folder, "none"), "a.cave", [])).message, /vfr\.program/);
});
