// Replays standard input through @xterm/headless, and prints the screen after every STEP bytes as a line of JSON.
// Usage: node xterm-replay.mjs COLUMNS ROWS STEP
import { readFileSync } from "node:fs";
import { newTerminal, write } from "./xterm-terminal.mjs";

/**
 * @param {boolean} isDefault
 * @param {boolean} isRGB
 * @param {number} value
 * @returns {string}
 */
function color(isDefault, isRGB, value) {
  if (isDefault) return "default";
  return isRGB ? `#${value.toString(16).padStart(6, "0")}` : `color${value}`;
}

/**
 * A cell with its attributes in the order of the bits of screen.Attrs.
 * @param {import("@xterm/headless").IBufferCell} cell
 * @param {number} col
 */
function describe(cell, col) {
  const attrs = [
    cell.isBold(), cell.isDim(), cell.isItalic(), cell.isBlink(),
    cell.isInverse(), cell.isInvisible(), cell.isStrikethrough(), cell.isOverline(),
  ];
  return {
    col,
    width: cell.getWidth(),
    text: cell.getChars() || " ",
    fg: color(cell.isFgDefault(), cell.isFgRGB(), cell.getFgColor()),
    bg: color(cell.isBgDefault(), cell.isBgRGB(), cell.getBgColor()),
    attrs: attrs.reduce((bits, on, bit) => (on ? bits | (1 << bit) : bits), 0),
    underlined: Boolean(cell.isUnderline()),
  };
}

/** @param {import("@xterm/headless").Terminal} terminal */
function screen(terminal) {
  const buffer = terminal.buffer.active;
  const rows = [];
  for (let row = 0; row < terminal.rows; row++) {
    const line = buffer.getLine(buffer.baseY + row);
    const cells = [];
    for (let col = 0; col < terminal.cols; col++) {
      const cell = line.getCell(col);
      if (cell.getWidth() > 0 && (cell.getChars().trim() || !cell.isAttributeDefault())) cells.push(describe(cell, col));
    }
    rows.push(cells);
  }
  // In xterm.js a pending wrap is a cursor past the last column.
  return { rows, row: buffer.cursorY, col: Math.min(buffer.cursorX, terminal.cols - 1), alt: buffer.type === "alternate" };
}

const [cols, rows, step] = process.argv.slice(2).map(Number);
const output = readFileSync(0);
const terminal = newTerminal(cols, rows, 1000);
for (let at = 0; at < output.length; at += step) {
  await write(terminal, output.subarray(at, at + step));
  console.log(JSON.stringify(screen(terminal)));
}
