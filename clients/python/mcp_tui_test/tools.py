# Generated from the tool table by "go generate ./schemas". DO NOT EDIT.
"""Every tool as a method, with the types of its arguments and its result."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Literal, TypedDict, cast

if TYPE_CHECKING:
    from typing_extensions import Unpack

_VERSION = "0.3.0"


class Route(TypedDict, total=False):
    method: str
    """Default any."""
    path: str
    """Default any. A * stands for any text, and ?name=value asks for a parameter."""
    contains: str
    """Text that the request's body must hold."""
    times: int
    """How often it answers. Default always."""
    status: int
    """Default 200."""
    headers: Mapping[str, str]
    body: str
    """Answer with this text."""
    json: object
    """Or with any JSON value."""
    file: str | PathLike[str]
    """Or with what this file holds now."""
    events: Sequence[object]
    """Or with server-sent events. Each is its text, or {data, event, id, delay}, whose data may be any JSON value."""
    chunks: Sequence[str]
    """Or with these texts, one by one."""
    delay: float
    """Before the answer, in the program's time."""
    interval: float
    """Between events or chunks."""
    drop: bool
    """Break the connection at the end."""


class Mock(TypedDict, total=False):
    routes: Sequence[Route]
    """As in mock_http. The first that matches answers; no match is a 404, and a problem."""
    port: int
    """Default a free one."""


class LaunchTuiOptions(TypedDict, total=False):
    dimensions: str
    """WIDTHxHEIGHT. Default 80x24."""
    mode: Literal["buffer", "stream"]
    """What is searched and captured: the screen (buffer, default) or all output in order."""
    timeout: float
    """Default for this session's waits: 10."""
    cwd: str | PathLike[str]
    """Working folder."""
    env: Mapping[str, str]
    """Variables to add."""
    clock: Literal["real", "virtual", "auto"]
    """Default real. A virtual clock stands still between calls, and skips ahead in waits. auto is virtual where that works."""
    time: str
    """When a virtual clock starts, in RFC 3339. Default now."""
    unset_env: Sequence[str]
    """Variables not to inherit."""
    isolate: bool
    """Give it an empty HOME, and working folder unless cwd is given."""
    settle_time: float
    """How long a timer or a request that input set off is awaited. Default 0.35, virtual 0.5."""
    ttl: float
    """Close it after this long without a call; 0 is never."""
    emulator: Literal["builtin", "vt10x"]
    """Default builtin."""
    theme: Literal["xterm", "dark", "light"]
    """The terminal's colours. Default xterm."""
    graphemes: bool
    """Measure emoji as current terminals do (mode 2027)."""
    beside: Sequence[str]
    """Commands, such as a database, to start first and in order. They have no terminal, share the clock, and end with the session."""
    mock: Mock
    """An HTTP server on the session's clock. Its address is MOCK_URL in the environment, and replaces $MOCK_URL in env."""
    logs: Sequence[str]
    """Files to follow, relative to cwd. Their new lines go into failures and traces."""
    terminal: Literal["xterm", "modern", "basic", "silent"]
    """Default xterm. modern adds graphemes and pictures; basic has 256 colours and plain keys; silent answers no query."""
    reply_delay: float
    """Hold back each of the terminal's answers this long."""
    capture: bool
    """Return the screen too."""
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class LaunchTuiResult(TypedDict):
    command: str
    width: int | None
    height: int | None
    mode: Literal["buffer", "stream"] | None
    pid: int | None
    cwd: str | None
    """The working folder."""
    clock: Literal["real", "virtual"] | None
    clock_reason: str | None
    """Why auto uses the real clock, or why a virtual one runs at real speed now."""
    mock_url: str | None
    """The mock's address."""
    settled: bool
    """The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    screen: str | None
    """The screen's text, if capture was set."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class SendKeysOptions(TypedDict, total=False):
    keys: str
    """Text to type. \\n is Enter; \\r \\t \\e \\xHH \\uHHHH \\\\ are decoded. Key names are not: use press."""
    press: Sequence[str]
    """Keys to press after the text: enter, esc, tab, space, backspace, up, pgdown, f1, ctrl+c, alt+x, a character; down*3 repeats."""
    sequence: Sequence[str]
    """Or text and capitalised key names, mixed: [\"ihello\",\"Escape\",\":wq\",\"Enter\"]."""
    escapes: bool
    """Decode the text of sequence as that of keys."""
    raw: bool
    """Send keys byte for byte."""
    paste: bool
    """Send keys as a terminal paste."""
    interval: float
    """Least pause between keys."""
    delay: float
    """Least pause after the last key. Prefer expect."""
    expect: str
    """Then wait for this regex in new output. A shell's echo of keys is output too, so anchor it: ^42$."""
    timeout: float
    """For the whole call. Without it, typing goes on while the program reads."""
    capture: bool
    """Return the screen too."""
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class SendKeysResult(TypedDict):
    settled: bool
    """The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    bytes_sent: int
    outcome: Literal["found", "timeout", "eof", "error"] | None
    """Of the wait for expect; null without it."""
    match: str | None
    groups: list[str]
    """The capture groups, from the first."""
    truncated: bool
    """Only the last 64 KiB of a text, or of all groups together, are given."""
    screen: str | None
    """The screen's text, if capture was set or the wait failed."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class SendCtrlOptions(TypedDict, total=False):
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class SendCtrlResult(TypedDict):
    settled: bool
    """The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class ExpectTextOptions(TypedDict, total=False):
    timeout: float
    """0 checks once."""
    literal: bool
    """The pattern is plain text."""
    ignore_case: bool
    new_only: bool
    """Ignore text from before the last input, and the terminal's own echo."""
    after_match: bool
    """Search the stream, after the last such match."""
    use_buffer: bool
    """The screen, or if false the stream. Default by mode."""
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class ExpectTextResult(TypedDict):
    pattern: str
    outcome: Literal["found", "timeout", "eof", "error"]
    """Only found is a success; eof means that the program ended first."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    match: str | None
    groups: list[str]
    """The capture groups, from the first."""
    truncated: bool
    """Only the last 64 KiB of a text, or of all groups together, are given."""
    before: str | None
    """With after_match, the text between the last such match and this one."""
    screen_excerpt: str | None
    """What was there instead, at most its last 8 KiB. Null if it held."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class AssertContainsOptions(TypedDict, total=False):
    use_buffer: bool
    """The screen, or if false the stream. Default by mode."""
    scrollback: bool
    """Also look above the screen."""
    absent: bool
    """Pass if it is not there once the program has drawn and settled."""
    timeout: float
    """How long to retry. Default 0."""


