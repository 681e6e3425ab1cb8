import { createRequire } from "node:module";
import { here } from "./here.ts";
import { version } from "./table.ts";

export const name = "mcp-tui-test";
const platformPackage = `${name}-${process.platform}-${process.arch}`;

export const remedy = `install ${platformPackage}@${version}, or set MCP_TUI_TEST_BINARY to the path of ${name} ${version}`;

/** Gives the binary that the user chose, or else that of this platform's package. */
export function findBinary(): string | undefined {
  try {
    return process.env.MCP_TUI_TEST_BINARY || createRequire(here).resolve(`${platformPackage}/bin/${name}`);
  } catch {
    return undefined;
  }
}
