// The client that the conformance suite runs: it does what each scenario asks for, through the inspect command.
import { spawnSync } from "node:child_process";

const { BINARY, MCP_CONFORMANCE_SCENARIO, MCP_CONFORMANCE_PROTOCOL_VERSION, MCP_CONFORMANCE_CONTEXT } = process.env;

function inspect(...words) {
  const flags = ["--url", process.argv.at(-1), "--protocol", MCP_CONFORMANCE_PROTOCOL_VERSION, "--json"];
  const { stdout, status } = spawnSync(BINARY, ["inspect", ...flags, ...words], { stdio: ["ignore", "pipe", "inherit"] });
  process.exitCode ||= status;
  return JSON.parse(stdout.toString() || "{}");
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
  "json-schema-ref-no-deref": () => callEach({}),
  "json-schema-2020-12-preservation": () => {
    const [focal, echo] = tools().sort((a, b) => a.name.includes("echo") - b.name.includes("echo"));
    call(echo.name, { schema: focal.inputSchema });
  },
};
(scenarios[MCP_CONFORMANCE_SCENARIO] ?? tools)();
