import { dirname } from "node:path";
import { test as base, expect, type TestAPI } from "vitest";
import { Tui } from "./index.ts";

// The server's own default for a wait.
const usualTimeout = 10;

/** Vitest's `test` with the fixture `tui`, whose terminals end with the test. Snapshot paths start at the test file's folder. */
export const test: TestAPI<{ tui: Tui }> = base.extend<{ tui: Tui }>({
  tui: async ({ task }, use) => {
    const state = expect.getState().snapshotState;
    // Older releases of Vitest have only the private field.
    const update = (state.snapshotUpdateState ?? Reflect.get(state, "_updateSnapshot")) === "all";
    // A wait that outlasts the test would fail without its cause.
    const timeout = task.timeout > 0 ? Math.min(usualTimeout, (task.timeout / 1000) * 0.6) : undefined;
    const tui = new Tui({ name: task.name, folder: dirname(task.file.filepath), update, timeout });
    Object.assign(tui.settings.step, { id: task.id, update_with: "vitest -u" });
    // A test that is retried keeps the errors of its earlier tries.
    const earlier = task.result?.errors?.length ?? 0;
    await use(tui);
    const failure = task.result?.errors?.[earlier];
    const skipped = task.result?.state === "skip" || Reflect.get(task.result ?? {}, "pending") === true;
    await (failure ? tui.close(failure) : tui.end({ judged: !skipped, passed: !skipped && !task.fails }));
  },
});
