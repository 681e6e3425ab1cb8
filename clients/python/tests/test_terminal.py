import re
import sys
from pathlib import Path

import pytest

from mcp_tui_test import Terminal, Tui, TuiError, launch

MENU = r"printf 'Apple\n\033[7mBanana\033[m\nOK OK\n'; cat"


def test_types_presses_and_reads(tui: Tui) -> None:
    term = tui.launch('read -r name; echo "hello $name"; stty size; cat', size=(60, 20))
    term.type("Adx")
    term.press("backspace", "a", "enter")
    assert term.screen() == "Ada\nhello Ada\n20 60"
    assert term.expect_match(r"^(\d+) (\d+)$") == ["20 60", "20", "60"]
    term.press("ctrl+d")
    term.expect_exit()


def test_text_stays_text(tui: Tui) -> None:
    words = ["it's", "$HOME *", "A=b", ""]
    term = tui.launch([Path(sys.executable), "-c", "import sys; print(sys.argv[1:]); print(repr(input())); input()", *words])
    term.expect(repr(words))
    term.type("a\\n\\x41 é日\n")
    term.expect(repr("a\\n\\x41 é日"))
    term.expect_gone("a.n")
    term.expect(re.compile("A.N", re.IGNORECASE))


def test_locators(tui: Tui) -> None:
    term = tui.launch(MENU)
    term.expect("Banana", highlighted=True)
    term.expect("OK", count=2)
    term.expect_gone("Apple", style={"reverse": True})
    assert [(found["row"], found["col"]) for found in term.find("OK", nth=-1)] == [(2, 3)]
    with pytest.raises(TuiError, match="«Banana»"):
        term.expect("Apple", highlighted=True, timeout=0)
    with pytest.raises(TuiError):
        term.expect_gone("Apple", timeout=0)


def test_clicks_and_pastes(tui: Tui) -> None:
    term = tui.launch(r"stty raw -echo; printf '\033[?1000;1006;2004hA B A\r\n'; cat -v")
    term.click("A", nth=1)
    term.expect("[<0;5;1M")
    term.paste("a\\n")
    term.expect("[200~a\\n^[[201~")


def test_assertions_retry(tui: Tui, tmp_path: Path) -> None:
    def late() -> Terminal:
        return tui.launch("read x; sleep 0.3; echo late; cat", settle_time=0)

    term = late()
    term.type("\n")
    term.assert_at_position("late", 1, 0)
    term.snapshot(tmp_path / "late.snap", update=True)
    term = late()
    term.type("\n")
    term.snapshot(tmp_path / "late.snap")


def test_an_assertion_that_does_not_hold_raises_with_the_screen_and_a_trace(tmp_path: Path) -> None:
    with Tui(traces=tmp_path / "traces") as tui:
        term = tui.launch(MENU, timeout=0)
        with pytest.raises(TuiError, match='"Cherry", but it is not there'):
            term.assert_contains("Cherry")
        with pytest.raises(TuiError, match='"Pear" at row 0, col 0, but found "Appl"'):
            term.assert_at_position("Pear", 0, 0)
        with pytest.raises(TuiError, match=r"(?s)ignore_case.*0 │Apple.*«Banana».*trace: ") as failure:
            term.expect("apple")
    assert failure.value.code == "timeout"
    assert failure.value.trace and "Banana" in failure.value.trace.read_text()


