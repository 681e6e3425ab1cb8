// vitest.test.ts runs this file, in which one test is meant to fail.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Tui } from "../../src/index.ts";

for (const name of ["asserts", "passes"]) {
  test(name, async (t) => {
    const term = await new Tui({ test: t, folder: process.env.TUITEST_TRACES }).launch("echo text; cat", { timeout: 0.2 });
    await term.snapshot(`${name}.snap`);
    assert.equal(name, "passes");
  });
}
