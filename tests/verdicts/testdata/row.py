"""Runs the row of the table that its argument holds."""

import json
import sys

from mcp_tui_test import launch

row = json.loads(sys.argv[1])
with launch(row["command"], timeout=row["timeout"]) as term:
    verbs = {"expect": lambda text: term.expect(text, timeout=60), "press": term.press, "gone": term.expect_gone}
    for step in row["steps"]:
        verbs[step["verb"]](step["text"])
