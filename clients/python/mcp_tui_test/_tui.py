from __future__ import annotations

import contextlib
import functools
import os
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from . import _run
from ._run import Settings
from ._session import conclude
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
            traces=Path(traces).absolute() if traces else None,
            update=update or os.environ.get("TUITEST_UPDATE", "").lower() in ("1", "t", "true"),
        )
        self._folder = Path(folder).absolute()
        self._terminals: list[Terminal] = []
        self._cleanup = contextlib.ExitStack()
        self._concludes = False

    @functools.cached_property
    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="tui-", ignore_cleanup_errors=True)

    def _scratch_folder(self, name: str) -> Path:
        folder = Path(self._scratch.name).resolve() / name
        folder.mkdir(exist_ok=True)
        return folder

    @property
    def workdir(self) -> Path:
        """The working folder of the programs that are launched with isolate. It is empty at first, and goes with them."""
        return self._scratch_folder("work")

    @property
    def home(self) -> Path:
        """Their HOME, likewise."""
        return self._scratch_folder("home")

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
        if options.get("isolate") and self._concludes:
            options["cwd"] = options.get("cwd") or self.workdir
            options["env"] = {"HOME": str(self.home), **(options.get("env") or {})}
        terminal = Terminal(command, options, self._settings, self._folder, concludes_itself=not self._concludes)
        self._terminals.append(self._cleanup.enter_context(terminal))
        return terminal

    def __enter__(self) -> Self:
        self._concludes = True
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        passed = False
        try:
            self._cleanup.__exit__(kind, error, traceback)
            passed = error is None
        finally:
            if "_scratch" in vars(self):
                self._scratch.cleanup()
            if _run.running is None:
                conclude(self._terminals, passed)


def launch(
    command: Word | Sequence[Word], *, size: tuple[int, int] | None = None, **options: Unpack[LaunchTuiOptions]
) -> Terminal:
    """Is Tui.launch for one terminal. Use it in a with block, or close it."""
    return Tui().launch(command, size=size, **options)
