from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from ._session import Session
from .tools import AssertSnapshotOptions, Locator, RunCommandResult, Span

if TYPE_CHECKING:
    from typing_extensions import Unpack

__tracebackhide__ = True

Text = str | re.Pattern[str]
Value = TypeVar("Value")


def locate(text: Text | None, locator: Locator) -> Locator:
    if text is None:
        return locator
    if not isinstance(text, re.Pattern):
        return {"pattern": text, "literal": True, **locator}
    if text.flags & re.VERBOSE:
        raise ValueError("patterns are RE2, which has no re.VERBOSE")
    flags = "(?i)" * bool(text.flags & re.IGNORECASE) + "(?s)" * bool(text.flags & re.DOTALL)
    return {"pattern": flags + text.pattern, **locator}


class Terminal(Session):
    """A program and its screen. Input returns once the program has reacted, and expectations wait.

    Text to look for is plain, unless it comes from re.compile. Rows and columns count from 0, and times are seconds.
    """

    def type(self, text: str) -> None:
        """Types text as it is. A newline is Enter."""
        self.send_keys(keys=text.replace("\\", "\\\\"))

    def press(self, *keys: str) -> None:
        """Presses keys by name, such as "enter", "up", "ctrl+c" or "q". "down*3" repeats."""
        self.send_keys(press=keys)

    def paste(self, text: str) -> None:
        """Pastes text as a terminal does."""
        self.send_keys(keys=text, paste=True)

    def click(self, text: Text | None = None, *, timeout: float | None = None, **locator: Unpack[Locator]) -> None:
        """Waits until there is exactly one match, and clicks it."""
        self._call("send_mouse", {"find": locate(text, locator), "timeout": timeout})

    def advance(self, seconds: float) -> None:
        """Lets the program's time pass: in moments on a virtual clock."""
        self.advance_clock(seconds)

    def run(self, command: str, *, status: int = 0, timeout: float | None = None) -> str:
        """Runs a command in the terminal's shell, checks that it ends with this exit code, and returns its output."""
        ran = self._call("expect_command", {"command": command, "status": status, "timeout": timeout})
        return cast("RunCommandResult", ran)["output"]

    def expect(
        self,
        text: Text | None = None,
        *,
        count: int | None = None,
        new_only: bool = False,
        timeout: float | None = None,
        **locator: Unpack[Locator],
    ) -> None:
        """Waits for text. With a count, a style or an area it must be on the screen; without, it may have scrolled off."""
        find = locate(text, locator)
        if count is None and find.keys() <= {"pattern", "literal", "ignore_case"}:
            self._call("expect_text", {**find, "new_only": new_only, "timeout": timeout})
        elif new_only:
            raise ValueError("new_only goes with text alone, not with a count, a style or an area")
        else:
            self._call("wait_for", {"find": find, "count": count, "timeout": timeout})

    def expect_gone(self, text: Text | None = None, *, timeout: float | None = None, **locator: Unpack[Locator]) -> None:
        """Waits until nothing matches on the screen of a program that has drawn, and has settled."""
        self.expect(text, count=0, timeout=timeout, **locator)

    def expect_match(self, regex: Text, *, ignore_case: bool = False, timeout: float | None = None) -> list[str]:
        """Waits for a regular expression, and returns the match and then its groups."""
        pattern = locate(regex, {"literal": False})["pattern"]
        found = self.expect_text(pattern, ignore_case=ignore_case, timeout=cast("float", timeout))
        return [found["match"] or "", *found["groups"]]

    def expect_exit(self, status: int | str = 0, *, timeout: float | None = None) -> None:
        """Waits for the program's end, and checks its exit code, or a signal such as "SIGINT"."""
        self._call("expect_exit", {"status": str(status), "timeout": timeout})

    def wait_until(self, condition: Callable[[], Value], *, timeout: float | None = None) -> Value:
        """Calls a function of the test's own until it returns something true, and returns that.

        Between the tries the program's time passes, also on a virtual clock.
        """
        wait = 0
        while not (value := condition()):
            wait = cast("dict[str, int]", self._call("pause_between_tries", {"wait": wait, "timeout": timeout}))["wait"]
        return value

    def snapshot(self, path: str | os.PathLike[str], **options: Unpack[AssertSnapshotOptions]) -> None:
        """Waits until the screen matches a snapshot file. In an update, the file is written once the test has passed."""
        self.assert_snapshot(self._folder / path, **options)

    def screen(self) -> str:
        """Returns the screen's text."""
        return self.capture_screen(use_buffer=True)["screen"] or ""

    def find(self, text: Text | None = None, **locator: Unpack[Locator]) -> list[Span]:
        """Returns the position and style of each match, without waiting. There may be none."""
        return self.find_text(**locate(text, locator))["matches"]
