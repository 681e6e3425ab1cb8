// Run it with: npx jest --testMatch '**/*.jest.cjs'
const { launch } = require("mcp-tui-test");

// Longer than a wait's 10 s, so that a failed wait can say what went wrong.
jest.setTimeout(60_000);

test("greets", async () => {
  process.env.GREETING = "hello";
  const term = await launch("read name; echo $GREETING $name; read done", { size: [60, 20] });
  try {
    await term.type("Ada\n");
    await term.expect("hello Ada");
  } finally {
    await term.close();
  }
});
