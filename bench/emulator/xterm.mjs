// Prints the least CPU time that @xterm/headless takes for one pass over standard input.
// Usage: node xterm.mjs COLUMNS ROWS SCROLLBACK CHUNK_BYTES PASSES
import { readFileSync } from "node:fs";
import { newTerminal, write } from "../../tests/node/xterm-terminal.mjs";

const [cols, rows, scrollback, chunkBytes, passes] = process.argv.slice(2).map(Number);
const output = readFileSync(0);
const terminal = newTerminal(cols, rows, scrollback);

let best = Infinity;
for (let pass = 0; pass < passes; pass++) {
  const start = process.cpuUsage();
  for (let at = 0; at < output.length; at += chunkBytes) {
    terminal.write(output.subarray(at, at + chunkBytes));
  }
  await write(terminal, "");
  const { user, system } = process.cpuUsage(start);
  best = Math.min(best, user + system);
}
console.log(`${best}us`);
