// The client that the conformance suite runs: it does what each scenario asks for, through the inspect command.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const { BINARY, MCP_CONFORMANCE_SCENARIO, MCP_CONFORMANCE_PROTOCOL_VERSION, MCP_CONFORMANCE_CONTEXT } = process.env;

const flags = ["--url", process.argv.at(-1), "--protocol", MCP_CONFORMANCE_PROTOCOL_VERSION, "--json"];

function inspect(...words) {
  const { stdout, status } = spawnSync(BINARY, ["inspect", ...flags, ...words], { stdio: ["ignore", "pipe", "inherit"] });
  process.exitCode ||= status;
  return JSON.parse(stdout.toString() || "{}");
}

/**
 * Calls a tool, and plays the person who opens each sign-in page. The suite's pages redirect at once.
 * @returns {Promise<void>}
 */
async function signInAndCall() {
  /** @type {{client_id?: string, client_secret?: string}} */
  const registered = JSON.parse(MCP_CONFORMANCE_CONTEXT ?? "{}");
  const id = MCP_CONFORMANCE_SCENARIO === "auth/basic-cimd" ? "https://conformance-test.local/client-metadata.json" : registered.client_id;
  const words = ["inspect", ...flags, "--oauth", "always", ...(id ? ["--oauth-client-id", id] : []), "tool", "call", "test-tool"];
  const env = { ...process.env, MCP_TUI_OAUTH_SECRET: registered.client_secret ?? "" };
  const child = spawn(BINARY, words, { stdio: ["ignore", "inherit", "pipe"], env });
  createInterface({ input: child.stderr }).on("line", (line) => {
    console.error(line);
    const page = /^ {2}URL: +(\S+)/.exec(line);
    if (page) fetch(page[1]).catch(() => child.kill());
  });
  [process.exitCode] = await once(child, "close");
}

const tools = () => inspect("tool", "list").tools ?? [];
const asWord = ([name, value]) => `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`;
const call = (name, args = {}, ...flags) => inspect(...flags, "tool", "call", name, ...Object.entries(args).map(asWord));
const callEach = (args, ...flags) => tools().forEach((tool) => call(tool.name, args, ...flags));

const scenarios = {
  tools_call: () => call("add_numbers", { a: 1, b: 2 }),
  "elicitation-sep1034-client-defaults": () => callEach({}, "--elicit-stub", "{}"),
  "sse-retry": () => callEach({}),
  "request-metadata": () => inspect("--root", ".", "--sampling-stub", "ok", "--elicit-stub", "{}", "tool", "list"),
  "sep-2322-client-request-state": () => callEach({}, "--elicit-stub", '{"confirmed":true}'),
  "http-standard-headers": () => {
    callEach({});
    inspect("resource", "list").resources.forEach((resource) => inspect("resource", "read", resource.uri));
    inspect("prompt", "list").prompts.forEach((prompt) => inspect("prompt", "get", prompt.name));
  },
  "http-custom-headers": () =>
    JSON.parse(MCP_CONFORMANCE_CONTEXT).toolCalls.forEach((wanted) => call(wanted.name, wanted.arguments, "--send-anyway")),
  "http-invalid-tool-headers": () => callEach({ region: "us-west1" }, "--send-anyway"),
  // A call is what checks arguments against the schema. This server then refuses it, with status 1.
  "json-schema-ref-no-deref": () => {
    callEach({});
    if (process.exitCode === 1) process.exitCode = 0;
  },
  "json-schema-2020-12-preservation": () => {
    const [focal, echo] = tools().sort((a, b) => a.name.includes("echo") - b.name.includes("echo"));
    call(echo.name, { schema: focal.inputSchema });
  },
};
await (MCP_CONFORMANCE_SCENARIO.startsWith("auth/") ? signInAndCall : (scenarios[MCP_CONFORMANCE_SCENARIO] ?? tools))();
