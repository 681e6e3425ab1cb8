#!/usr/bin/env node
// The package's command. It does not search PATH, where it would find itself.
import { spawn } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { findBinary, name, remedy } from "./binary.ts";

function fail(cause: string): never {
  console.error(`${name}: ${cause}; ${remedy}`);
  process.exit(2);
}

const binary = findBinary() ?? fail("the binary is not installed");
const args = process.argv.slice(2);
try {
  // Node aborts if execve fails.
  accessSync(binary, constants.X_OK);
} catch {
  fail(`cannot run ${binary}`);
}
process.execve?.(binary, [binary, ...args], process.env);

// Before Node 22.15 there is no execve, so this process stays and stands in for the binary.
const child = spawn(binary, args, { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => {
  if (signal) {
    process.removeAllListeners(signal).kill(process.pid, signal);
  }
  process.exit(code ?? 2);
});
