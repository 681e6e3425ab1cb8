"""The fixture `tui`, and its flags. pytest loads this by itself once the package is installed.

So it must do no harm to a run that has no use for it, also with an old pluggy, whose hook wrappers cannot raise.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Protocol

import pytest

from . import _run
from ._errors import TuiError
from ._server import Server
from ._session import conclude
from ._tui import Tui

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter
    from pluggy import Result

__tracebackhide__ = True

_TUI = pytest.StashKey[Tui]()
_LEDGER = pytest.StashKey[str]()
# Of a test: that it is not simply passing. Of the run: that some tests were left out.
_FLAWED = pytest.StashKey[bool]()


class _Worker(Protocol):
    config: pytest.Config
    workerinput: dict[str, object]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tui", "terminal programs")
    group.addoption("--tui-update", action="store_true", help="write snapshots from the screen")
    group.addoption(
        "--tui-traces",
        metavar="FOLDER",
        default=os.environ.get("TUITEST_TRACES", "tui-traces"),
        help="where a failure's HTML trace goes; empty for none (default: %(default)s)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_LEDGER] = getattr(config, "workerinput", {}).get("tui_ledger") or _run.new_ledger()


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: _Worker) -> None:
    node.workerinput["tui_ledger"] = node.config.stash[_LEDGER]


def pytest_unconfigure(config: pytest.Config) -> None:
    if _LEDGER in config.stash and not hasattr(config, "workerinput"):
        _run.remove_ledger(config.stash[_LEDGER])


@pytest.fixture
def tui(request: pytest.FixtureRequest) -> Iterator[Tui]:
    """Launches terminal programs, and ends them with the test. Snapshot paths start at the test file's folder."""
    traces = request.config.getoption("tui_traces")
    with Tui(folder=request.path.parent, traces=traces and request.config.invocation_params.dir / traces) as launcher:
        request.node.stash[_TUI] = launcher
        yield launcher


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, None, None]:
    update, ledger = item.config.getoption("tui_update"), item.config.stash[_LEDGER]
    outer, _run.running = _run.running, _run.RunningTest(_run.Settings(item.name, None, update, "--tui-update", ledger))
    try:
        yield
    finally:
        _run.running = outer


@pytest.hookimpl(trylast=True)
def pytest_runtest_call() -> None:
    """Follows a test that has not raised. In the fixture's teardown, a crash would be an error after a pass."""
    for session in _run.running.sessions if _run.running else []:
        session._judge()


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item: pytest.Item) -> None:
    """Follows the teardown of the fixtures, unless that has raised."""
    if _run.running:
        conclude(_run.running.sessions, passed=_FLAWED not in item.stash)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Result[pytest.TestReport], None]:
    report = (yield).get_result()
    if _run.running is None or (report.passed and not hasattr(report, "wasxfail")):
        return
    item.stash[_FLAWED] = True
    for terminal in item.stash[_TUI]._terminals if _TUI in item.stash else []:
        terminal._excused = True
    for session in _run.running.sessions if report.failed and call.excinfo else []:
        if call.excinfo and (evidence := session._report(call.excinfo.value)):
            report.sections.append((f"Captured terminal {call.when}", evidence))
    if call.when == "teardown":
        conclude(_run.running.sessions, passed=False)


def pytest_deselected(items: list[pytest.Item]) -> None:
    for item in items[:1]:
        item.config.stash[_FLAWED] = True


def _whole_folders(config: pytest.Config, exitstatus: int) -> list[str]:
    """Gives the folders of which every test has run."""
    filters = ("keyword", "markexpr", "deselect", "ignore", "ignore_glob", "lf", "stepwise")
    if exitstatus != pytest.ExitCode.OK or _FLAWED in config.stash or any(config.getoption(name, None) for name in filters):
        return []
    return [str(config.invocation_params.dir / argument) for argument in config.args]


def pytest_terminal_summary(terminalreporter: TerminalReporter, exitstatus: int, config: pytest.Config) -> None:
    ledger = config.stash[_LEDGER]
    if not os.path.exists(ledger):
        return
    with contextlib.closing(Server()) as server:
        try:
            answer = server.call("summarize_snapshots", {"whole": _whole_folders(config, exitstatus)}, {"ledger": ledger})
            summary = answer["summary"] if isinstance(answer, dict) else ""
        except TuiError as error:
            summary = f"{error}\n"
    if summary:
        terminalreporter.section("terminal snapshots")
        terminalreporter.write(summary)
