// Lists the tools and edits a file in vim through the official TypeScript client: vim-edit.mjs BINARY FOLDER
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, cwd] = process.argv.slice(2);
const client = new Client({ name: "vim-edit", version: "1" });
await client.connect(new StdioClientTransport({ command, cwd, env: { GOCOVERDIR: process.env.GOCOVERDIR } }));
try {
  // Listing also makes the client check each result against its output schema.
  const { tools } = await client.listTools();
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  const ok = async (name, args) => {
    const result = await call(name, args);
    assert.ok(result.success, result.error);
  };
  assert.equal((await call("capture_screen", {})).error_code, "no_session");
  await ok("launch_tui", { command: "vim -u NONE -N -n -i NONE note.txt", timeout: 30 });
  await ok("expect_text", { pattern: "note.txt" });
  await ok("send_keys", { keys: "ihello from TypeScript", press: ["esc"] });
  assert.equal((await client.callTool({ name: "screenshot" })).content[0].mimeType, "image/png");
  await ok("send_keys", { keys: ":wq\n" });
  await ok("wait_for", { exit: true });
  console.log(`${tools.length} tools`);
} finally {
  await client.close();
}
