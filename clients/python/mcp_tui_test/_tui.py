from __future__ import annotations

import contextlib
import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from ._session import Settings
from ._terminal import Terminal
from .tools import LaunchTuiOptions

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

__tracebackhide__ = True

Word = str | os.PathLike[str]


class Tui:
    """Launches terminals, and closes them all at the end of a with block. The pytest fixture `tui` is one."""

    def __init__(self, *, name: str | None = None, folder: Word = ".", traces: Word | None = None, update: bool = False) -> None:
        """Traces are named after name and go to traces, or nowhere if that is "". Snapshot paths start at folder."""
        if traces is None:
            traces = os.environ.get("TUITEST_TRACES", "tui-traces")
        self._settings = Settings(
            name=name,
            folder=Path(folder).absolute(),
            traces=Path(traces).absolute() if traces else None,
            update=update or os.environ.get("TUITEST_UPDATE", "").lower() in ("1", "t", "true"),
        )
        self._terminals: list[Terminal] = []
        self._cleanup = contextlib.ExitStack()

    def launch(
        self, command: Word | Sequence[Word], *, size: tuple[int, int] | None = None, **options: Unpack[LaunchTuiOptions]
    ) -> Terminal:
        """Starts a command line, a path or a list of words, and returns once the program has drawn and is waiting.

        The size is columns and rows. The program gets this process's folder and environment as they are now.
        """
        if not isinstance(command, str):
            command = shlex.join(map(str, command if isinstance(command, Sequence) else [command]))
        if size is not None:
            options["dimensions"] = "x".join(map(str, size))
        self._terminals.append(self._cleanup.enter_context(Terminal(command, options, self._settings)))
        return self._terminals[-1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._cleanup.__exit__(kind, error, traceback)


def launch(
    command: Word | Sequence[Word], *, size: tuple[int, int] | None = None, **options: Unpack[LaunchTuiOptions]
) -> Terminal:
    """Is Tui.launch for one terminal. Use it in a with block, or close it."""
    return Tui().launch(command, size=size, **options)
