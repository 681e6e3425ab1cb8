// Generated from the tool table by "go generate ./schemas". DO NOT EDIT.

export interface Route {
  /** Default any. */
  method?: string;
  /** Default any. A * stands for any text, and ?name=value asks for a parameter. */
  path?: string;
  /** Text that the request's body must hold. */
  contains?: string;
  /** How often it answers. Default always. */
  times?: number;
  /** Default 200. */
  status?: number;
  headers?: Record<string, string>;
  /** Answer with this text. */
  body?: string;
  /** Or with any JSON value. */
  json?: unknown;
  /** Or with what this file holds now. */
  file?: string;
  /** Or with server-sent events. Each is its text, or {data, event, id, delay}, whose data may be any JSON value. */
  events?: ReadonlyArray<unknown>;
  /** Or with these texts, one by one. */
  chunks?: ReadonlyArray<string>;
  /** Before the answer, in the program's time. */
  delay?: number;
  /** Between events or chunks. */
  interval?: number;
  /** Break the connection at the end. */
  drop?: boolean;
}

export interface Mock {
  /** As in mock_http. The first that matches answers; no match is a 404, and a problem. */
  routes?: ReadonlyArray<Route>;
  /** Default a free one. */
  port?: number;
}

export interface LaunchTuiOptions {
  /** WIDTHxHEIGHT. Default 80x24. */
  dimensions?: string;
  /** What is searched and captured: the screen (buffer, default) or all output in order. */
  mode?: "buffer" | "stream";
  /** Default for this session's waits: 10. */
  timeout?: number;
  /** Working folder. */
  cwd?: string;
  /** Variables to add. */
  env?: Record<string, string>;
  /** Default real. A virtual clock stands still between calls, and skips ahead in waits. auto is virtual where that works. */
  clock?: "real" | "virtual" | "auto";
  /** When a virtual clock starts, in RFC 3339. Default now. */
  time?: string;
  /** Variables not to inherit. */
  unsetEnv?: ReadonlyArray<string>;
  /** Give it an empty HOME, and working folder unless cwd is given. */
  isolate?: boolean;
  /** How long a timer or a request that input set off is awaited. Default 0.35, virtual 0.5. */
  settleTime?: number;
  /** Close it after this long without a call; 0 is never. */
  ttl?: number;
  /** Default builtin. */
  emulator?: "builtin" | "vt10x";
  /** The terminal's colours. Default xterm. */
  theme?: "xterm" | "dark" | "light";
  /** Measure emoji as current terminals do (mode 2027). */
  graphemes?: boolean;
  /** Commands, such as a database, to start first and in order. They have no terminal, share the clock, and end with the session. */
  beside?: ReadonlyArray<string>;
  /** An HTTP server on the session's clock. Its address is MOCK_URL in the environment, and replaces $MOCK_URL in env. */
  mock?: Mock;
  /** Files to follow, relative to cwd. Their new lines go into failures and traces. */
  logs?: ReadonlyArray<string>;
  /** Default xterm. modern adds graphemes and pictures; basic has 256 colours and plain keys; silent answers no query. */
  terminal?: "xterm" | "modern" | "basic" | "silent";
  /** Hold back each of the terminal's answers this long. */
  replyDelay?: number;
  /** Return the screen too. */
  capture?: boolean;
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface LaunchTuiResult {
  command: string;
  width: number | null;
  height: number | null;
  mode: "buffer" | "stream" | null;
  pid: number | null;
  /** The working folder. */
  cwd: string | null;
  clock: "real" | "virtual" | null;
  /** Why auto uses the real clock, or why a virtual one runs at real speed now. */
  clockReason: string | null;
  /** The mock's address. */
  mockUrl: string | null;
  /** The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s. */
  settled: boolean;
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  /** The screen's text, if capture was set. */
  screen: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface SendKeysOptions {
  /** Text to type. \n is Enter; \r \t \e \xHH \uHHHH \\ are decoded. Key names are not: use press. */
  keys?: string;
  /** Keys to press after the text: enter, esc, tab, space, backspace, up, pgdown, f1, ctrl+c, alt+x, a character; down*3 repeats. */
  press?: ReadonlyArray<string>;
  /** Or text and capitalised key names, mixed: ["ihello","Escape",":wq","Enter"]. */
  sequence?: ReadonlyArray<string>;
  /** Decode the text of sequence as that of keys. */
  escapes?: boolean;
  /** Send keys byte for byte. */
  raw?: boolean;
  /** Send keys as a terminal paste. */
  paste?: boolean;
  /** Least pause between keys. */
  interval?: number;
  /** Least pause after the last key. Prefer expect. */
  delay?: number;
  /** Then wait for this regex in new output. A shell's echo of keys is output too, so anchor it: ^42$. */
  expect?: string;
  /** For the whole call. Without it, typing goes on while the program reads. */
  timeout?: number;
  /** Return the screen too. */
  capture?: boolean;
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface SendKeysResult {
  /** The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s. */
  settled: boolean;
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  bytesSent: number;
  /** Of the wait for expect; null without it. */
  outcome: "found" | "timeout" | "eof" | "error" | null;
  match: string | null;
  /** The capture groups, from the first. */
  groups: Array<string>;
  /** Only the last 64 KiB of a text, or of all groups together, are given. */
  truncated: boolean;
  /** The screen's text, if capture was set or the wait failed. */
  screen: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface SendCtrlOptions {
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface SendCtrlResult {
  /** The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s. */
  settled: boolean;
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface ExpectTextOptions {
  /** 0 checks once. */
  timeout?: number;
  /** The pattern is plain text. */
  literal?: boolean;
  ignoreCase?: boolean;
  /** Ignore text from before the last input, and the terminal's own echo. */
  newOnly?: boolean;
  /** Search the stream, after the last such match. */
  afterMatch?: boolean;
  /** The screen, or if false the stream. Default by mode. */
  useBuffer?: boolean;
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface ExpectTextResult {
  pattern: string;
  /** Only found is a success; eof means that the program ended first. */
  outcome: "found" | "timeout" | "eof" | "error";
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  match: string | null;
  /** The capture groups, from the first. */
  groups: Array<string>;
  /** Only the last 64 KiB of a text, or of all groups together, are given. */
  truncated: boolean;
  /** With after_match, the text between the last such match and this one. */
  before: string | null;
  /** What was there instead, at most its last 8 KiB. Null if it held. */
  screenExcerpt: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface AssertContainsOptions {
  /** The screen, or if false the stream. Default by mode. */
  useBuffer?: boolean;
  /** Also look above the screen. */
  scrollback?: boolean;
  /** Pass if it is not there once the program has drawn and settled. */
  absent?: boolean;
  /** How long to retry. Default 0. */
  timeout?: number;
}

export interface AssertContainsResult {
  /** Whether the assertion held. */
  passed: boolean;
  /** After a failure, the last lines of the launch's logs, beside and mock. */
  logs: string | null;
  expected: string;
  /** The text if it is present; at a position, what stands there. */
  found: string | null;
  /** What was there instead, at most its last 8 KiB. Null if it held. */
  screenExcerpt: string | null;
}

export interface AssertAtPositionOptions {
  /** How long to retry. Default 0. */
  timeout?: number;
}

export interface AssertAtPositionResult {
  /** Whether the assertion held. */
  passed: boolean;
  /** After a failure, the last lines of the launch's logs, beside and mock. */
  logs: string | null;
  expected: string;
  /** The text if it is present; at a position, what stands there. */
  found: string | null;
  /** What was there instead, at most its last 8 KiB. Null if it held. */
  screenExcerpt: string | null;
}

export interface CaptureScreenOptions {
  /** The screen, or if false the stream. Default by mode. */
  useBuffer?: boolean;
  /** Keep colours as escape sequences. */
  includeAnsi?: boolean;
  /** Lines from above the screen to include. */
  scrollback?: number;
  /** Give a wrapped line as one. */
  join?: boolean;
  /** Put row numbers in front. */
  numbered?: boolean;
  /** Also return spans: every styled run, with its colours. */
  styles?: boolean;
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
  /** The row at which the view starts. */
  fromRow?: number;
}

export interface Style {
  /** default, a name such as red or bright_red, color123, or #rrggbb. */
  fg: string;
  bg: string;
  bold: boolean;
  dim: boolean;
  italic: boolean;
  underline: boolean;
  blink: boolean;
  reverse: boolean;
  hidden: boolean;
  strike: boolean;
  /** The target of a hyperlink. */
  link: string | null;
}

export interface Span {
  row: number;
  col: number;
  /** In cells. */
  width: number;
  text: string;
  /** Of the first cell. */
  style: Style;
}

export interface CaptureScreenResult {
  /** Which of the two was read. */
  mode: "buffer" | "stream" | null;
  screen: string | null;
  /** Some of what was asked for is past a limit. */
  truncated: boolean;
  spans: Array<Span>;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface GetLineResult {
  /** Without trailing blanks. */
  text: string | null;
}

export interface GetScreenRegionOptions {
  colStart?: number;
  colEnd?: number;
}

export interface GetScreenRegionResult {
  /** Without trailing blanks. */
  text: string | null;
}

export interface GetCursorPositionResult {
  row: number | null;
  col: number | null;
}

export interface Session {
  sessionId: string;
  command: string;
  mode: "buffer" | "stream";
  cwd: string;
  pid: number;
  alive: boolean;
  /** Null while the program runs, and if a signal ended it. */
  exitCode: number | null;
  /** The signal that ended it, such as SIGSEGV. */
  signal: string | null;
  width: number;
  height: number;
}

export interface ListSessionsResult {
  /** In launch order. */
  sessions: Array<Session>;
  /** Why the server removed each session that it has since the last listing. */
  reaped: Record<string, string>;
}

export interface CloseSessionOptions {
  /** First send SIGTERM, and let it finish for up to this long. */
  grace?: number;
}

export interface CloseSessionResult {
  /** Null while the program runs, and if a signal ended it. */
  exitCode: number | null;
  /** The signal that ended it, such as SIGSEGV. */
  signal: string | null;
  /** After a crash or an exit code other than 0, the first 4 KiB of the plain output since the last input. */
  lastOutput: string | null;
  /** Why a test should fail: the program crashed, failed or hangs. Null if it did not. */
  problem: string | null;
  /** After a failure, the last lines of the launch's logs, beside and mock. */
  logs: string | null;
}

export interface RunCommandOptions {
  /** Omit to go on waiting for the last. */
  command?: string;
  timeout?: number;
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface RunCommandResult {
  /** Whether the command has ended, waits for input, or was still at work at the timeout. */
  state: "done" | "asking" | "running" | null;
  /** Null until it is done, and in a shell that does not tell it. */
  exitCode: number | null;
  /** All of it so far, without prompt or echo. Past 4 KiB, its start and end. */
  output: string;
  /** How many lines output leaves out. read_output has them. */
  omittedLines: number;
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface ReadOutputOptions {
  /** Default input: the last. */
  since?: "input" | "launch";
  /** Only lines with this regex, numbered. */
  pattern?: string;
  /** Lines around each. */
  context?: number;
  /** The first is 1. */
  fromLine?: number;
  head?: number;
  tail?: number;
}

export interface ReadOutputResult {
  text: string;
  /** How many lines the output has in all. */
  lines: number;
  /** How many of them match; null without pattern. */
  matches: number | null;
  /** Some of what was asked for is left out for room, or is no longer kept. */
  truncated: boolean;
}

export interface StyleFilter {
  /** default, red, bright_red, color123 or #rrggbb. */
  fg?: string;
  bg?: string;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underline?: boolean;
  blink?: boolean;
  reverse?: boolean;
  hidden?: boolean;
  strike?: boolean;
  link?: string;
}

export interface Area {
  /** The inside of the smallest drawn box that holds this text. */
  panel?: string;
  rowStart?: number;
  /** Ends are exclusive. */
  rowEnd?: number;
  colStart?: number;
  colEnd?: number;
}

export interface Locator {
  pattern?: string;
  literal?: boolean;
  ignoreCase?: boolean;
  style?: StyleFilter;
  highlighted?: boolean;
  contrastBelow?: number;
  area?: Area;
  nth?: number;
}

export interface WaitForOptions {
  /** Regex that must appear. */
  text?: string;
  /** Regex that must not be on the screen. */
  absent?: string;
  /** Regex for the window title. */
  title?: string;
  /** A locator, as in find_text, that must match. */
  find?: Locator;
  /** Exact number of matches of find. Default at least one. */
  count?: number;
  /** The patterns are plain text. */
  literal?: boolean;
  /** Seconds for which the screen must not change; mask, area and hide narrow that. */
  stable?: number;
  /** Regexes of text to ignore, such as clocks. */
  mask?: ReadonlyArray<string>;
  /** Compare only this; as in find_text. */
  area?: Area;
  /** Areas to ignore. */
  hide?: ReadonlyArray<Area>;
  /** What the program must be doing; input is waiting for a key. */
  activity?: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked";
  /** The program must have ended. */
  exit?: boolean;
  /** Values that the program must have published with OSC 1337 SetUserVar. */
  state?: Record<string, string>;
  timeout?: number;
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface WaitForResult {
  /** Only found is a success; eof means that the program ended first. */
  outcome: "found" | "timeout" | "eof" | "error";
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  /** Null while the program runs, and if a signal ended it. */
  exitCode: number | null;
  /** The signal that ended it, such as SIGSEGV. */
  signal: string | null;
  /** After a crash or an exit code other than 0, the first 4 KiB of the plain output since the last input. */
  lastOutput: string | null;
  /** What was there instead, at most its last 8 KiB. Null if it held. */
  screenExcerpt: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface Processes {
  pid: number;
  parent: number;
  command: string;
  /** Seconds of processor time. */
  cpu: number;
  /** What its threads wait for. */
  waits: string;
}

export interface Output {
  bytes: number;
  /** Erases of the whole screen outside a synchronized frame. */
  clears: number;
  /** Synchronized frames. */
  frames: number;
}

export interface Images {
  protocol: "kitty" | "sixel";
  row: number;
  col: number;
  /** In cells, as far as it is on the screen. */
  width: number;
  height: number;
}

export interface GetStatusResult {
  alive: boolean;
  /** Suspended, as by SIGSTOP. */
  stopped: boolean;
  pid: number | null;
  /** The program's seconds since its launch. */
  elapsed: number | null;
  /** Why auto uses the real clock, or why a virtual one runs at real speed now. */
  clockReason: string | null;
  /** Null while the program runs, and if a signal ended it. */
  exitCode: number | null;
  /** The signal that ended it, such as SIGSEGV. */
  signal: string | null;
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  /** The program and its descendants, parents first; at most 50. */
  processes: Array<Processes>;
  width: number | null;
  height: number | null;
  cursorRow: number | null;
  cursorCol: number | null;
  cursorVisible: boolean;
  cursorShape: "block" | "underline" | "bar" | null;
  title: string | null;
  altScreen: boolean;
  /** The terminal modes that are on, such as bracketed_paste. */
  modes: Array<string>;
  /** Input is read by the line; false in raw mode. */
  canonical: boolean | null;
  /** The terminal echoes input. */
  echo: boolean | null;
  /** How often the bell has rung. */
  bells: number;
  /** What the program last copied with OSC 52. */
  clipboard: string | null;
  /** What a shell would find wrong if the program ended now: raw_mode, no_echo, hidden_cursor, alt_screen, mouse, bracketed_paste, kitty_keyboard, modify_other_keys. */
  unrestored: Array<string>;
  /** What the program has written since the last input. */
  output: Output | null;
  /** What the program has published with OSC 1337 SetUserVar. */
  state: Record<string, string>;
  /** The pictures on the screen of a modern terminal, from the top left. */
  images: Array<Images>;
}

export interface ResizeOptions {
  /** Return the screen too. */
  capture?: boolean;
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface ResizeResult {
  width: number | null;
  height: number | null;
  /** The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s. */
  settled: boolean;
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  /** The screen's text, if capture was set. */
  screen: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface SendMouseOptions {
  /** Default click. */
  action?: "click" | "double_click" | "press" | "release" | "move" | "drag" | "scroll_up" | "scroll_down";
  row?: number;
  col?: number;
  /** Instead of row and col: plain text that is on the screen once. */
  text?: string;
  /** Or a locator, as in find_text. Waits for exactly one match. */
  find?: Locator;
  /** For text or find. */
  timeout?: number;
  /** Where a drag ends. */
  toRow?: number;
  toCol?: number;
  button?: "left" | "middle" | "right";
  /** ctrl, alt, shift. */
  modifiers?: ReadonlyArray<string>;
  /** Repeats. */
  count?: number;
  /** Return the screen too. */
  capture?: boolean;
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface SendMouseResult {
  row: number | null;
  col: number | null;
  /** The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s. */
  settled: boolean;
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  /** The screen's text, if capture was set. */
  screen: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface SendSignalOptions {
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface SendSignalResult {
  /** The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s. */
  settled: boolean;
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface CloseTerminalOptions {
  /** How long the program and its children get to end. */
  timeout?: number;
}

export interface Survivor {
  pid: number;
  command: string;
  /** It keeps a processor busy. */
  busy: boolean;
}

export interface CloseTerminalResult {
  /** Null while the program runs, and if a signal ended it. */
  exitCode: number | null;
  /** The signal that ended it, such as SIGSEGV. */
  signal: string | null;
  /** The processes that still have the terminal open, or are busy, after the timeout; at most 50. */
  survivors: Array<Survivor>;
}

export interface AdvanceClockOptions {
  /** Return the screen too. */
  capture?: boolean;
  /** Return the screen or its changes, with the highlights marked. */
  view?: "none" | "changes" | "screen";
}

export interface AdvanceClockResult {
  /** The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s. */
  settled: boolean;
  /** What the program is doing, or waits for. Only at input and exited is nothing more known to be coming. */
  activity: "exited" | "stopped" | "computing" | "network" | "timer" | "input" | "blocked" | "unknown" | null;
  /** The name of the program that has the terminal. */
  foreground: string | null;
  /** The program's seconds since its launch. */
  elapsed: number | null;
  /** Why auto uses the real clock, or why a virtual one runs at real speed now. */
  clockReason: string | null;
  /** The screen's text, if capture was set. */
  screen: string | null;
  /** The screen or its changes, worded for a model. Null unless asked for. */
  view: string | null;
}

export interface SetDateResult {
  /** The program's seconds since its launch. */
  elapsed: number | null;
}

export interface FindTextOptions {
  /** RE2 regex. */
  pattern?: string;
  literal?: boolean;
  ignoreCase?: boolean;
  /** Only cells in this style. */
  style?: StyleFilter;
  /** Its background stands out, as between «» in the view. */
  highlighted?: boolean;
  /** A WCAG ratio, such as 4.5. */
  contrastBelow?: number;
  area?: Area;
  /** Only this match, from 0; -1 is the last. */
  nth?: number;
}

export interface FindTextResult {
  matches: Array<Span>;
  /** There are more than those given: at most 500, and 8 MiB. */
  truncated: boolean;
  /** If there is no match, what came nearest. */
  nearest: string | null;
}

export interface AssertSnapshotOptions {
  /** Write the file from the screen; with timeout, once that is still. */
  update?: boolean;
  /** Compare colours and attributes too. */
  styles?: boolean;
  /** Regexes of text to ignore, such as clocks. */
  mask?: ReadonlyArray<string>;
  /** Compare only this; as in find_text. */
  area?: Area;
  /** Areas to ignore. */
  hide?: ReadonlyArray<Area>;
  /** How long to retry. Default 0. */
  timeout?: number;
}

export interface AssertSnapshotResult {
  /** Whether the assertion held. */
  passed: boolean;
  /** After a failure, the last lines of the launch's logs, beside and mock. */
  logs: string | null;
  /** The file was written. */
  updated: boolean;
  /** The rows that differ. Null on a pass. */
  diff: string | null;
}

export interface ExportSessionOptions {
  /** Default from the extension. */
  format?: "png" | "svg" | "html" | "gif" | "cast" | "scenario";
  /** For a gif: hold each step long enough to read. */
  paced?: boolean;
  /** Replace a file even if it is no earlier export of this format. */
  overwrite?: boolean;
  /** For a scenario: keep the checks that failed. */
  keepFailed?: boolean;
}

export interface ExportSessionResult {
  /** Absolute. */
  path: string | null;
  format: string | null;
  bytes: number;
  /** A limit cut the oldest part: of the output in a cast or gif, of the calls or their screens in html. */
  truncated: boolean;
  /** The calls that a scenario leaves out, each with the reason. */
  dropped: Array<string>;
  /** The environment variables from which a scenario takes its secrets. */
  variables: Array<string>;
}

export interface MockHttpOptions {
  /** Replace the routes with these. Answers that are under way go on. */
  routes?: ReadonlyArray<Route>;
  /** Return only the requests with this method. */
  method?: string;
  /** Return only those for this path, read as a route's is. */
  path?: string;
  /** Return only those whose body holds this text. */
  contains?: string;
}

export interface MockRequest {
  method: string;
  /** Without the query. */
  path: string;
  /** What follows the ?. */
  query: string;
  /** Their names are in lower case. */
  headers: Record<string, string>;
  /** Up to 1 MiB of it. */
  body: string;
  /** Of the answer. 0 if the route only drops the connection. */
  status: number;
  /** Of the answer. It is cancelled if the program hung up first. */
  state: "pending" | "answered" | "cancelled" | "dropped";
}

export interface MockHttpResult {
  /** Those so far, oldest first. */
  requests: Array<MockRequest>;
  /** How many older ones are no longer kept. */
  omitted: number;
}

/** The tools of one session. A call that fails, or an assertion that does not hold, rejects with a TuiError. */
export abstract class Tools {
  protected abstract call<Result>(tool: string, args: object): Promise<Result>;

  /** Type text (keys), then press named keys (press). Returns once the program has reacted. That covers computing, and timers and requests up to 0.35 s. activity says what is still pending; for that add expect. */
  async sendKeys(options: SendKeysOptions = {}): Promise<SendKeysResult> {
    return await this.call("send_keys", {...options});
  }

  /** Press Ctrl with one key, and let the program react. */
  async sendCtrl(key: string, options: SendCtrlOptions = {}): Promise<SendCtrlResult> {
    return await this.call("send_ctrl", {key, ...options});
  }

  /** Wait until a pattern is on the screen, or has scrolled off it since the last input. A failure shows the screen and the likely cause. */
  async expectText(pattern: string, options: ExpectTextOptions = {}): Promise<ExpectTextResult> {
    return await this.call("expect_text", {pattern, ...options});
  }

  /** Check that text is on the screen. Read passed in the result. */
  async assertContains(text: string, options: AssertContainsOptions = {}): Promise<AssertContainsResult> {
    return await this.call("assert_contains", {text, ...options});
  }

  /** Check that text starts at a row and column of the screen. */
  async assertAtPosition(text: string, row: number, col: number, options: AssertAtPositionOptions = {}): Promise<AssertAtPositionResult> {
    return await this.call("assert_at_position", {text, row, col, ...options});
  }

  /** Return the screen as text. To see which item is highlighted, set view. */
  async captureScreen(options: CaptureScreenOptions = {}): Promise<CaptureScreenResult> {
    return await this.call("capture_screen", {...options});
  }

  /** Return one row of the screen, counting from 0. */
  async getLine(row: number): Promise<GetLineResult> {
    return await this.call("get_line", {row});
  }

  /** Return a rectangle of the screen, such as one pane. Ends are exclusive; columns default to the full width. */
  async getScreenRegion(rowStart: number, rowEnd: number, options: GetScreenRegionOptions = {}): Promise<GetScreenRegionResult> {
    return await this.call("get_screen_region", {rowStart, rowEnd, ...options});
  }

  /** Return the cursor's row and column. */
  async getCursorPosition(): Promise<GetCursorPositionResult> {
    return await this.call("get_cursor_position", {});
  }

  /** List the sessions, running or exited, and those removed since the last listing. */
  async listSessions(): Promise<ListSessionsResult> {
    return await this.call("list_sessions", {});
  }

  /** End the program and its children. Returns how it ended, and any problem. */
  async closeSession(options: CloseSessionOptions = {}): Promise<CloseSessionResult> {
    return await this.call("close_session", {...options});
  }

  /** Run a command in the session's shell or REPL. Returns when it ends (state done, with exit_code), waits for input (asking: answer with send_keys), or at the timeout (running). */
  async runCommand(options: RunCommandOptions = {}): Promise<RunCommandResult> {
    return await this.call("run_command", {...options});
  }

  /** Read or search the output as lines, also what has scrolled off. Gives its start and end in 8 KB, unless head or tail count lines. */
  async readOutput(options: ReadOutputOptions = {}): Promise<ReadOutputResult> {
    return await this.call("read_output", {...options});
  }

  /** Wait until all given conditions hold at once: text present or gone, a locator, title, a stable screen, an activity, exit, published state. A failure says which did not hold. */
  async waitFor(options: WaitForOptions = {}): Promise<WaitForResult> {
    return await this.call("wait_for", {...options});
  }

  /** Return what each process is doing, and the exit status, size, cursor, title, modes, bells, clipboard and published state. */
  async getStatus(): Promise<GetStatusResult> {
    return await this.call("get_status", {});
  }

  /** Change the terminal's size, to test a layout. Returns once the program has redrawn. */
  async resize(width: number, height: number, options: ResizeOptions = {}): Promise<ResizeResult> {
    return await this.call("resize", {width, height, ...options});
  }

  /** Click, drag, move or scroll at a cell or on some text, in a program that has turned the mouse on. */
  async sendMouse(options: SendMouseOptions = {}): Promise<SendMouseResult> {
    return await this.call("send_mouse", {...options});
  }

  /** Send a signal to the foreground process group, and let it react. */
  async sendSignal(signal: string, options: SendSignalOptions = {}): Promise<SendSignalResult> {
    return await this.call("send_signal", {signal, ...options});
  }

  /** Hang up, as closing the window does, to test that the program ends. Returns what lives on. The session still needs close_session. */
  async closeTerminal(options: CloseTerminalOptions = {}): Promise<CloseTerminalResult> {
    return await this.call("close_terminal", {...options});
  }

  /** Run a virtual clock forward, firing every timer on the way. At real speed this waits, up to 600 s. */
  async advanceClock(seconds: number, options: AdvanceClockOptions = {}): Promise<AdvanceClockResult> {
    return await this.call("advance_clock", {seconds, ...options});
  }

  /** Set a virtual clock's date, forwards or back. No time passes and no timer fires. */
  async setDate(time: string): Promise<SetDateResult> {
    return await this.call("set_date", {time});
  }

  /** Find the position and style of text on the screen. These arguments are a locator. To learn which item is selected, give only highlighted. */
  async findText(options: FindTextOptions = {}): Promise<FindTextResult> {
    return await this.call("find_text", {...options});
  }

  /** Compare the screen with a saved snapshot file, and get a diff by row. Create it with update. */
  async assertSnapshot(path: string, options: AssertSnapshotOptions = {}): Promise<AssertSnapshotResult> {
    return await this.call("assert_snapshot", {path, ...options});
  }

  /** Return the screen as a PNG image, to judge layout and colour by eye. Text tools are cheaper and exact. */
  async screenshot(): Promise<Uint8Array> {
    return await this.call("screenshot", {});
  }

  /** Write the screen (png, svg) or the session so far to a file: an html trace, a gif, an asciicast, or a scenario (.yaml) that `mcp-tui-test test` replays in CI. */
  async exportSession(path: string, options: ExportSessionOptions = {}): Promise<ExportSessionResult> {
    return await this.call("export_session", {path, ...options});
  }

  /** Return the requests that the session's mock has had. With routes, also replace its routes. */
  async mockHttp(options: MockHttpOptions = {}): Promise<MockHttpResult> {
    return await this.call("mock_http", {...options});
  }
}
