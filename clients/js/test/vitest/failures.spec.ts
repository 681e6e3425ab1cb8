// vitest.test.ts runs this file, in which three tests are meant to fail.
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
  expect(await (await show(tui, "asserts")).screen()).toHaveLength(0);
});

test("crashes", async ({ tui }) => {
  await (await show(tui, "crashes", "kill -SEGV $$")).waitFor({ exit: true });
});

test("passes", async ({ tui }) => {
  await (await show(tui, "passes")).snapshot(`${process.env.TUITEST_TRACES}/passes.snap`);
});
