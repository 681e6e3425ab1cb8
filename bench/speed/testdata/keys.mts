// Prints the median seconds of a key through the library, and of the same call on a bare pipe, taken in turn.
import assert from "node:assert";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { launch } from "../../../clients/js/src/index.ts";

const command = process.argv[2] ?? "";
const server = spawn(process.env.MCP_TUI_TEST_BINARY ?? "");
const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
let lastId = 0;

async function request(method: string, params: object): Promise<void> {
  server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params })}\n`);
  for (;;) {
    const { id, result } = JSON.parse((await replies.next()).value);
    if (id) {
      return assert(result.serverInfo ?? result.structuredContent.success);
    }
  }
}

await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bare", version: "1" } });
await request("tools/call", { name: "launch_tui", arguments: { command } });
const term = await launch(command);
const ours: number[] = [];
const bare: number[] = [];
for (let run = 0; run < 501; run++) {
  const begun = performance.now();
  await term.press("x");
  const middle = performance.now();
  await request("tools/call", { name: "send_keys", arguments: { press: ["x"] } });
  bare.push(performance.now() - middle);
  ours.push(middle - begun);
}
await term.expect("n=501.");
await term.close();
server.stdin.end();
console.log(...[ours, bare].map((times) => (times.sort((a, b) => a - b)[250] ?? 0) / 1000));