class AssertContainsResult(TypedDict):
    passed: bool
    """Whether the assertion held."""
    logs: str | None
    """After a failure, the last lines of the launch's logs, beside and mock."""
    expected: str
    found: str | None
    """The text if it is present; at a position, what stands there."""
    screen_excerpt: str | None
    """What was there instead, at most its last 8 KiB. Null if it held."""


class AssertAtPositionOptions(TypedDict, total=False):
    timeout: float
    """How long to retry. Default 0."""


class AssertAtPositionResult(TypedDict):
    passed: bool
    """Whether the assertion held."""
    logs: str | None
    """After a failure, the last lines of the launch's logs, beside and mock."""
    expected: str
    found: str | None
    """The text if it is present; at a position, what stands there."""
    screen_excerpt: str | None
    """What was there instead, at most its last 8 KiB. Null if it held."""


class CaptureScreenOptions(TypedDict, total=False):
    use_buffer: bool
    """The screen, or if false the stream. Default by mode."""
    include_ansi: bool
    """Keep colours as escape sequences."""
    scrollback: int
    """Lines from above the screen to include."""
    join: bool
    """Give a wrapped line as one."""
    numbered: bool
    """Put row numbers in front."""
    styles: bool
    """Also return spans: every styled run, with its colours."""
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""
    from_row: int
    """The row at which the view starts."""


