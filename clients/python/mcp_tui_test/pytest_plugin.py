"""The fixture `tui`, and its flags. pytest loads this by itself once the package is installed."""

from __future__ import annotations

import contextlib
import dataclasses
import os
from collections.abc import Generator, Iterator

import pytest

from ._terminal import Terminal
from ._tui import Tui

__tracebackhide__ = True

_TUI = pytest.StashKey[Tui]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tui", "terminal programs")
    group.addoption("--tui-update", action="store_true", help="write snapshots from the screen")
    group.addoption(
        "--tui-traces",
        metavar="FOLDER",
        default=os.environ.get("TUITEST_TRACES", "tui-traces"),
        help="where a failure's HTML trace goes; empty for none (default: %(default)s)",
    )


@pytest.fixture
def tui(request: pytest.FixtureRequest) -> Iterator[Tui]:
    """Launches terminal programs, and ends them with the test. Snapshot paths start at the test file's folder."""
    config = request.config
    traces = config.getoption("tui_traces")
    with Tui(
        name=request.node.name,
        folder=request.path.parent,
        traces=traces and config.invocation_params.dir / traces,
        update=config.getoption("tui_update"),
    ) as launcher:
        launcher._settings = dataclasses.replace(launcher._settings, update_flag="--tui-update")
        request.node.stash[_TUI] = launcher
        yield launcher


def _terminals(item: pytest.Item) -> list[Terminal]:
    return item.stash[_TUI]._terminals if _TUI in item.stash else []


@contextlib.contextmanager
def _showing_terminals(item: pytest.Item, phase: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        failed = isinstance(error, (Exception, pytest.fail.Exception)) and not isinstance(error, pytest.xfail.Exception)
        for terminal in _terminals(item):
            terminal._end_judged = True
            if failed:
                item.add_report_section(phase, "terminal", terminal._report(error))
        raise


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    with _showing_terminals(item, "setup"):
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Judges the programs as part of the test: in the fixture's teardown, a crash would be an error after a pass."""
    with _showing_terminals(item, "call"):
        yield
        for terminal in _terminals(item):
            terminal._judge_end()
