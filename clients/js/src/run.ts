// What the terminals of one test run share: the file in which their servers note the snapshots that its tests use.
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { here } from "./here.ts";

const day = 24 * 3600 * 1000;

/** The process of the test runner, which may have started this one as a worker. */
function runner(): number {
  const { NODE_TEST_CONTEXT, VITEST_WORKER_ID, JEST_WORKER_ID } = process.env;
  const isChild = NODE_TEST_CONTEXT || ((VITEST_WORKER_ID || JEST_WORKER_ID) && process.send);
  return isChild ? process.ppid : process.pid;
}

/** Tells a process from an earlier one with its ID, which is common only in containers, and so on Linux. */
function startOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/stat`, "latin1").split(") ").at(-1)?.split(" ")[19] ?? "";
  } catch {
    return "";
  }
}

export function ledgerPath(pid: number = runner()): string {
  return join(tmpdir(), `tuitest-${process.getuid?.()}`, `${pid}-${startOf(pid)}.jsonl`);
}

/** Makes the ledger's folder. Nothing tells a worker that its run has ended, so this also removes those of old runs. */
export function prepareLedger(path: string): string {
  const folder = dirname(path);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (lstatSync(folder).uid !== process.getuid?.()) {
    throw new Error(`${folder} belongs to another user; set TMPDIR to a folder of your own`);
  }
  for (const old of readdirSync(folder).map((name) => join(folder, name))) {
    if ((lstatSync(old, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - day) {
      rmSync(old, { force: true });
    }
  }
  return path;
}

const ownFolder = dirname(here);

/** Gives the innermost line of a stack that is outside this package and the runner. */
export function sourceLine(stack: string = new Error().stack ?? ""): string {
  for (const [, place = "", line] of stack.matchAll(/^\s+at (?:.*\(|async )?((?:file:\/\/)?\/.*):(\d+):\d+\)?$/gm)) {
    const file = place.startsWith("file:") ? fileURLToPath(place) : place;
    if (dirname(file) !== ownFolder && !file.includes("/node_modules/")) {
      return `${basename(file)}:${line}`;
    }
  }
  return "";
}
