// vitest.test.ts runs this file, in which four tests are meant to fail.
import { expect } from "vitest";
import type { Terminal, Tui } from "../../src/index.ts";
import { test } from "../../src/vitest.ts";

async function show(tui: Tui, word: string, then = "cat"): Promise<Terminal> {
  const term = await tui.launch(`echo ${word} | tr a-z A-Z; ${then}`);
  await term.expect(word.toUpperCase());
  return term;
}

test("waits", async ({ tui }) => {
  await (await show(tui, "waits")).expect("never", { timeout: 0 });
});

test("asserts", async ({ tui }) => {
  const term = await show(tui, "asserts");
  await term.snapshot(`${process.env.TUITEST_TRACES}/asserts.snap`, { timeout: 0 });
  expect(await term.screen()).toHaveLength(0);
});

test("crashes", async ({ tui }) => {
  await (await show(tui, "crashes", "kill -SEGV $$")).waitFor({ exit: true });
});

test("passes", async ({ tui }) => {
  await (await show(tui, "passes")).snapshot(`${process.env.TUITEST_TRACES}/passes.snap`);
});

test("clashes", async ({ tui }) => {
  await (await show(tui, "clashes")).snapshot(`${process.env.TUITEST_TRACES}/passes.snap`, { timeout: 0 });
});

test.fails("meant", async ({ tui }) => {
  await (await show(tui, "meant")).snapshot(`${process.env.TUITEST_TRACES}/meant.snap`, { timeout: 0 });
  expect(1).toBe(2);
});

test("skips", async ({ tui, skip }) => {
  await (await show(tui, "skips")).snapshot(`${process.env.TUITEST_TRACES}/skips.snap`, { timeout: 0 });
  skip();
});
