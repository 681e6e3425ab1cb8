"""A program as a test sees it. The server has the verdict on each call and on the program's end; this raises it."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, cast

from . import _run
from ._errors import ServerError, TuiError
from ._run import Settings
from ._server import Server, Wire
from .tools import LaunchTuiResult, Tools

if TYPE_CHECKING:
    from typing_extensions import Self

# pytest leaves these frames out of a failure.
__tracebackhide__ = True


class Session(Tools):
    launched: LaunchTuiResult
    """What the launch gave, such as the pid and the clock in force."""

    def __init__(
        self, command: str, options: Mapping[str, object], settings: Settings, folder: Path, *, concludes_itself: bool
    ) -> None:
        self._command, self._settings, self._folder, self._concludes_itself = command, settings, folder, concludes_itself
        self._closed = self._has_snapshots = False
        # The test has failed already, or was skipped, so the program's end is not to be judged.
        self._excused = False
        # The error of the last call, if it failed.
        self._last_error: TuiError | None = None
        self._server = Server()
        try:
            self.launched = cast("LaunchTuiResult", self._request("launch_tui", {"command": command, **options}))
        except BaseException:
            self._closed = True
            self._server.close()
            raise

    def _request(self, tool: str, arguments: Mapping[str, object], source: str | None = None) -> Wire | bytes:
        if _run.running and self not in _run.running.sessions:
            _run.running.sessions.append(self)
        step = {**vars(_run.settings_now(self._settings)), "source": source or _run.source_line()}
        if tool == "launch_tui":
            step["set_by_test"] = _run.set_by_test()
        return self._server.call(tool, arguments, step)

    def _call(self, tool: str, arguments: Mapping[str, object]) -> object:
        if self._closed:
            raise TuiError(f"the terminal of {self._command} is closed", "no_session")
        if tool == "close_session":
            return self._close(arguments)
        self._has_snapshots = self._has_snapshots or tool == "assert_snapshot"
        return self._ask(tool, arguments)

    def _ask(self, tool: str, arguments: Mapping[str, object]) -> object:
        self._last_error = None
        try:
            return self._request(tool, arguments)
        except TuiError as error:
            self._last_error = self._explained(error, str(error))
            raise self._last_error from None

    def _explained(self, error: TuiError, failure: str, source: str | None = None) -> TuiError:
        """Has the failure traced, and adds the evidence to an error."""
        try:
            evidence = cast("Wire", self._request("explain_failure", {"message": failure}, source))
            error.screen, error.trace = evidence["screen"], evidence["trace"] and Path(evidence["trace"])
            error.args = (f"{error}\n{evidence['evidence']}",)
        except (TuiError, ServerError) as obstacle:
            error.args = (f"{error}\nno trace: {obstacle}",)
        return error

    def _report(self, error: BaseException) -> str:
        """Gives the evidence for a failure of the test's own, unless the error has it already."""
        if self._closed or error is self._last_error:
            return ""
        heading = TuiError(f"the terminal of {self._command}:")
        return str(self._explained(heading, f"{type(error).__name__}: {error}", _run.source_line(error)))

    def _judge(self) -> None:
        """Raises the program's problem so far, and leaves it running."""
        if not self._closed and not self._excused:
            self._excused = True
            self._ask("judge_program", {})
            self._excused = False

    def _close(self, arguments: Mapping[str, object]) -> object:
        if self._closed:
            return None
        # Without a runner to ask, these are the signs that the test is failing.
        failing = _run.running is None and (self._last_error is not None or sys.exc_info()[0] is not None)
        passed = False
        try:
            result = None if self._excused else self._ask("close_session", arguments)
            passed = not self._excused and not failing
            return result
        finally:
            self._closed = True
            # The server keeps the snapshots until it is told how the test has ended.
            if not passed or not self._has_snapshots or (self._concludes_itself and _run.running is None):
                self._conclude(passed)

    def _conclude(self, passed: bool) -> None:
        try:
            if self._has_snapshots:
                self._has_snapshots = False
                summary = cast("Wire", self._request("conclude_test", {"passed": passed}))["summary"]
                # A runner lists them all at its end.
                if _run.running is None:
                    sys.stderr.write(summary)
        finally:
            if self._closed:
                self._server.close()

    def close(self) -> None:
        """Ends the program and its descendants. It raises TuiError if the program had crashed or failed, or hangs."""
        self._close({})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._excused = self._excused or error is not None
        with contextlib.closing(self):
            if isinstance(error, Exception) and (report := self._report(error)):
                if sys.version_info >= (3, 11):
                    error.add_note(report)
                else:
                    print(report, file=sys.stderr)


def conclude(sessions: Iterable[Session], passed: bool) -> None:
    """Has the snapshots of a test written if it has passed. The first that cannot be fails it after all."""
    failure = None
    for session in sessions:
        try:
            session._conclude(passed and failure is None)
        except TuiError as error:
            failure = error
    if failure:
        raise failure