def test_a_trace_that_cannot_be_written_does_not_hide_the_failure(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    with pytest.raises(TuiError, match=r"(?s)Cherry.*Apple.*no trace"), Tui(traces=tmp_path / "file") as tui:
        tui.launch(MENU).expect("Cherry", timeout=0)


@pytest.mark.parametrize(("ending", "status", "words"), [("exit 3", 3, "status 3"), ("kill -SEGV $$", "SIGSEGV", "by SIGSEGV")])
def test_a_bad_end_fails_unless_it_is_expected(tui: Tui, ending: str, status: int | str, words: str) -> None:
    with pytest.raises(TuiError, match=words) as failure, launch(ending) as term:
        term.wait_for(exit=True)
    assert failure.value.code == "crash"
    with pytest.raises(TuiError, match=f"{words}, not 0"):
        tui.launch(ending).expect_exit()
    with pytest.raises(TuiError, match=f"{words}, not None"):
        tui.launch(ending).expect_exit(None)  # type: ignore[arg-type]
    tui.launch(ending).expect_exit(status)


def test_a_crash_that_is_under_way_when_the_test_ends_fails_it() -> None:
    script = "sleep 0.2; echo bye; i=0; while [ $i -lt 10000 ]; do i=$((i+1)); done; exit 3"
    with pytest.raises(TuiError, match="status 3"), launch(script, settle_time=0) as term:
        term.expect("bye")


def test_an_interrupted_program_is_no_crash() -> None:
    with launch("cat") as term:
        term.press("ctrl+c")
        assert term.wait_for(exit=True)["signal"] == "SIGINT"


def test_the_program_has_the_folder_and_environment_of_the_moment(
    tui: Tui, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    tui.launch("cat")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FRUIT", "fig")
    monkeypatch.setenv("MCP_TUI_TOOLSET", "classic")
    tui.launch("echo $FRUIT $my_Var; pwd -P", env={"my_Var": "1"}).expect(f"fig 1\n{tmp_path.resolve()}")


def test_other_tools(tui: Tui) -> None:
    term = tui.launch("cat")
    term.resize(30, 5)
    assert term.get_status()["width"] == 30
    assert term.screenshot().startswith(b"\x89PNG")
    assert [session["pid"] for session in term.list_sessions()["sessions"]] == [term.launched["pid"]]
    assert term.close_session(grace=0)["signal"] == "SIGHUP"
    assert tui.launch("cat").close_session(grace=30)["signal"] == "SIGTERM"
    with pytest.raises(TuiError, match="is closed"):
        term.screen()


def test_bad_input_names_its_cause(tui: Tui) -> None:
    with pytest.raises(TuiError, match="no-such-program") as failure:
        tui.launch("no-such-program")
    assert failure.value.code == "launch_failed"
    with pytest.raises(TuiError, match="clok"):
        tui.launch("cat", clok="auto")  # type: ignore[call-arg]
    term = tui.launch("cat")
    with pytest.raises(TuiError, match="entre"):
        term.press("entre")
    with pytest.raises(TuiError):
        term.type("x" * 17_000_000)
    term.type("still here")
    term.expect("still here")


def test_a_wait_for_the_tests_own_condition_lets_the_programs_time_pass(tui: Tui, tmp_path: Path) -> None:
    term = tui.launch("cat")
    with pytest.raises(TuiError, match="the condition did not hold") as failure:
        term.wait_until(lambda: False, timeout=0.01)
    assert failure.value.code == "timeout"
    term = tui.launch("sleep 100; echo done > file; cat", clock="auto", cwd=tmp_path)
    if term.launched["clock"] == "virtual":
        assert term.wait_until(lambda: list(tmp_path.glob("file")), timeout=600) == [tmp_path / "file"]
        assert 100 <= (term.get_status()["elapsed"] or 0) < 102


def test_isolated_programs_share_the_tests_folders() -> None:
    with Tui() as tui:
        (tui.workdir / "a").write_text("one\n")
        tui.launch("echo two > ~/b", isolate=True).expect_exit()
        tui.launch("echo $(cat a ~/b) $TZ", isolate=True).expect("one two UTC")
        home = tui.home
    with launch("echo $(ls -A . ~ | wc -w) folders", isolate=True) as term:
        term.expect("2 folders")
    assert not home.exists()
    assert not Path(term.launched["cwd"] or "").exists()


def test_a_variable_that_the_test_has_set_reaches_the_program(tui: Tui, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("NO_COLOR", "by the test")
    tui.launch('echo "<$NO_COLOR>"').expect("<by the test>")


def test_run_checks_how_a_command_ends(tui: Tui) -> None:
    term = tui.launch("bash --norc")
    assert term.run("echo one; false", status=1) == "one"
    with pytest.raises(TuiError, match="status 1, not 0"):
        term.run("false")
