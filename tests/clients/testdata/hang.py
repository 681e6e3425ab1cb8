import sys

from mcp_tui_test import launch

term = launch("trap '' HUP; sleep 600 & echo $$ $!; wait", timeout=600)
print(term.expect_match(r"\d+ \d+\n")[0].strip(), flush=True)
if "forget" not in sys.argv:
    term.expect("never")