class Style(TypedDict):
    fg: str
    """default, a name such as red or bright_red, color123, or #rrggbb."""
    bg: str
    bold: bool
    dim: bool
    italic: bool
    underline: bool
    blink: bool
    reverse: bool
    hidden: bool
    strike: bool
    link: str | None
    """The target of a hyperlink."""


class Span(TypedDict):
    row: int
    col: int
    width: int
    """In cells."""
    text: str
    style: Style
    """Of the first cell."""


class CaptureScreenResult(TypedDict):
    mode: Literal["buffer", "stream"] | None
    """Which of the two was read."""
    screen: str | None
    truncated: bool
    """Some of what was asked for is past a limit."""
    spans: list[Span]
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class GetLineResult(TypedDict):
    text: str | None
    """Without trailing blanks."""


class GetScreenRegionOptions(TypedDict, total=False):
    col_start: int
    col_end: int


class GetScreenRegionResult(TypedDict):
    text: str | None
    """Without trailing blanks."""


class GetCursorPositionResult(TypedDict):
    row: int | None
    col: int | None


class Session(TypedDict):
    session_id: str
    command: str
    mode: Literal["buffer", "stream"]
    cwd: str
    pid: int
    alive: bool
    exit_code: int | None
    """Null while the program runs, and if a signal ended it."""
    signal: str | None
    """The signal that ended it, such as SIGSEGV."""
    width: int
    height: int


class ListSessionsResult(TypedDict):
    sessions: list[Session]
    """In launch order."""
    reaped: dict[str, str]
    """Why the server removed each session that it has since the last listing."""


class CloseSessionOptions(TypedDict, total=False):
    grace: float
    """First send SIGTERM, and let it finish for up to this long."""


class CloseSessionResult(TypedDict):
    exit_code: int | None
    """Null while the program runs, and if a signal ended it."""
    signal: str | None
    """The signal that ended it, such as SIGSEGV."""
    last_output: str | None
    """After a crash or an exit code other than 0, the first 4 KiB of the plain output since the last input."""
    problem: str | None
    """Why a test should fail: the program crashed, failed or hangs. Null if it did not."""
    logs: str | None
    """After a failure, the last lines of the launch's logs, beside and mock."""


class RunCommandOptions(TypedDict, total=False):
    command: str
    """Omit to go on waiting for the last."""
    timeout: float
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class RunCommandResult(TypedDict):
    state: Literal["done", "asking", "running"] | None
    """Whether the command has ended, waits for input, or was still at work at the timeout."""
    exit_code: int | None
    """Null until it is done, and in a shell that does not tell it."""
    output: str
    """All of it so far, without prompt or echo. Past 4 KiB, its start and end."""
    omitted_lines: int
    """How many lines output leaves out. read_output has them."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class ReadOutputOptions(TypedDict, total=False):
    since: Literal["input", "launch"]
    """Default input: the last."""
    pattern: str
    """Only lines with this regex, numbered."""
    context: int
    """Lines around each."""
    from_line: int
    """The first is 1."""
    head: int
    tail: int


class ReadOutputResult(TypedDict):
    text: str
    lines: int
    """How many lines the output has in all."""
    matches: int | None
    """How many of them match; null without pattern."""
    truncated: bool
    """Some of what was asked for is left out for room, or is no longer kept."""


class StyleFilter(TypedDict, total=False):
    fg: str
    """default, red, bright_red, color123 or #rrggbb."""
    bg: str
    bold: bool
    dim: bool
    italic: bool
    underline: bool
    blink: bool
    reverse: bool
    hidden: bool
    strike: bool
    link: str


class Area(TypedDict, total=False):
    panel: str
    """The inside of the smallest drawn box that holds this text."""
    row_start: int
    row_end: int
    """Ends are exclusive."""
    col_start: int
    col_end: int


class Locator(TypedDict, total=False):
    pattern: str
    literal: bool
    ignore_case: bool
    style: StyleFilter
    highlighted: bool
    contrast_below: float
    area: Area
    nth: int


