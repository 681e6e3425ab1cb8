// Run it with: node --test greet.node.mjs
import { test } from "node:test";
import { launch } from "mcp-tui-test";

test("greets", async (t) => {
  const term = await launch("read name; echo hello $name; read done", { size: [60, 20], clock: "auto" });
  t.after(() => term.close());
  await term.type("Ada\n");
  await term.expect("hello Ada");
});
