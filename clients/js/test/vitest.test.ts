import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

test("under Vitest each kind of failure shows the screen once and leaves a trace, and -u writes snapshots", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tui-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "failures.spec", "--testTimeout=60000", "--reporter=default", "-u"];
  const { stdout, stderr } = spawnSync(process.execPath, vitest, {
    cwd: join(import.meta.dirname, ".."),
    env: { ...process.env, TUITEST_TRACES: folder, NO_COLOR: "1" },
    encoding: "utf8",
  });
  assert.match(stdout, /3 failed \| 1 passed/, stdout + stderr);
  assert.deepEqual(stderr.match(/(?<=0\|)[A-Z]+/g), ["WAITS", "ASSERTS", "CRASHES"], stderr);
  const written = readdirSync(folder).map((name) => name.replace(/-\w+/, ""));
  assert.deepEqual(written.sort(), ["asserts.html", "crashes.html", "passes.snap", "waits.html"]);
});