class WaitForOptions(TypedDict, total=False):
    text: str
    """Regex that must appear."""
    absent: str
    """Regex that must not be on the screen."""
    title: str
    """Regex for the window title."""
    find: Locator
    """A locator, as in find_text, that must match."""
    count: int
    """Exact number of matches of find. Default at least one."""
    literal: bool
    """The patterns are plain text."""
    stable: float
    """Seconds for which the screen must not change; mask, area and hide narrow that."""
    mask: Sequence[str]
    """Regexes of text to ignore, such as clocks."""
    area: Area
    """Compare only this; as in find_text."""
    hide: Sequence[Area]
    """Areas to ignore."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked"]
    """What the program must be doing; input is waiting for a key."""
    exit: bool
    """The program must have ended."""
    state: Mapping[str, str]
    """Values that the program must have published with OSC 1337 SetUserVar."""
    timeout: float
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class WaitForResult(TypedDict):
    outcome: Literal["found", "timeout", "eof", "error"]
    """Only found is a success; eof means that the program ended first."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    exit_code: int | None
    """Null while the program runs, and if a signal ended it."""
    signal: str | None
    """The signal that ended it, such as SIGSEGV."""
    last_output: str | None
    """After a crash or an exit code other than 0, the first 4 KiB of the plain output since the last input."""
    screen_excerpt: str | None
    """What was there instead, at most its last 8 KiB. Null if it held."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class Processes(TypedDict):
    pid: int
    parent: int
    command: str
    cpu: float
    """Seconds of processor time."""
    waits: str
    """What its threads wait for."""


class Output(TypedDict):
    bytes: int
    clears: int
    """Erases of the whole screen outside a synchronized frame."""
    frames: int
    """Synchronized frames."""


class Images(TypedDict):
    protocol: Literal["kitty", "sixel"]
    row: int
    col: int
    width: int
    """In cells, as far as it is on the screen."""
    height: int


class GetStatusResult(TypedDict):
    alive: bool
    stopped: bool
    """Suspended, as by SIGSTOP."""
    pid: int | None
    elapsed: float | None
    """The program's seconds since its launch."""
    clock_reason: str | None
    """Why auto uses the real clock, or why a virtual one runs at real speed now."""
    exit_code: int | None
    """Null while the program runs, and if a signal ended it."""
    signal: str | None
    """The signal that ended it, such as SIGSEGV."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    processes: list[Processes]
    """The program and its descendants, parents first; at most 50."""
    width: int | None
    height: int | None
    cursor_row: int | None
    cursor_col: int | None
    cursor_visible: bool
    cursor_shape: Literal["block", "underline", "bar"] | None
    title: str | None
    alt_screen: bool
    modes: list[str]
    """The terminal modes that are on, such as bracketed_paste."""
    canonical: bool | None
    """Input is read by the line; false in raw mode."""
    echo: bool | None
    """The terminal echoes input."""
    bells: int
    """How often the bell has rung."""
    clipboard: str | None
    """What the program last copied with OSC 52."""
    unrestored: list[str]
    """What a shell would find wrong if the program ended now: raw_mode, no_echo, hidden_cursor, alt_screen, mouse, bracketed_paste, kitty_keyboard, modify_other_keys."""
    output: Output | None
    """What the program has written since the last input."""
    state: dict[str, str]
    """What the program has published with OSC 1337 SetUserVar."""
    images: list[Images]
    """The pictures on the screen of a modern terminal, from the top left."""


class ResizeOptions(TypedDict, total=False):
    capture: bool
    """Return the screen too."""
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class ResizeResult(TypedDict):
    width: int | None
    height: int | None
    settled: bool
    """The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    screen: str | None
    """The screen's text, if capture was set."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class SendMouseOptions(TypedDict, total=False):
    action: Literal["click", "double_click", "press", "release", "move", "drag", "scroll_up", "scroll_down"]
    """Default click."""
    row: int
    col: int
    text: str
    """Instead of row and col: plain text that is on the screen once."""
    find: Locator
    """Or a locator, as in find_text. Waits for exactly one match."""
    timeout: float
    """For text or find."""
    to_row: int
    """Where a drag ends."""
    to_col: int
    button: Literal["left", "middle", "right"]
    modifiers: Sequence[str]
    """ctrl, alt, shift."""
    count: int
    """Repeats."""
    capture: bool
    """Return the screen too."""
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class SendMouseResult(TypedDict):
    row: int | None
    col: int | None
    settled: bool
    """The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    screen: str | None
    """The screen's text, if capture was set."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class SendSignalOptions(TypedDict, total=False):
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class SendSignalResult(TypedDict):
    settled: bool
    """The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class CloseTerminalOptions(TypedDict, total=False):
    timeout: float
    """How long the program and its children get to end."""


