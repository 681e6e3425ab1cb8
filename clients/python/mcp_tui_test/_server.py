"""The binary, and as much of MCP on stdio as calling its tools takes."""

from __future__ import annotations

import base64
import contextlib
import functools
import json
import os
import selectors
import shutil
import subprocess
import threading
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import IO, Any, cast

from ._errors import ServerError, TuiError
from .tools import _VERSION

NAME = "mcp-tui-test"
VARIABLE = "MCP_TUI_TEST_BINARY"
REMEDY = f"install the wheel for this platform, or set {VARIABLE} to the path of {NAME} {_VERSION}"
# These win over the MCP_TUI_ variables that the user may have set for an agent's server.
FLAGS = ["--toolset=library", "--shared=false", "--session-ttl=0"]
HANDSHAKE_SECONDS = 30

Wire = dict[str, Any]


@functools.cache
def bundled_binary() -> Path | None:
    """Finds the wheel's binary, whose folder is not on PATH unless the environment was activated."""
    # pip install --target puts it here, and records another place.
    places = [Path(__file__).parent.parent / "bin" / NAME]
    with contextlib.suppress(metadata.PackageNotFoundError):
        places += [Path(file.locate()) for file in metadata.files(NAME) or [] if file.name == NAME]
    return next((place for place in places if place.is_file()), None)


def find_binary() -> str:
    found = os.environ.get(VARIABLE) or bundled_binary() or shutil.which(NAME)
    if not found:
        raise ServerError(f"{NAME} is neither in this package nor on PATH; {REMEDY}")
    return str(found)


def to_json(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"{value!r} cannot be an argument")


encode = json.JSONEncoder(default=to_json, allow_nan=False).encode


class Server:
    """One server process. It ends its programs when its stdin closes, also if this process is killed."""

    def __init__(self) -> None:
        self.binary = find_binary()
        try:
            # A session of its own keeps Ctrl+C from it, so that a debugger or a cleanup still has the terminal.
            self.process = subprocess.Popen(
                [self.binary, *FLAGS], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise ServerError(f"cannot run {self.binary}: {error.strerror}; {REMEDY}") from None
        self.stdin, self.stdout = cast("IO[bytes]", self.process.stdin), cast("IO[bytes]", self.process.stdout)
        self.lock = threading.Lock()
        self.last_id = 0
        try:
            self.greet()
        except BaseException:
            self.process.kill()
            self.close()
            raise

    def greet(self) -> None:
        client = {"name": f"{NAME}-python", "version": _VERSION}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        self.send({"id": 0, "method": "initialize", "params": hello})
        with selectors.DefaultSelector() as selector:
            selector.register(self.stdout, selectors.EVENT_READ)
            line = self.stdout.readline() if selector.select(HANDSHAKE_SECONDS) else b""
        try:
            info = json.loads(line)["result"]["serverInfo"]
            found = f"{info['name']} {info['version'].partition('+')[0]}"
        except (ValueError, LookupError, TypeError):
            raise ServerError(f"{self.binary} did not answer as an MCP server; see its stderr, or {REMEDY}") from None
        if found != f"{NAME} {_VERSION}":
            raise ServerError(f"{self.binary} is {found}, which does not match this library; {REMEDY}")
        self.send({"method": "notifications/initialized"})

    def send(self, message: Wire) -> None:
        line = encode({"jsonrpc": "2.0", **message}).encode() + b"\n"
        # The read that follows reports a server that has gone.
        with contextlib.suppress(BrokenPipeError):
            self.stdin.write(line)
            self.stdin.flush()

    def receive(self) -> Wire:
        while (line := self.stdout.readline()).endswith(b"\n"):
            message: Wire = json.loads(line)
            # A line that is too long to read is refused without an ID.
            if "method" not in message and message.get("id") in (self.last_id, None):
                return message
        raise ServerError(f"{self.binary} ended with status {self.process.wait()}; see its stderr")

    def call(self, tool: str, arguments: Mapping[str, object], step: Mapping[str, object]) -> Wire | bytes:
        """Returns a tool's result or its image, and raises TuiError for whatever fails a test."""
        params = {"name": tool, "arguments": arguments, "_meta": {f"{NAME}/step": step}}
        with self.lock:
            self.last_id += 1
            self.send({"id": self.last_id, "method": "tools/call", "params": params})
            try:
                reply = self.receive()
            except BaseException:
                self.send({"method": "notifications/cancelled", "params": {"requestId": self.last_id}})
                raise
        if "error" in reply:
            raise TuiError(reply["error"]["message"], "invalid_argument")
        result = reply["result"]
        content = result["content"][0]
        if result.get("isError"):
            raise TuiError(content["text"], "invalid_argument")
        if content["type"] == "image":
            return base64.b64decode(content["data"])
        fields: Wire = result.get("structuredContent") or json.loads(content["text"])
        if not fields["success"]:
            raise TuiError(fields["error"], fields["error_code"])
        return fields

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            self.stdin.close()
        self.stdout.close()
        self.process.wait()
