// The least of a code-mode harness: it starts the server, and runs script.js with `tools` and `text`.
// Usage: node harness.mjs [PATH-OF-mcp-tui-test]
import { spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";

const server = spawn(process.argv[2] ?? "mcp-tui-test", { stdio: ["pipe", "pipe", "inherit"] });

/** @type {Map<number, (reply: {result?: any, error?: {message: string}}) => void>} */
const pending = new Map();
let lastId = 0;
createInterface({ input: server.stdout }).on("line", (line) => {
  const message = JSON.parse(line);
  pending.get(message.id)?.(message);
  pending.delete(message.id);
});

/** @param {Record<string, unknown>} message */
function send(message) {
  server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

/**
 * @param {string} method
 * @param {Record<string, unknown>} params
 * @returns {Promise<any>}
 */
function request(method, params) {
  return new Promise((resolve, reject) => {
    pending.set(++lastId, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
    send({ id: lastId, method, params });
  });
}

try {
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "example", version: "1" } });
  send({ method: "notifications/initialized" });

  /** @type {Record<string, (args: Record<string, unknown>) => Promise<unknown>>} */
  const tools = {};
  for (const { name } of (await request("tools/list", {})).tools) {
    tools[`mcp__tui__${name}`] = (args) => request("tools/call", { name, arguments: args });
  }
  /** @param {unknown} value */
  const text = (value) => console.log(JSON.stringify(value));

  const AsyncFunction = (async () => {}).constructor;
  await AsyncFunction("tools", "text", await readFile(new URL("script.js", import.meta.url), "utf8"))(tools, text);
} finally {
  server.stdin.end();
}
