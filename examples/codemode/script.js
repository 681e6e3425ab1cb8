// A script for a code-mode harness, which provides `tools` and `text`. Loops and decisions run here, and the model
// reads only the answer. To try it without such a harness: node examples/codemode/harness.mjs

/**
 * Calls a tool and returns its result, or throws. Harnesses differ in what they put before a tool's name.
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<Record<string, any>>}
 */
async function tui(name, args) {
  const reply = await tools[`mcp__tui__${name}`](args);
  if (reply.isError) throw new Error(`${name}: ${reply.content[0].text}`);
  if (!reply.structuredContent.success) throw new Error(`${name}: ${reply.structuredContent.error}`);
  return reply.structuredContent;
}

/**
 * Says whether the program's menu stays on one row in a terminal of some width.
 * @param {number} width
 * @returns {Promise<boolean>}
 */
async function menuFits(width) {
  const { session_id } = await tui("launch_tui", {
    command: "echo 'F1 Help  F2 Save  F3 Open  F10 Quit'; read key",
    dimensions: `${width}x10`,
  });
  try {
    await tui("expect_text", { session_id, pattern: "Quit" });
    const { text: firstRow } = await tui("get_line", { session_id, row: 0 });
    return firstRow.endsWith("Quit");
  } finally {
    await tui("close_session", { session_id });
  }
}

let [tooNarrow, wideEnough] = [10, 80];
while (wideEnough - tooNarrow > 1) {
  const width = (tooNarrow + wideEnough) >> 1;
  if (await menuFits(width)) wideEnough = width;
  else tooNarrow = width;
}
text({ narrowest_width: wideEnough });
