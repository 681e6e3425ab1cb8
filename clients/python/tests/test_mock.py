import sys

import pytest

from mcp_tui_test import Tui, TuiError

CLIENT = "import os, urllib.request as u; print(u.urlopen(os.environ['API'], b'hi').read().decode()); input()"


def test_a_mock_answers_and_shows_in_a_failure(tui: Tui) -> None:
    term = tui.launch(
        [sys.executable, "-c", CLIENT],
        env={"API": "$MOCK_URL/v1"},
        mock={"routes": [{"path": "/v1", "json": {"user_id": [1, None]}}]},
        beside=["echo warming up"],
    )
    term.expect('{"user_id":[1,null]}')
    assert [(r["method"], r["body"]) for r in term.mock_http()["requests"]] == [("POST", "hi")]
    with pytest.raises(TuiError, match=r"(?s)request 1: POST /v1.*warming up"):
        term.expect("never", timeout=0)
