import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type TestContext, test } from "node:test";

function scratch(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "tui-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The tests that it runs put their traces and their snapshots in the folder. */
function run(folder: string, ...words: string[]): string {
  const { stdout, stderr } = spawnSync(process.execPath, words, {
    cwd: join(import.meta.dirname, ".."),
    env: { ...process.env, NODE_TEST_CONTEXT: undefined, TUITEST_TRACES: folder, NO_COLOR: "1" },
    encoding: "utf8",
  });
  return stdout + stderr;
}

const vitest = ["node_modules/vitest/vitest.mjs", "run", "--testTimeout=60000", "--reporter=default"];
const written = (folder: string): string[] =>
  readdirSync(folder)
    .map((name) => name.replace(/-\w+/, ""))
    .sort();

test("under Vitest each kind of failure shows the screen once and leaves a trace, and -u writes for those that pass", (t) => {
  const folder = scratch(t);
  const output = run(folder, ...vitest, "failures.spec", "-u");
  assert.match(output, /4 failed \| 1 passed \| 1 expected fail \| 1 skipped/, output);
  assert.deepEqual(output.match(/(?<=0 │)[A-Z]+/g), ["WAITS", "ASSERTS", "CRASHES"], output);
  assert.match(output, /wrote these snapshots:\n.*passes\.snap.*a path of its own/s);
  assert.deepEqual(written(folder), ["asserts.html", "crashes.html", "meant.html", "passes.snap", "waits.html"]);
  const own = readFileSync(join(folder, readdirSync(folder).find((name) => name.startsWith("asserts")) ?? ""), "utf8");
  assert.match(own, /<h1>asserts<.*failures\.spec\.ts:7<.*failures\.spec\.ts:19<.*to have a length of/s);
});

test("the reporter lists the snapshots that no test used", (t) => {
  const folder = scratch(t);
  const fixture = new URL("../src/vitest.ts", import.meta.url).pathname;
  const source = `import { test } from "${fixture}";
    test("a", async ({ tui }) => (await tui.launch("echo a; cat", { timeout: 0.2 })).snapshot("a.snap"));`;
  writeFileSync(join(folder, "a.test.js"), source);
  const whole = [...vitest, `--root=${folder}`, `--reporter=${fixture.replace("vitest.ts", "reporter.ts")}`];
  assert.match(run(folder, ...whole, "-u"), /1 passed.*wrote these snapshots:\n.*a\.snap/s);
  copyFileSync(join(folder, "a.snap"), join(folder, "old.snap"));
  assert.match(run(folder, ...whole), /used these snapshots:\n {2}\S*old\.snap\n\n/);
  assert.doesNotMatch(run(folder, ...whole, "-t", "a"), /old\.snap/);
});

test("under node:test a test that fails by itself leaves a trace, and writes no snapshot", (t) => {
  const folder = scratch(t);
  const output = run(folder, "--test", "--test-update-snapshots", "test/node/failures.ts");
  assert.match(output, /0 │text/, output);
  assert.deepEqual(written(folder), ["asserts.html", "passes.snap"]);
});
