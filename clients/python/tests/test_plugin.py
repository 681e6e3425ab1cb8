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
        assert result.stdout.str().count(f"0 │{word}") == 1
    assert "_session.py" not in result.stdout.str()
    traces = sorted(path.name.split("-")[1] for path in (pytester.path / "evidence").glob("*.html"))
    assert traces == ["asserts", "crashes", "prepares", "waits"]
    own = next((pytester.path / "evidence").glob("test-asserts*")).read_text()
    for expected in ("<h1>test_asserts</h1>", "AssertionError: assert 1 == 2", "trace.py:4<", "trace.py:9<"):
        assert expected in own


def test_snapshots_update_by_a_flag_beside_the_test_file(pytester: pytest.Pytester, monkeypatch: pytest.MonkeyPatch) -> None:
    (pytester.mkdir("deep") / "test_it.py").write_text(
        "def test_it(tui): tui.launch('echo $WORD; cat', timeout=0).snapshot('snapshots/word.snap')"
    )
    monkeypatch.setenv("WORD", "one")
    run(pytester, "--tui-update").stdout.fnmatch_lines(["wrote these snapshots:", "  deep/snapshots/word.snap", "*1 passed*"])
    assert "one" in (pytester.path / "deep/snapshots/word.snap").read_text()
    monkeypatch.setenv("WORD", "two")
    run(pytester).stdout.fnmatch_lines(["*--tui-update accepts it*", "*1 failed*"])


def test_only_a_test_that_passes_writes_its_snapshots(pytester: pytest.Pytester) -> None:
    pytester.makepyfile("""
        import pytest
        from mcp_tui_test import launch

        def show(tui, name, then="cat", **options):
            tui.launch(f"echo text; {then}", timeout=0.2).snapshot(name, **options)

        def test_fails(tui): show(tui, "fails.snap"); show(tui, "asks.snap", update=True); assert 1 == 2
        def test_crashes(tui): show(tui, "crashes.snap", "exit 1")
        def test_skips(tui): show(tui, "skips.snap"); pytest.skip()
        @pytest.mark.xfail
        def test_should_fail(tui): show(tui, "xfail.snap")
        @pytest.fixture
        def messy(): yield; assert 1 == 2
        def test_fails_late(messy, tui): show(tui, "late.snap")
        def test_without_the_fixture():
            with launch("echo text; cat", timeout=0.2) as term: term.snapshot("bare.snap")
            assert 1 == 2
        def test_passes(tui): show(tui, "passes.snap")
    """)
    run(pytester, "--tui-update").assert_outcomes(failed=3, skipped=1, xpassed=1, errors=1, passed=2)
    assert [path.name for path in pytester.path.glob("*.snap")] == ["passes.snap"]


@pytest.mark.parametrize("flags", [(), ("-n2",)])
def test_two_screens_cannot_share_a_snapshot(pytester: pytest.Pytester, flags: tuple[str, ...]) -> None:
    pytester.makepyfile("""
        import pytest
        @pytest.mark.parametrize("word", ["north", "south"])
        def test_it(tui, word): tui.launch(f"echo {word}; cat", timeout=0.2).snapshot("menu.snap")
    """)
    result = run(pytester, "--tui-update", *flags)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert "give each screen a path of its own" in result.stdout.str()


def test_a_full_run_lists_the_snapshots_that_no_test_used(pytester: pytest.Pytester) -> None:
    pytester.makepyfile("""
        def test_a(tui): tui.launch("echo a; cat", timeout=0.2).snapshot("a.snap")
        def test_b(): pass
    """)
    run(pytester, "--tui-update")
    (pytester.path / "old.snap").write_text((pytester.path / "a.snap").read_text())
    (pytester.path / "of_another_tool.snap").write_text("text")
    assert "these snapshots:\n  old.snap\n\n=" in run(pytester).stdout.str()
    assert "old.snap" not in run(pytester, "-k", "test_a").stdout.str()
