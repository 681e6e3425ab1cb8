// Run it with: npx vitest run
import { test } from "mcp-tui-test/vitest";

test("greets", async ({ tui }) => {
  const term = await tui.launch("printf 'Name? '; read name; echo hello $name; read done", { size: [60, 20], clock: "auto" });
  await term.expect("Name?");
  await term.type("Ada\n");
  await term.expect("hello Ada");
  await term.press("enter");
  await term.expectExit(0);
});
