from __future__ import annotations

from pathlib import Path


class TuiError(AssertionError):
    """A call failed, an assertion did not hold, or the program crashed."""

    code: str
    """The tool's error_code, or else "assertion" or "crash"."""
    screen: str | None
    """The screen as the message shows it."""
    trace: Path | None
    """The HTML trace of the session."""

    def __init__(self, message: str, code: str = "assertion") -> None:
        super().__init__(message)
        self.code, self.screen, self.trace = code, None, None


class ServerError(RuntimeError):
    """The mcp-tui-test binary is missing, is of another release, or has ended."""
