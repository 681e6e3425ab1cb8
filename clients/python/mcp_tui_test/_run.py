"""What the terminals of one process share: the test that a runner is in, and the run's record of snapshots."""

from __future__ import annotations

import atexit
import contextlib
import functools
import os
import sys
import tempfile
import traceback
import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._session import Session

PACKAGE = os.path.dirname(__file__) + os.sep
ENVIRONMENT_AT_IMPORT = dict(os.environ)


@dataclass(frozen=True)
class Settings:
    """What the server is told of a test. It has the rules."""

    name: str | None
    traces: Path | None
    update: bool
    update_with: str = "TUITEST_UPDATE=1"
    ledger: str | None = None
    """The file in which the servers of a run note the snapshots that its tests use."""


@dataclass
class RunningTest:
    """A test whose runner will say whether it has passed."""

    settings: Settings
    sessions: list[Session] = field(default_factory=list)
    """Those that it has made a call to."""


running: RunningTest | None = None


def new_ledger() -> str:
    """Names a file that the first server to need it will make."""
    return os.path.join(tempfile.gettempdir(), f"tuitest-{uuid.uuid4().hex}.jsonl")


def remove_ledger(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.remove(path)


@functools.cache
def own_ledger() -> str:
    path = new_ledger()
    atexit.register(remove_ledger, path)
    return path


def settings_now(own: Settings) -> Settings:
    """Adds what the running test says to a terminal's own settings. One terminal may serve several tests."""
    if running is None:
        return replace(own, ledger=own_ledger() if own.update else None)
    test = running.settings
    return replace(test, name=own.name or test.name, traces=own.traces, update=own.update or test.update)


def set_by_test() -> list[str]:
    """Names the variables that a test has set, and that its programs must get whatever they are."""
    return [name for name, value in os.environ.items() if ENVIRONMENT_AT_IMPORT.get(name) != value]


def source_line(error: BaseException | None = None) -> str:
    """Gives the innermost line outside this package: where an error was raised, or else of the caller."""
    frames = reversed(list(traceback.walk_tb(error.__traceback__))) if error else traceback.walk_stack(sys._getframe())
    for frame, line in frames:
        hidden = frame.f_locals.get("__tracebackhide__") if error else False
        if not hidden and not frame.f_code.co_filename.startswith(PACKAGE):
            return f"{os.path.basename(frame.f_code.co_filename)}:{line}"
    return ""