class Survivor(TypedDict):
    pid: int
    command: str
    busy: bool
    """It keeps a processor busy."""


class CloseTerminalResult(TypedDict):
    exit_code: int | None
    """Null while the program runs, and if a signal ended it."""
    signal: str | None
    """The signal that ended it, such as SIGSEGV."""
    survivors: list[Survivor]
    """The processes that still have the terminal open, or are busy, after the timeout; at most 50."""


class AdvanceClockOptions(TypedDict, total=False):
    capture: bool
    """Return the screen too."""
    view: Literal["none", "changes", "screen"]
    """Return the screen or its changes, with the highlights marked."""


class AdvanceClockResult(TypedDict):
    settled: bool
    """The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s."""
    activity: Literal["exited", "stopped", "computing", "network", "timer", "input", "blocked", "unknown"] | None
    """What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."""
    foreground: str | None
    """The name of the program that has the terminal."""
    elapsed: float | None
    """The program's seconds since its launch."""
    clock_reason: str | None
    """Why auto uses the real clock, or why a virtual one runs at real speed now."""
    screen: str | None
    """The screen's text, if capture was set."""
    view: str | None
    """The screen or its changes, worded for a model. Null unless asked for."""


class SetDateResult(TypedDict):
    elapsed: float | None
    """The program's seconds since its launch."""


class FindTextOptions(TypedDict, total=False):
    pattern: str
    """RE2 regex."""
    literal: bool
    ignore_case: bool
    style: StyleFilter
    """Only cells in this style."""
    highlighted: bool
    """Its background stands out, as between «» in the view."""
    contrast_below: float
    """A WCAG ratio, such as 4.5."""
    area: Area
    nth: int
    """Only this match, from 0; -1 is the last."""


class FindTextResult(TypedDict):
    matches: list[Span]
    truncated: bool
    """There are more than those given: at most 500, and 8 MiB."""
    nearest: str | None
    """If there is no match, what came nearest."""


class AssertSnapshotOptions(TypedDict, total=False):
    update: bool
    """Write the file from the screen; with timeout, once that is still."""
    styles: bool
    """Compare colours and attributes too."""
    mask: Sequence[str]
    """Regexes of text to ignore, such as clocks."""
    area: Area
    """Compare only this; as in find_text."""
    hide: Sequence[Area]
    """Areas to ignore."""
    timeout: float
    """How long to retry. Default 0."""


class AssertSnapshotResult(TypedDict):
    passed: bool
    """Whether the assertion held."""
    logs: str | None
    """After a failure, the last lines of the launch's logs, beside and mock."""
    updated: bool
    """The file was written."""
    diff: str | None
    """The rows that differ. Null on a pass."""


class ExportSessionOptions(TypedDict, total=False):
    format: Literal["png", "svg", "html", "gif", "cast", "scenario"]
    """Default from the extension."""
    paced: bool
    """For a gif: hold each step long enough to read."""
    overwrite: bool
    """Replace a file even if it is no earlier export of this format."""
    keep_failed: bool
    """For a scenario: keep the checks that failed."""


class ExportSessionResult(TypedDict):
    path: str | None
    """Absolute."""
    format: str | None
    bytes: int
    truncated: bool
    """A limit cut the oldest part: of the output in a cast or gif, of the calls or their screens in html."""
    dropped: list[str]
    """The calls that a scenario leaves out, each with the reason."""
    variables: list[str]
    """The environment variables from which a scenario takes its secrets."""


