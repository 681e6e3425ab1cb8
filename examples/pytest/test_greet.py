from mcp_tui_test import Tui

APP = "printf 'Name? '; read name; echo hello $name; read done"


def test_greets(tui: Tui) -> None:
    term = tui.launch(APP, size=(60, 20), clock="auto")
    term.expect("Name?")
    term.type("Ada\n")
    term.expect("hello Ada")
    term.press("enter")
    term.expect_exit(0)
