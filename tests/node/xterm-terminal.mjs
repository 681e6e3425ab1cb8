// @xterm/headless, set up for comparison with the built-in emulator.
import unicode11 from "@xterm/addon-unicode11";
import headless from "@xterm/headless";

/**
 * @param {number} cols
 * @param {number} rows
 * @param {number} scrollback
 * @returns {import("@xterm/headless").Terminal}
 */
export function newTerminal(cols, rows, scrollback) {
  const terminal = new headless.Terminal({ cols, rows, scrollback, allowProposedApi: true, logLevel: "off" });
  terminal.loadAddon(new unicode11.Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  return terminal;
}

/**
 * Resolves once the data, and all that was written before it, is on the screen.
 * @param {import("@xterm/headless").Terminal} terminal
 * @param {Uint8Array | string} data
 * @returns {Promise<void>}
 */
export function write(terminal, data) {
  return new Promise((resolve) => terminal.write(data, resolve));
}