class MockHttpOptions(TypedDict, total=False):
    routes: Sequence[Route]
    """Replace the routes with these. Answers that are under way go on."""
    method: str
    """Return only the requests with this method."""
    path: str
    """Return only those for this path, read as a route's is."""
    contains: str
    """Return only those whose body holds this text."""


class MockRequest(TypedDict):
    method: str
    path: str
    """Without the query."""
    query: str
    """What follows the ?."""
    headers: dict[str, str]
    """Their names are in lower case."""
    body: str
    """Up to 1 MiB of it."""
    status: int
    """Of the answer. 0 if the route only drops the connection."""
    state: Literal["pending", "answered", "cancelled", "dropped"]
    """Of the answer. It is cancelled if the program hung up first."""


class MockHttpResult(TypedDict):
    requests: list[MockRequest]
    """Those so far, oldest first."""
    omitted: int
    """How many older ones are no longer kept."""


class Tools(ABC):
    """The tools of one session. A call that fails, or an assertion that does not hold, raises TuiError."""

    @abstractmethod
    def _call(self, tool: str, arguments: Mapping[str, object]) -> object: ...

    def send_keys(self, **options: Unpack[SendKeysOptions]) -> SendKeysResult:
        """Type text (keys), then press named keys (press). Returns once the program has reacted. That covers computing, and timers and requests up to 0.35 s. activity says what is still pending; for that add expect."""
        return cast("SendKeysResult", self._call("send_keys", {**options}))

    def send_ctrl(self, key: str, **options: Unpack[SendCtrlOptions]) -> SendCtrlResult:
        """Press Ctrl with one key, and let the program react."""
        return cast("SendCtrlResult", self._call("send_ctrl", {"key": key, **options}))

    def expect_text(self, pattern: str, **options: Unpack[ExpectTextOptions]) -> ExpectTextResult:
        """Wait until a pattern is on the screen, or has scrolled off it since the last input. A failure shows the screen and the likely cause."""
        return cast("ExpectTextResult", self._call("expect_text", {"pattern": pattern, **options}))

    def assert_contains(self, text: str, **options: Unpack[AssertContainsOptions]) -> AssertContainsResult:
        """Check that text is on the screen. Read passed in the result."""
        return cast("AssertContainsResult", self._call("assert_contains", {"text": text, **options}))

    def assert_at_position(self, text: str, row: int, col: int, **options: Unpack[AssertAtPositionOptions]) -> AssertAtPositionResult:
        """Check that text starts at a row and column of the screen."""
        return cast("AssertAtPositionResult", self._call("assert_at_position", {"text": text, "row": row, "col": col, **options}))

    def capture_screen(self, **options: Unpack[CaptureScreenOptions]) -> CaptureScreenResult:
        """Return the screen as text. To see which item is highlighted, set view."""
        return cast("CaptureScreenResult", self._call("capture_screen", {**options}))

    def get_line(self, row: int) -> GetLineResult:
        """Return one row of the screen, counting from 0."""
        return cast("GetLineResult", self._call("get_line", {"row": row}))

    def get_screen_region(self, row_start: int, row_end: int, **options: Unpack[GetScreenRegionOptions]) -> GetScreenRegionResult:
        """Return a rectangle of the screen, such as one pane. Ends are exclusive; columns default to the full width."""
        return cast("GetScreenRegionResult", self._call("get_screen_region", {"row_start": row_start, "row_end": row_end, **options}))

    def get_cursor_position(self) -> GetCursorPositionResult:
        """Return the cursor's row and column."""
        return cast("GetCursorPositionResult", self._call("get_cursor_position", {}))

    def list_sessions(self) -> ListSessionsResult:
        """List the sessions, running or exited, and those removed since the last listing."""
        return cast("ListSessionsResult", self._call("list_sessions", {}))

    def close_session(self, **options: Unpack[CloseSessionOptions]) -> CloseSessionResult:
        """End the program and its children. Returns how it ended, and any problem."""
        return cast("CloseSessionResult", self._call("close_session", {**options}))

    def run_command(self, **options: Unpack[RunCommandOptions]) -> RunCommandResult:
        """Run a command in the session's shell or REPL. Returns when it ends (state done, with exit_code), waits for input (asking: answer with send_keys), or at the timeout (running)."""
        return cast("RunCommandResult", self._call("run_command", {**options}))

    def read_output(self, **options: Unpack[ReadOutputOptions]) -> ReadOutputResult:
        """Read or search the output as lines, also what has scrolled off. Gives its start and end in 8 KB, unless head or tail count lines."""
        return cast("ReadOutputResult", self._call("read_output", {**options}))

    def wait_for(self, **options: Unpack[WaitForOptions]) -> WaitForResult:
        """Wait until all given conditions hold at once: text present or gone, a locator, title, a stable screen, an activity, exit, published state. A failure says which did not hold."""
        return cast("WaitForResult", self._call("wait_for", {**options}))

    def get_status(self) -> GetStatusResult:
        """Return what each process is doing, and the exit status, size, cursor, title, modes, bells, clipboard and published state."""
        return cast("GetStatusResult", self._call("get_status", {}))

    def resize(self, width: int, height: int, **options: Unpack[ResizeOptions]) -> ResizeResult:
        """Change the terminal's size, to test a layout. Returns once the program has redrawn."""
        return cast("ResizeResult", self._call("resize", {"width": width, "height": height, **options}))

    def send_mouse(self, **options: Unpack[SendMouseOptions]) -> SendMouseResult:
        """Click, drag, move or scroll at a cell or on some text, in a program that has turned the mouse on."""
        return cast("SendMouseResult", self._call("send_mouse", {**options}))

    def send_signal(self, signal: str, **options: Unpack[SendSignalOptions]) -> SendSignalResult:
        """Send a signal to the foreground process group, and let it react."""
        return cast("SendSignalResult", self._call("send_signal", {"signal": signal, **options}))

    def close_terminal(self, **options: Unpack[CloseTerminalOptions]) -> CloseTerminalResult:
        """Hang up, as closing the window does, to test that the program ends. Returns what lives on. The session still needs close_session."""
        return cast("CloseTerminalResult", self._call("close_terminal", {**options}))

    def advance_clock(self, seconds: float, **options: Unpack[AdvanceClockOptions]) -> AdvanceClockResult:
        """Run a virtual clock forward, firing every timer on the way. At real speed this waits, up to 600 s."""
        return cast("AdvanceClockResult", self._call("advance_clock", {"seconds": seconds, **options}))

    def set_date(self, time: str) -> SetDateResult:
        """Set a virtual clock's date, forwards or back. No time passes and no timer fires."""
        return cast("SetDateResult", self._call("set_date", {"time": time}))

    def find_text(self, **options: Unpack[FindTextOptions]) -> FindTextResult:
        """Find the position and style of text on the screen. These arguments are a locator. To learn which item is selected, give only highlighted."""
        return cast("FindTextResult", self._call("find_text", {**options}))

    def assert_snapshot(self, path: str | PathLike[str], **options: Unpack[AssertSnapshotOptions]) -> AssertSnapshotResult:
        """Compare the screen with a saved snapshot file, and get a diff by row. Create it with update."""
        return cast("AssertSnapshotResult", self._call("assert_snapshot", {"path": path, **options}))

    def screenshot(self) -> bytes:
        """Return the screen as a PNG image, to judge layout and colour by eye. Text tools are cheaper and exact."""
        return cast("bytes", self._call("screenshot", {}))

    def export_session(self, path: str | PathLike[str], **options: Unpack[ExportSessionOptions]) -> ExportSessionResult:
        """Write the screen (png, svg) or the session so far to a file: an html trace, a gif, an asciicast, or a scenario (.yaml) that `mcp-tui-test test` replays in CI."""
        return cast("ExportSessionResult", self._call("export_session", {"path": path, **options}))

    def mock_http(self, **options: Unpack[MockHttpOptions]) -> MockHttpResult:
        """Return the requests that the session's mock has had. With routes, also replace its routes."""
        return cast("MockHttpResult", self._call("mock_http", {**options}))
