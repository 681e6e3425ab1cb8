"""Prints the median seconds of a key through the library, and of the same call on a bare pipe, taken in turn."""

import itertools
import json
import os
import subprocess
import sys
import time
from statistics import median

from mcp_tui_test import launch

ids = itertools.count()
server = subprocess.Popen([os.environ["MCP_TUI_TEST_BINARY"]], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def request(method: str, params: object) -> None:
    assert server.stdin and server.stdout
    server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": next(ids), "method": method, "params": params}).encode() + b"\n")
    server.stdin.flush()
    result = next(message for message in map(json.loads, server.stdout) if "id" in message)["result"]
    assert "serverInfo" in result or result["structuredContent"]["success"]


request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bare", "version": "1"}})
request("tools/call", {"name": "launch_tui", "arguments": {"command": sys.argv[1]}})
ours, bare = [], []
with launch(sys.argv[1]) as term:
    for _ in range(501):
        begun = time.perf_counter()
        term.press("x")
        middle = time.perf_counter()
        request("tools/call", {"name": "send_keys", "arguments": {"press": ["x"]}})
        bare.append(time.perf_counter() - middle)
        ours.append(middle - begun)
    term.expect("n=501.")
server.communicate()
print(median(ours), median(bare))
