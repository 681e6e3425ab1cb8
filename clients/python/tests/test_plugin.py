"""Runs pytest as a user does, and reads its report."""

import pytest


def run(pytester: pytest.Pytester, *flags: str) -> pytest.RunResult:
    return pytester.runpytest_subprocess("-p", "mcp_tui_test.pytest_plugin", *flags)


def test_each_kind_of_failure_shows_the_screen_once_and_leaves_a_trace(pytester: pytest.Pytester) -> None:
    pytester.makepyfile("""
        import pytest

        def show(tui, word, then="cat"):
            term = tui.launch(f"echo {word} | tr a-z A-Z; {then}")
            term.expect(word.upper())
            return term

        def test_waits(tui): show(tui, "waits").expect("never", timeout=0)
        def test_asserts(tui): show(tui, "asserts"); assert 1 == 2
        def test_crashes(tui): show(tui, "crashes", "kill -SEGV $$").wait_for(exit=True)
        @pytest.fixture
        def broken(tui): show(tui, "prepares"); assert 1 == 2
        def test_prepares(broken): pass
        def test_skips(tui): show(tui, "skips", "exit 1"); pytest.skip()
        def test_passes(tui): show(tui, "passes")
    """)
    result = run(pytester, "--tui-traces=evidence", "-rN")
    result.assert_outcomes(failed=3, errors=1, skipped=1, passed=1)
    for word in ("WAITS", "ASSERTS", "CRASHES", "PREPARES"):
        assert result.stdout.str().count(f"0|{word}") == 1
    assert "_session.py" not in result.stdout.str()
    traces = sorted(path.name.split("-")[0] for path in (pytester.path / "evidence").iterdir())
    assert traces == ["test_asserts", "test_crashes", "test_prepares", "test_waits"]


def test_snapshots_update_by_a_flag_beside_the_test_file(pytester: pytest.Pytester, monkeypatch: pytest.MonkeyPatch) -> None:
    (pytester.mkdir("deep") / "test_it.py").write_text(
        "def test_it(tui): tui.launch('echo $WORD; cat', timeout=0).snapshot('snapshots/word.snap')"
    )
    monkeypatch.setenv("WORD", "one")
    run(pytester, "--tui-update").assert_outcomes(passed=1)
    assert "one" in (pytester.path / "deep/snapshots/word.snap").read_text()
    monkeypatch.setenv("WORD", "two")
    run(pytester).stdout.fnmatch_lines(["*--tui-update accepts it*", "*1 failed*"])
