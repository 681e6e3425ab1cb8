"""A program's life as a test sees it: calls that raise, evidence of a failure, and a verdict on its end."""

from __future__ import annotations

import contextlib
import re
import sys
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, cast

from ._errors import ServerError, TuiError
from ._server import Server, Wire
from .tools import _RETRYING, GetStatusResult, LaunchTuiResult, Tools, WaitForResult

if TYPE_CHECKING:
    from typing_extensions import Self

# pytest leaves these frames out of a failure.
__tracebackhide__ = True

DEFAULT_TIMEOUT = 10
# A program that dies of these was asked to.
REQUESTS_TO_END = ("SIGINT", "SIGTERM", "SIGHUP")


@dataclass(frozen=True)
class Settings:
    name: str | None
    folder: Path
    traces: Path | None
    update: bool
    update_flag: str = "TUITEST_UPDATE=1"


def describe_end(end: GetStatusResult | WaitForResult) -> str:
    return f"was ended by {end['signal']}" if end["signal"] else f"exited with status {end['exit_code']}"


class Session(Tools):
    launched: LaunchTuiResult
    """What the launch gave, such as the pid and the clock in force."""

    def __init__(self, command: str, options: Mapping[str, object], settings: Settings) -> None:
        self._command, self._settings = command, settings
        self._timeout = DEFAULT_TIMEOUT if options.get("timeout") is None else options["timeout"]
        self._trace_name = re.sub(r"\W+", "-", settings.name or command)[:50].strip("-") + f"-{uuid.uuid4().hex[:8]}.html"
        self._closed = self._end_judged = False
        self._last_error: TuiError | None = None
        self._server = Server()
        try:
            self.launched = cast("LaunchTuiResult", self._request("launch_tui", {"command": command, **options}))
        except BaseException:
            self._server.close()
            raise

    def _request(self, tool: str, arguments: Mapping[str, object]) -> Wire | bytes:
        result = self._server.call(tool, arguments)
        if isinstance(result, dict) and not result["success"]:
            raise TuiError(result["error"], result["error_code"])
        return result

    def _call(self, tool: str, arguments: Mapping[str, object]) -> object:
        if self._closed:
            raise TuiError(f"the terminal of {self._command} is closed", "no_session")
        if tool == "close_session":
            return self._close(judge=True)
        if tool in _RETRYING and arguments.get("timeout") is None:
            arguments = {**arguments, "timeout": self._timeout}
        try:
            result = self._request(tool, arguments)
        except TuiError as error:
            raise self._explained(error) from None
        if isinstance(result, dict) and result.get("passed") is False:
            raise self._explained(TuiError(self._describe_miss(arguments, result)))
        return result

    def _describe_miss(self, arguments: Mapping[str, object], result: Wire) -> str:
        if "diff" in result:
            return f"the screen does not match {arguments['path']}; {self._settings.update_flag} accepts it\n{result['diff']}"
        if "row" in arguments:
            return f"row {arguments['row']}, col {arguments['col']} has {result['found']!r}, not {result['expected']!r}"
        return f"{result['expected']!r} is {'still' if arguments.get('absent') else 'not'} there"

    def _explained(self, error: TuiError) -> TuiError:
        """Adds the screen, the program's end and the trace to an error, as far as they can be had."""
        lines, self._last_error = [str(error)], error
        try:
            error.screen = cast("Wire", self._request("capture_screen", {"view": "screen"}))["view"]
            lines += ["", str(error.screen)]
            if self._settings.traces:
                self._settings.traces.mkdir(parents=True, exist_ok=True)
                self._request("export_session", {"path": self._settings.traces / self._trace_name})
                error.trace = self._settings.traces / self._trace_name
                lines += ["", f"trace: {error.trace}"]
        except (TuiError, ServerError, OSError) as obstacle:
            lines += ["", f"no trace: {obstacle}"]
        error.args = ("\n".join(lines),)
        return error

    def _report(self, error: BaseException) -> str:
        """Gives the evidence for a failure, unless the error has it already."""
        if self._closed or error is self._last_error:
            return ""
        return str(self._explained(TuiError(f"the terminal of {self._command}:")))

    def _judge_end(self) -> None:
        if self._closed or self._end_judged:
            return
        # A program that prints its last message and then crashes has not crashed yet when a wait sees that message.
        self.advance_clock(0)
        end = self.get_status()
        if end["exit_code"] or end["signal"] not in (None, *REQUESTS_TO_END):
            self._end_judged = True
            message = f"{self._command} {describe_end(end)}; if it should, say so with expect_exit"
            raise self._explained(TuiError(message, "crash"))

    def _close(self, judge: bool) -> object:
        if self._closed:
            return None
        try:
            if judge:
                self._judge_end()
                return self._request("close_session", {})
            return None
        finally:
            self._closed = True
            self._server.close()

    def close(self) -> None:
        """Ends the program and its descendants. It raises TuiError if the program had crashed or failed."""
        self._close(judge=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        with contextlib.ExitStack() as cleanup:
            cleanup.callback(self._close, judge=error is None)
            if isinstance(error, Exception) and (report := self._report(error)):
                if sys.version_info >= (3, 11):
                    error.add_note(report)
                else:
                    print(report, file=sys.stderr)
