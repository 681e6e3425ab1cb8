// Code generated from the tool table by "go generate ./schemas". DO NOT EDIT.

package calls

import "context"

// The names of the tools.
const (
	LaunchTUITool         = "launch_tui"
	SendKeysTool          = "send_keys"
	SendCtrlTool          = "send_ctrl"
	ExpectTextTool        = "expect_text"
	AssertContainsTool    = "assert_contains"
	AssertAtPositionTool  = "assert_at_position"
	CaptureScreenTool     = "capture_screen"
	GetLineTool           = "get_line"
	GetScreenRegionTool   = "get_screen_region"
	GetCursorPositionTool = "get_cursor_position"
	ListSessionsTool      = "list_sessions"
	CloseSessionTool      = "close_session"
	RunCommandTool        = "run_command"
	ReadOutputTool        = "read_output"
	WaitForTool           = "wait_for"
	GetStatusTool         = "get_status"
	ResizeTool            = "resize"
	SendMouseTool         = "send_mouse"
	SendSignalTool        = "send_signal"
	CloseTerminalTool     = "close_terminal"
	AdvanceClockTool      = "advance_clock"
	SetDateTool           = "set_date"
	FindTextTool          = "find_text"
	AssertSnapshotTool    = "assert_snapshot"
	ScreenshotTool        = "screenshot"
	ExportSessionTool     = "export_session"
	MockHTTPTool          = "mock_http"
)

var roles = map[string]Role{
	LaunchTUITool:         Lifecycle,
	SendKeysTool:          Input,
	SendCtrlTool:          Input,
	ExpectTextTool:        Check,
	AssertContainsTool:    Check,
	AssertAtPositionTool:  Check,
	CaptureScreenTool:     Read,
	GetLineTool:           Read,
	GetScreenRegionTool:   Read,
	GetCursorPositionTool: Read,
	ListSessionsTool:      Read,
	CloseSessionTool:      Lifecycle,
	RunCommandTool:        Input,
	ReadOutputTool:        Read,
	WaitForTool:           Check,
	GetStatusTool:         Read,
	ResizeTool:            Input,
	SendMouseTool:         Input,
	SendSignalTool:        Input,
	CloseTerminalTool:     Input,
	AdvanceClockTool:      Input,
	SetDateTool:           Input,
	FindTextTool:          Read,
	AssertSnapshotTool:    Check,
	ScreenshotTool:        Read,
	ExportSessionTool:     Read,
	MockHTTPTool:          Input,
}

// LaunchTUI calls launch_tui. Start a program in a new terminal. Returns once it has drawn. With one session, tools need no session_id.
type LaunchTUI struct {
	SessionID string `json:"session_id,omitzero"`
	// A command line. Pipes and other shell syntax work.
	Command string `json:"command"`
	// WIDTHxHEIGHT. Default 80x24.
	Dimensions string `json:"dimensions,omitzero"`
	// What is searched and captured: the screen (buffer, default) or all output in order.
	Mode string `json:"mode,omitzero"`
	// Default for this session's waits: 10.
	Timeout *float64 `json:"timeout,omitzero"`
	// Working folder.
	Cwd string `json:"cwd,omitzero"`
	// Variables to add.
	Env map[string]string `json:"env,omitzero"`
	// Default real. A virtual clock stands still between calls, and skips ahead in waits. auto is virtual where that works.
	Clock string `json:"clock,omitzero"`
	// When a virtual clock starts, in RFC 3339. Default now.
	Time string `json:"time,omitzero"`
	// Variables not to inherit.
	UnsetEnv []string `json:"unset_env,omitzero"`
	// Give it an empty HOME, and working folder unless cwd is given.
	Isolate bool `json:"isolate,omitzero"`
	// How long a timer or a request that input set off is awaited. Default 0.35, virtual 0.5.
	SettleTime *float64 `json:"settle_time,omitzero"`
	// Close it after this long without a call; 0 is never.
	TTL *float64 `json:"ttl,omitzero"`
	// Default builtin.
	Emulator string `json:"emulator,omitzero"`
	// The terminal's colours. Default xterm.
	Theme string `json:"theme,omitzero"`
	// Measure emoji as current terminals do (mode 2027).
	Graphemes bool `json:"graphemes,omitzero"`
	// Commands, such as a database, to start first and in order. They have no terminal, share the clock, and end with the session.
	Beside []string `json:"beside,omitzero"`
	// An HTTP server on the session's clock. Its address is MOCK_URL in the environment, and replaces $MOCK_URL in env.
	Mock *Mock `json:"mock,omitzero"`
	// Files to follow, relative to cwd. Their new lines go into failures and traces.
	Logs []string `json:"logs,omitzero"`
	// Default xterm. modern adds graphemes and pictures; basic has 256 colours and plain keys; silent answers no query.
	Terminal string `json:"terminal,omitzero"`
	// Hold back each of the terminal's answers this long.
	ReplyDelay float64 `json:"reply_delay,omitzero"`
	// Return the screen too.
	Capture bool `json:"capture,omitzero"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// LaunchTUIResult is what LaunchTUI gives.
type LaunchTUIResult struct {
	Status
	Command string `json:"command"`
	Width   *int   `json:"width"`
	Height  *int   `json:"height"`
	Mode    string `json:"mode"`
	PID     *int   `json:"pid"`
	// The working folder.
	Cwd   string `json:"cwd"`
	Clock string `json:"clock"`
	// Why auto uses the real clock, or why a virtual one runs at real speed now.
	ClockReason string `json:"clock_reason"`
	// The mock's address.
	MockURL string `json:"mock_url"`
	// The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s.
	Settled bool `json:"settled"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	// The screen's text, if capture was set.
	Screen string `json:"screen"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (LaunchTUI) Tool() string { return LaunchTUITool }

// Do implements Call.
func (in LaunchTUI) Do(ctx context.Context, caller Caller) (LaunchTUIResult, error) {
	return do(ctx, caller, in)
}

// SendKeys calls send_keys. Type text (keys), then press named keys (press). Returns once the program has reacted. That covers computing, and timers and requests up to 0.35 s. activity says what is still pending; for that add expect.
type SendKeys struct {
	SessionID string `json:"session_id,omitzero"`
	// Text to type. \n is Enter; \r \t \e \xHH \uHHHH \\ are decoded. Key names are not: use press.
	Keys *string `json:"keys,omitzero"`
	// Keys to press after the text: enter, esc, tab, space, backspace, up, pgdown, f1, ctrl+c, alt+x, a character; down*3 repeats.
	Press []string `json:"press,omitzero"`
	// Or text and capitalised key names, mixed: ["ihello","Escape",":wq","Enter"].
	Sequence []string `json:"sequence,omitzero"`
	// Decode the text of sequence as that of keys.
	Escapes bool `json:"escapes,omitzero"`
	// Send keys byte for byte.
	Raw bool `json:"raw,omitzero"`
	// Send keys as a terminal paste.
	Paste bool `json:"paste,omitzero"`
	// Least pause between keys.
	Interval float64 `json:"interval,omitzero"`
	// Least pause after the last key. Prefer expect.
	Delay float64 `json:"delay,omitzero"`
	// Then wait for this regex in new output. A shell's echo of keys is output too, so anchor it: ^42$.
	Expect *string `json:"expect,omitzero"`
	// For the whole call. Without it, typing goes on while the program reads.
	Timeout *float64 `json:"timeout,omitzero"`
	// Return the screen too.
	Capture bool `json:"capture,omitzero"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// SendKeysResult is what SendKeys gives.
type SendKeysResult struct {
	Status
	// The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s.
	Settled bool `json:"settled"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	BytesSent  int    `json:"bytes_sent"`
	// Of the wait for expect; null without it.
	Outcome string `json:"outcome"`
	Match   string `json:"match"`
	// The capture groups, from the first.
	Groups []string `json:"groups"`
	// Only the last 64 KiB of a text, or of all groups together, are given.
	Truncated bool `json:"truncated"`
	// The screen's text, if capture was set or the wait failed.
	Screen string `json:"screen"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (SendKeys) Tool() string { return SendKeysTool }

// Do implements Call.
func (in SendKeys) Do(ctx context.Context, caller Caller) (SendKeysResult, error) {
	return do(ctx, caller, in)
}

// SendCtrl calls send_ctrl. Press Ctrl with one key, and let the program react.
type SendCtrl struct {
	SessionID string `json:"session_id,omitzero"`
	// Such as c, d or z.
	Key string `json:"key"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// SendCtrlResult is what SendCtrl gives.
type SendCtrlResult struct {
	Status
	// The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s.
	Settled bool `json:"settled"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (SendCtrl) Tool() string { return SendCtrlTool }

// Do implements Call.
func (in SendCtrl) Do(ctx context.Context, caller Caller) (SendCtrlResult, error) {
	return do(ctx, caller, in)
}

// ExpectText calls expect_text. Wait until a pattern is on the screen, or has scrolled off it since the last input. A failure shows the screen and the likely cause.
type ExpectText struct {
	SessionID string `json:"session_id,omitzero"`
	// RE2 regex; ^ and $ match at line ends.
	Pattern string `json:"pattern"`
	// 0 checks once.
	Timeout *float64 `json:"timeout,omitzero"`
	// The pattern is plain text.
	Literal    bool `json:"literal,omitzero"`
	IgnoreCase bool `json:"ignore_case,omitzero"`
	// Ignore text from before the last input, and the terminal's own echo.
	NewOnly bool `json:"new_only,omitzero"`
	// Search the stream, after the last such match.
	AfterMatch bool `json:"after_match,omitzero"`
	// The screen, or if false the stream. Default by mode.
	UseBuffer *bool `json:"use_buffer,omitzero"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// ExpectTextResult is what ExpectText gives.
type ExpectTextResult struct {
	Status
	Pattern string `json:"pattern"`
	// Only found is a success; eof means that the program ended first.
	Outcome string `json:"outcome"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	Match      string `json:"match"`
	// The capture groups, from the first.
	Groups []string `json:"groups"`
	// Only the last 64 KiB of a text, or of all groups together, are given.
	Truncated bool `json:"truncated"`
	// With after_match, the text between the last such match and this one.
	Before string `json:"before"`
	// What was there instead, at most its last 8 KiB. Null if it held.
	ScreenExcerpt string `json:"screen_excerpt"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (ExpectText) Tool() string { return ExpectTextTool }

// Do implements Call.
func (in ExpectText) Do(ctx context.Context, caller Caller) (ExpectTextResult, error) {
	return do(ctx, caller, in)
}

// AssertContains calls assert_contains. Check that text is on the screen. Read passed in the result.
type AssertContains struct {
	SessionID string `json:"session_id,omitzero"`
	// Plain text.
	Text string `json:"text"`
	// The screen, or if false the stream. Default by mode.
	UseBuffer *bool `json:"use_buffer,omitzero"`
	// Also look above the screen.
	Scrollback bool `json:"scrollback,omitzero"`
	// Pass if it is not there once the program has drawn and settled.
	Absent bool `json:"absent,omitzero"`
	// How long to retry. Default 0.
	Timeout *float64 `json:"timeout,omitzero"`
}

// AssertContainsResult is what AssertContains gives.
type AssertContainsResult struct {
	Status
	// Whether the assertion held.
	Passed bool `json:"passed"`
	// After a failure, the last lines of the launch's logs, beside and mock.
	Logs     string `json:"logs"`
	Expected string `json:"expected"`
	// The text if it is present; at a position, what stands there.
	Found string `json:"found"`
	// What was there instead, at most its last 8 KiB. Null if it held.
	ScreenExcerpt string `json:"screen_excerpt"`
}

// Tool implements Call.
func (AssertContains) Tool() string { return AssertContainsTool }

// Do implements Call.
func (in AssertContains) Do(ctx context.Context, caller Caller) (AssertContainsResult, error) {
	return do(ctx, caller, in)
}

// AssertAtPosition calls assert_at_position. Check that text starts at a row and column of the screen.
type AssertAtPosition struct {
	SessionID string `json:"session_id,omitzero"`
	Text      string `json:"text"`
	Row       int    `json:"row"`
	Col       int    `json:"col"`
	// How long to retry. Default 0.
	Timeout *float64 `json:"timeout,omitzero"`
}

// AssertAtPositionResult is what AssertAtPosition gives.
type AssertAtPositionResult struct {
	Status
	// Whether the assertion held.
	Passed bool `json:"passed"`
	// After a failure, the last lines of the launch's logs, beside and mock.
	Logs     string `json:"logs"`
	Expected string `json:"expected"`
	// The text if it is present; at a position, what stands there.
	Found string `json:"found"`
	// What was there instead, at most its last 8 KiB. Null if it held.
	ScreenExcerpt string `json:"screen_excerpt"`
}

// Tool implements Call.
func (AssertAtPosition) Tool() string { return AssertAtPositionTool }

// Do implements Call.
func (in AssertAtPosition) Do(ctx context.Context, caller Caller) (AssertAtPositionResult, error) {
	return do(ctx, caller, in)
}

// CaptureScreen calls capture_screen. Return the screen as text. To see which item is highlighted, set view.
type CaptureScreen struct {
	SessionID string `json:"session_id,omitzero"`
	// The screen, or if false the stream. Default by mode.
	UseBuffer *bool `json:"use_buffer,omitzero"`
	// Keep colours as escape sequences.
	IncludeANSI bool `json:"include_ansi,omitzero"`
	// Lines from above the screen to include.
	Scrollback int `json:"scrollback,omitzero"`
	// Give a wrapped line as one.
	Join bool `json:"join,omitzero"`
	// Put row numbers in front.
	Numbered bool `json:"numbered,omitzero"`
	// Also return spans: every styled run, with its colours.
	Styles bool `json:"styles,omitzero"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
	// The row at which the view starts.
	FromRow *int `json:"from_row,omitzero"`
}

// CaptureScreenResult is what CaptureScreen gives.
type CaptureScreenResult struct {
	Status
	// Which of the two was read.
	Mode   string `json:"mode"`
	Screen string `json:"screen"`
	// Some of what was asked for is past a limit.
	Truncated bool   `json:"truncated"`
	Spans     []Span `json:"spans"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (CaptureScreen) Tool() string { return CaptureScreenTool }

// Do implements Call.
func (in CaptureScreen) Do(ctx context.Context, caller Caller) (CaptureScreenResult, error) {
	return do(ctx, caller, in)
}

// GetLine calls get_line. Return one row of the screen, counting from 0.
type GetLine struct {
	SessionID string `json:"session_id,omitzero"`
	Row       int    `json:"row"`
}

// GetLineResult is what GetLine gives.
type GetLineResult struct {
	Status
	// Without trailing blanks.
	Text string `json:"text"`
}

// Tool implements Call.
func (GetLine) Tool() string { return GetLineTool }

// Do implements Call.
func (in GetLine) Do(ctx context.Context, caller Caller) (GetLineResult, error) {
	return do(ctx, caller, in)
}

// GetScreenRegion calls get_screen_region. Return a rectangle of the screen, such as one pane. Ends are exclusive; columns default to the full width.
type GetScreenRegion struct {
	SessionID string `json:"session_id,omitzero"`
	RowStart  int    `json:"row_start"`
	RowEnd    int    `json:"row_end"`
	ColStart  int    `json:"col_start,omitzero"`
	ColEnd    *int   `json:"col_end,omitzero"`
}

// GetScreenRegionResult is what GetScreenRegion gives.
type GetScreenRegionResult struct {
	Status
	// Without trailing blanks.
	Text string `json:"text"`
}

// Tool implements Call.
func (GetScreenRegion) Tool() string { return GetScreenRegionTool }

// Do implements Call.
func (in GetScreenRegion) Do(ctx context.Context, caller Caller) (GetScreenRegionResult, error) {
	return do(ctx, caller, in)
}

// GetCursorPosition calls get_cursor_position. Return the cursor's row and column.
type GetCursorPosition struct {
	SessionID string `json:"session_id,omitzero"`
}

// GetCursorPositionResult is what GetCursorPosition gives.
type GetCursorPositionResult struct {
	Status
	Row *int `json:"row"`
	Col *int `json:"col"`
}

// Tool implements Call.
func (GetCursorPosition) Tool() string { return GetCursorPositionTool }

// Do implements Call.
func (in GetCursorPosition) Do(ctx context.Context, caller Caller) (GetCursorPositionResult, error) {
	return do(ctx, caller, in)
}

// ListSessions calls list_sessions. List the sessions, running or exited, and those removed since the last listing.
type ListSessions struct {
}

// ListSessionsResult is what ListSessions gives.
type ListSessionsResult struct {
	Status
	// In launch order.
	Sessions []Session `json:"sessions"`
	// Why the server removed each session that it has since the last listing.
	Reaped map[string]string `json:"reaped"`
}

// Tool implements Call.
func (ListSessions) Tool() string { return ListSessionsTool }

// Do implements Call.
func (in ListSessions) Do(ctx context.Context, caller Caller) (ListSessionsResult, error) {
	return do(ctx, caller, in)
}

// CloseSession calls close_session. End the program and its children. Returns how it ended, and any problem.
type CloseSession struct {
	SessionID string `json:"session_id,omitzero"`
	// First send SIGTERM, and let it finish for up to this long.
	Grace *float64 `json:"grace,omitzero"`
}

// CloseSessionResult is what CloseSession gives.
type CloseSessionResult struct {
	Status
	// Null while the program runs, and if a signal ended it.
	ExitCode *int `json:"exit_code"`
	// The signal that ended it, such as SIGSEGV.
	Signal string `json:"signal"`
	// After a crash or an exit code other than 0, the first 4 KiB of the plain output since the last input.
	LastOutput string `json:"last_output"`
	// Why a test should fail: the program crashed, failed or hangs. Null if it did not.
	Problem string `json:"problem"`
	// After a failure, the last lines of the launch's logs, beside and mock.
	Logs string `json:"logs"`
}

// Tool implements Call.
func (CloseSession) Tool() string { return CloseSessionTool }

// Do implements Call.
func (in CloseSession) Do(ctx context.Context, caller Caller) (CloseSessionResult, error) {
	return do(ctx, caller, in)
}

// RunCommand calls run_command. Run a command in the session's shell or REPL. Returns when it ends (state done, with exit_code), waits for input (asking: answer with send_keys), or at the timeout (running).
type RunCommand struct {
	SessionID string `json:"session_id,omitzero"`
	// Omit to go on waiting for the last.
	Command *string  `json:"command,omitzero"`
	Timeout *float64 `json:"timeout,omitzero"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// RunCommandResult is what RunCommand gives.
type RunCommandResult struct {
	Status
	// Whether the command has ended, waits for input, or was still at work at the timeout.
	State string `json:"state"`
	// Null until it is done, and in a shell that does not tell it.
	ExitCode *int `json:"exit_code"`
	// All of it so far, without prompt or echo. Past 4 KiB, its start and end.
	Output string `json:"output"`
	// How many lines output leaves out. read_output has them.
	OmittedLines int `json:"omitted_lines"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (RunCommand) Tool() string { return RunCommandTool }

// Do implements Call.
func (in RunCommand) Do(ctx context.Context, caller Caller) (RunCommandResult, error) {
	return do(ctx, caller, in)
}

// ReadOutput calls read_output. Read or search the output as lines, also what has scrolled off. Gives its start and end in 8 KB, unless head or tail count lines.
type ReadOutput struct {
	SessionID string `json:"session_id,omitzero"`
	// Default input: the last.
	Since string `json:"since,omitzero"`
	// Only lines with this regex, numbered.
	Pattern *string `json:"pattern,omitzero"`
	// Lines around each.
	Context int `json:"context,omitzero"`
	// The first is 1.
	FromLine int `json:"from_line,omitzero"`
	Head     int `json:"head,omitzero"`
	Tail     int `json:"tail,omitzero"`
}

// ReadOutputResult is what ReadOutput gives.
type ReadOutputResult struct {
	Status
	Text string `json:"text"`
	// How many lines the output has in all.
	Lines int `json:"lines"`
	// How many of them match; null without pattern.
	Matches *int `json:"matches"`
	// Some of what was asked for is left out for room, or is no longer kept.
	Truncated bool `json:"truncated"`
}

// Tool implements Call.
func (ReadOutput) Tool() string { return ReadOutputTool }

// Do implements Call.
func (in ReadOutput) Do(ctx context.Context, caller Caller) (ReadOutputResult, error) {
	return do(ctx, caller, in)
}

// WaitFor calls wait_for. Wait until all given conditions hold at once: text present or gone, a locator, title, a stable screen, an activity, exit, published state. A failure says which did not hold.
type WaitFor struct {
	SessionID string `json:"session_id,omitzero"`
	// Regex that must appear.
	Text *string `json:"text,omitzero"`
	// Regex that must not be on the screen.
	Absent *string `json:"absent,omitzero"`
	// Regex for the window title.
	Title *string `json:"title,omitzero"`
	// A locator, as in find_text, that must match.
	Find *Locator `json:"find,omitzero"`
	// Exact number of matches of find. Default at least one.
	Count *int `json:"count,omitzero"`
	// The patterns are plain text.
	Literal bool `json:"literal,omitzero"`
	// Seconds for which the screen must not change; mask, area and hide narrow that.
	Stable *float64 `json:"stable,omitzero"`
	// Regexes of text to ignore, such as clocks.
	Mask []string `json:"mask,omitzero"`
	// Compare only this; as in find_text.
	Area *Area `json:"area,omitzero"`
	// Areas to ignore.
	Hide []Area `json:"hide,omitzero"`
	// What the program must be doing; input is waiting for a key.
	Activity string `json:"activity,omitzero"`
	// The program must have ended.
	Exit bool `json:"exit,omitzero"`
	// Values that the program must have published with OSC 1337 SetUserVar.
	State   map[string]string `json:"state,omitzero"`
	Timeout *float64          `json:"timeout,omitzero"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// WaitForResult is what WaitFor gives.
type WaitForResult struct {
	Status
	// Only found is a success; eof means that the program ended first.
	Outcome string `json:"outcome"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	// Null while the program runs, and if a signal ended it.
	ExitCode *int `json:"exit_code"`
	// The signal that ended it, such as SIGSEGV.
	Signal string `json:"signal"`
	// After a crash or an exit code other than 0, the first 4 KiB of the plain output since the last input.
	LastOutput string `json:"last_output"`
	// What was there instead, at most its last 8 KiB. Null if it held.
	ScreenExcerpt string `json:"screen_excerpt"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (WaitFor) Tool() string { return WaitForTool }

// Do implements Call.
func (in WaitFor) Do(ctx context.Context, caller Caller) (WaitForResult, error) {
	return do(ctx, caller, in)
}

// GetStatus calls get_status. Return what each process is doing, and the exit status, size, cursor, title, modes, bells, clipboard and published state.
type GetStatus struct {
	SessionID string `json:"session_id,omitzero"`
}

// GetStatusResult is what GetStatus gives.
type GetStatusResult struct {
	Status
	Alive bool `json:"alive"`
	// Suspended, as by SIGSTOP.
	Stopped bool `json:"stopped"`
	PID     *int `json:"pid"`
	// The program's seconds since its launch.
	Elapsed *float64 `json:"elapsed"`
	// Why auto uses the real clock, or why a virtual one runs at real speed now.
	ClockReason string `json:"clock_reason"`
	// Null while the program runs, and if a signal ended it.
	ExitCode *int `json:"exit_code"`
	// The signal that ended it, such as SIGSEGV.
	Signal string `json:"signal"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	// The program and its descendants, parents first; at most 50.
	Processes     []Processes `json:"processes"`
	Width         *int        `json:"width"`
	Height        *int        `json:"height"`
	CursorRow     *int        `json:"cursor_row"`
	CursorCol     *int        `json:"cursor_col"`
	CursorVisible bool        `json:"cursor_visible"`
	CursorShape   string      `json:"cursor_shape"`
	Title         string      `json:"title"`
	AltScreen     bool        `json:"alt_screen"`
	// The terminal modes that are on, such as bracketed_paste.
	Modes []string `json:"modes"`
	// Input is read by the line; false in raw mode.
	Canonical *bool `json:"canonical"`
	// The terminal echoes input.
	Echo *bool `json:"echo"`
	// How often the bell has rung.
	Bells int `json:"bells"`
	// What the program last copied with OSC 52.
	Clipboard string `json:"clipboard"`
	// What a shell would find wrong if the program ended now: raw_mode, no_echo, hidden_cursor, alt_screen, mouse, bracketed_paste, kitty_keyboard, modify_other_keys.
	Unrestored []string `json:"unrestored"`
	// What the program has written since the last input.
	Output *Output `json:"output"`
	// What the program has published with OSC 1337 SetUserVar.
	State map[string]string `json:"state"`
	// The pictures on the screen of a modern terminal, from the top left.
	Images []Images `json:"images"`
}

// Tool implements Call.
func (GetStatus) Tool() string { return GetStatusTool }

// Do implements Call.
func (in GetStatus) Do(ctx context.Context, caller Caller) (GetStatusResult, error) {
	return do(ctx, caller, in)
}

// Resize calls resize. Change the terminal's size, to test a layout. Returns once the program has redrawn.
type Resize struct {
	SessionID string `json:"session_id,omitzero"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	// Return the screen too.
	Capture bool `json:"capture,omitzero"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// ResizeResult is what Resize gives.
type ResizeResult struct {
	Status
	Width  *int `json:"width"`
	Height *int `json:"height"`
	// The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s.
	Settled bool `json:"settled"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	// The screen's text, if capture was set.
	Screen string `json:"screen"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (Resize) Tool() string { return ResizeTool }

// Do implements Call.
func (in Resize) Do(ctx context.Context, caller Caller) (ResizeResult, error) {
	return do(ctx, caller, in)
}

// SendMouse calls send_mouse. Click, drag, move or scroll at a cell or on some text, in a program that has turned the mouse on.
type SendMouse struct {
	SessionID string `json:"session_id,omitzero"`
	// Default click.
	Action string `json:"action,omitzero"`
	Row    *int   `json:"row,omitzero"`
	Col    *int   `json:"col,omitzero"`
	// Instead of row and col: plain text that is on the screen once.
	Text *string `json:"text,omitzero"`
	// Or a locator, as in find_text. Waits for exactly one match.
	Find *Locator `json:"find,omitzero"`
	// For text or find.
	Timeout *float64 `json:"timeout,omitzero"`
	// Where a drag ends.
	ToRow  *int   `json:"to_row,omitzero"`
	ToCol  *int   `json:"to_col,omitzero"`
	Button string `json:"button,omitzero"`
	// ctrl, alt, shift.
	Modifiers []string `json:"modifiers,omitzero"`
	// Repeats.
	Count int `json:"count,omitzero"`
	// Return the screen too.
	Capture bool `json:"capture,omitzero"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// SendMouseResult is what SendMouse gives.
type SendMouseResult struct {
	Status
	Row *int `json:"row"`
	Col *int `json:"col"`
	// The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s.
	Settled bool `json:"settled"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	// The screen's text, if capture was set.
	Screen string `json:"screen"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (SendMouse) Tool() string { return SendMouseTool }

// Do implements Call.
func (in SendMouse) Do(ctx context.Context, caller Caller) (SendMouseResult, error) {
	return do(ctx, caller, in)
}

// SendSignal calls send_signal. Send a signal to the foreground process group, and let it react.
type SendSignal struct {
	SessionID string `json:"session_id,omitzero"`
	// Such as SIGTERM, SIGINT or SIGKILL.
	Signal string `json:"signal"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// SendSignalResult is what SendSignal gives.
type SendSignalResult struct {
	Status
	// The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s.
	Settled bool `json:"settled"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (SendSignal) Tool() string { return SendSignalTool }

// Do implements Call.
func (in SendSignal) Do(ctx context.Context, caller Caller) (SendSignalResult, error) {
	return do(ctx, caller, in)
}

// CloseTerminal calls close_terminal. Hang up, as closing the window does, to test that the program ends. Returns what lives on. The session still needs close_session.
type CloseTerminal struct {
	SessionID string `json:"session_id,omitzero"`
	// How long the program and its children get to end.
	Timeout *float64 `json:"timeout,omitzero"`
}

// CloseTerminalResult is what CloseTerminal gives.
type CloseTerminalResult struct {
	Status
	// Null while the program runs, and if a signal ended it.
	ExitCode *int `json:"exit_code"`
	// The signal that ended it, such as SIGSEGV.
	Signal string `json:"signal"`
	// The processes that still have the terminal open, or are busy, after the timeout; at most 50.
	Survivors []Survivor `json:"survivors"`
}

// Tool implements Call.
func (CloseTerminal) Tool() string { return CloseTerminalTool }

// Do implements Call.
func (in CloseTerminal) Do(ctx context.Context, caller Caller) (CloseTerminalResult, error) {
	return do(ctx, caller, in)
}

// AdvanceClock calls advance_clock. Run a virtual clock forward, firing every timer on the way. At real speed this waits, up to 600 s.
type AdvanceClock struct {
	SessionID string  `json:"session_id,omitzero"`
	Seconds   float64 `json:"seconds"`
	// Return the screen too.
	Capture bool `json:"capture,omitzero"`
	// Return the screen or its changes, with the highlights marked.
	View string `json:"view,omitzero"`
}

// AdvanceClockResult is what AdvanceClock gives.
type AdvanceClockResult struct {
	Status
	// The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s.
	Settled bool `json:"settled"`
	// What the program is doing, or waits for. Only at input and exited is nothing more known to be coming.
	Activity string `json:"activity"`
	// The name of the program that has the terminal.
	Foreground string `json:"foreground"`
	// The program's seconds since its launch.
	Elapsed *float64 `json:"elapsed"`
	// Why auto uses the real clock, or why a virtual one runs at real speed now.
	ClockReason string `json:"clock_reason"`
	// The screen's text, if capture was set.
	Screen string `json:"screen"`
	// The screen or its changes, worded for a model. Null unless asked for.
	View string `json:"view"`
}

// Tool implements Call.
func (AdvanceClock) Tool() string { return AdvanceClockTool }

// Do implements Call.
func (in AdvanceClock) Do(ctx context.Context, caller Caller) (AdvanceClockResult, error) {
	return do(ctx, caller, in)
}

// SetDate calls set_date. Set a virtual clock's date, forwards or back. No time passes and no timer fires.
type SetDate struct {
	SessionID string `json:"session_id,omitzero"`
	// In RFC 3339.
	Time string `json:"time"`
}

// SetDateResult is what SetDate gives.
type SetDateResult struct {
	Status
	// The program's seconds since its launch.
	Elapsed *float64 `json:"elapsed"`
}

// Tool implements Call.
func (SetDate) Tool() string { return SetDateTool }

// Do implements Call.
func (in SetDate) Do(ctx context.Context, caller Caller) (SetDateResult, error) {
	return do(ctx, caller, in)
}

// FindText calls find_text. Find the position and style of text on the screen. These arguments are a locator. To learn which item is selected, give only highlighted.
type FindText struct {
	SessionID string `json:"session_id,omitzero"`
	// RE2 regex.
	Pattern    *string `json:"pattern,omitzero"`
	Literal    bool    `json:"literal,omitzero"`
	IgnoreCase bool    `json:"ignore_case,omitzero"`
	// Only cells in this style.
	Style *StyleFilter `json:"style,omitzero"`
	// Its background stands out, as between «» in the view.
	Highlighted *bool `json:"highlighted,omitzero"`
	// A WCAG ratio, such as 4.5.
	ContrastBelow *float64 `json:"contrast_below,omitzero"`
	Area          *Area    `json:"area,omitzero"`
	// Only this match, from 0; -1 is the last.
	Nth *int `json:"nth,omitzero"`
}

// FindTextResult is what FindText gives.
type FindTextResult struct {
	Status
	Matches []Span `json:"matches"`
	// There are more than those given: at most 500, and 8 MiB.
	Truncated bool `json:"truncated"`
	// If there is no match, what came nearest.
	Nearest string `json:"nearest"`
}

// Tool implements Call.
func (FindText) Tool() string { return FindTextTool }

// Do implements Call.
func (in FindText) Do(ctx context.Context, caller Caller) (FindTextResult, error) {
	return do(ctx, caller, in)
}

// AssertSnapshot calls assert_snapshot. Compare the screen with a saved snapshot file, and get a diff by row. Create it with update.
type AssertSnapshot struct {
	SessionID string `json:"session_id,omitzero"`
	// The snapshot file.
	Path string `json:"path"`
	// Write the file from the screen; with timeout, once that is still.
	Update bool `json:"update,omitzero"`
	// Compare colours and attributes too.
	Styles bool `json:"styles,omitzero"`
	// Regexes of text to ignore, such as clocks.
	Mask []string `json:"mask,omitzero"`
	// Compare only this; as in find_text.
	Area *Area `json:"area,omitzero"`
	// Areas to ignore.
	Hide []Area `json:"hide,omitzero"`
	// How long to retry. Default 0.
	Timeout *float64 `json:"timeout,omitzero"`
}

// AssertSnapshotResult is what AssertSnapshot gives.
type AssertSnapshotResult struct {
	Status
	// Whether the assertion held.
	Passed bool `json:"passed"`
	// After a failure, the last lines of the launch's logs, beside and mock.
	Logs string `json:"logs"`
	// The file was written.
	Updated bool `json:"updated"`
	// The rows that differ. Null on a pass.
	Diff string `json:"diff"`
}

// Tool implements Call.
func (AssertSnapshot) Tool() string { return AssertSnapshotTool }

// Do implements Call.
func (in AssertSnapshot) Do(ctx context.Context, caller Caller) (AssertSnapshotResult, error) {
	return do(ctx, caller, in)
}

// Screenshot calls screenshot. Return the screen as a PNG image, to judge layout and colour by eye. Text tools are cheaper and exact.
type Screenshot struct {
	SessionID string `json:"session_id,omitzero"`
}

// ScreenshotResult is what Screenshot gives.
type ScreenshotResult struct {
	Status
}

// Tool implements Call.
func (Screenshot) Tool() string { return ScreenshotTool }

// Do implements Call.
func (in Screenshot) Do(ctx context.Context, caller Caller) (ScreenshotResult, error) {
	return do(ctx, caller, in)
}

// ExportSession calls export_session. Write the screen (png, svg) or the session so far to a file: an html trace, a gif, an asciicast, or a scenario (.yaml) that `mcp-tui-test test` replays in CI.
type ExportSession struct {
	SessionID string `json:"session_id,omitzero"`
	// The file to write.
	Path string `json:"path"`
	// Default from the extension.
	Format string `json:"format,omitzero"`
	// For a gif: hold each step long enough to read.
	Paced bool `json:"paced,omitzero"`
	// Replace a file even if it is no earlier export of this format.
	Overwrite bool `json:"overwrite,omitzero"`
	// For a scenario: keep the checks that failed.
	KeepFailed bool `json:"keep_failed,omitzero"`
}

// ExportSessionResult is what ExportSession gives.
type ExportSessionResult struct {
	Status
	// Absolute.
	Path   string `json:"path"`
	Format string `json:"format"`
	Bytes  int    `json:"bytes"`
	// A limit cut the oldest part: of the output in a cast or gif, of the calls or their screens in html.
	Truncated bool `json:"truncated"`
	// The calls that a scenario leaves out, each with the reason.
	Dropped []string `json:"dropped"`
	// The environment variables from which a scenario takes its secrets.
	Variables []string `json:"variables"`
}

// Tool implements Call.
func (ExportSession) Tool() string { return ExportSessionTool }

// Do implements Call.
func (in ExportSession) Do(ctx context.Context, caller Caller) (ExportSessionResult, error) {
	return do(ctx, caller, in)
}

// MockHTTP calls mock_http. Return the requests that the session's mock has had. With routes, also replace its routes.
type MockHTTP struct {
	SessionID string `json:"session_id,omitzero"`
	// Replace the routes with these. Answers that are under way go on.
	Routes []Route `json:"routes,omitzero"`
	// Return only the requests with this method.
	Method string `json:"method,omitzero"`
	// Return only those for this path, read as a route's is.
	Path string `json:"path,omitzero"`
	// Return only those whose body holds this text.
	Contains string `json:"contains,omitzero"`
}

// MockHTTPResult is what MockHTTP gives.
type MockHTTPResult struct {
	Status
	// Those so far, oldest first.
	Requests []MockRequest `json:"requests"`
	// How many older ones are no longer kept.
	Omitted int `json:"omitted"`
}

// Tool implements Call.
func (MockHTTP) Tool() string { return MockHTTPTool }

// Do implements Call.
func (in MockHTTP) Do(ctx context.Context, caller Caller) (MockHTTPResult, error) {
	return do(ctx, caller, in)
}

// Route is a part of a call or its result.
type Route struct {
	// Default any.
	Method string `json:"method,omitzero"`
	// Default any. A * stands for any text, and ?name=value asks for a parameter.
	Path string `json:"path,omitzero"`
	// Text that the request's body must hold.
	Contains string `json:"contains,omitzero"`
	// How often it answers. Default always.
	Times *int `json:"times,omitzero"`
	// Default 200.
	Status  *int              `json:"status,omitzero"`
	Headers map[string]string `json:"headers,omitzero"`
	// Answer with this text.
	Body *string `json:"body,omitzero"`
	// Or with any JSON value.
	JSON any `json:"json,omitzero"`
	// Or with what this file holds now.
	File *string `json:"file,omitzero"`
	// Or with server-sent events. Each is its text, or {data, event, id, delay}, whose data may be any JSON value.
	Events []any `json:"events,omitzero"`
	// Or with these texts, one by one.
	Chunks []string `json:"chunks,omitzero"`
	// Before the answer, in the program's time.
	Delay float64 `json:"delay,omitzero"`
	// Between events or chunks.
	Interval float64 `json:"interval,omitzero"`
	// Break the connection at the end.
	Drop bool `json:"drop,omitzero"`
}

// Mock is a part of a call or its result.
type Mock struct {
	// As in mock_http. The first that matches answers; no match is a 404, and a problem.
	Routes []Route `json:"routes,omitzero"`
	// Default a free one.
	Port int `json:"port,omitzero"`
}

// Style is a part of a call or its result.
type Style struct {
	// default, a name such as red or bright_red, color123, or #rrggbb.
	FG        string `json:"fg"`
	BG        string `json:"bg"`
	Bold      bool   `json:"bold"`
	Dim       bool   `json:"dim"`
	Italic    bool   `json:"italic"`
	Underline bool   `json:"underline"`
	Blink     bool   `json:"blink"`
	Reverse   bool   `json:"reverse"`
	Hidden    bool   `json:"hidden"`
	Strike    bool   `json:"strike"`
	// The target of a hyperlink.
	Link string `json:"link"`
}

// Span is a part of a call or its result.
type Span struct {
	Row int `json:"row"`
	Col int `json:"col"`
	// In cells.
	Width int    `json:"width"`
	Text  string `json:"text"`
	// Of the first cell.
	Style Style `json:"style"`
}

// Session is a part of a call or its result.
type Session struct {
	SessionID string `json:"session_id"`
	Command   string `json:"command"`
	Mode      string `json:"mode"`
	Cwd       string `json:"cwd"`
	PID       int    `json:"pid"`
	Alive     bool   `json:"alive"`
	// Null while the program runs, and if a signal ended it.
	ExitCode *int `json:"exit_code"`
	// The signal that ended it, such as SIGSEGV.
	Signal string `json:"signal"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// StyleFilter is a part of a call or its result.
type StyleFilter struct {
	// default, red, bright_red, color123 or #rrggbb.
	FG        *string `json:"fg,omitzero"`
	BG        *string `json:"bg,omitzero"`
	Bold      *bool   `json:"bold,omitzero"`
	Dim       *bool   `json:"dim,omitzero"`
	Italic    *bool   `json:"italic,omitzero"`
	Underline *bool   `json:"underline,omitzero"`
	Blink     *bool   `json:"blink,omitzero"`
	Reverse   *bool   `json:"reverse,omitzero"`
	Hidden    *bool   `json:"hidden,omitzero"`
	Strike    *bool   `json:"strike,omitzero"`
	Link      *string `json:"link,omitzero"`
}

// Area is a part of a call or its result.
type Area struct {
	// The inside of the smallest drawn box that holds this text.
	Panel    *string `json:"panel,omitzero"`
	RowStart *int    `json:"row_start,omitzero"`
	// Ends are exclusive.
	RowEnd   *int `json:"row_end,omitzero"`
	ColStart *int `json:"col_start,omitzero"`
	ColEnd   *int `json:"col_end,omitzero"`
}

// Locator is a part of a call or its result.
type Locator struct {
	Pattern       *string      `json:"pattern,omitzero"`
	Literal       bool         `json:"literal,omitzero"`
	IgnoreCase    bool         `json:"ignore_case,omitzero"`
	Style         *StyleFilter `json:"style,omitzero"`
	Highlighted   *bool        `json:"highlighted,omitzero"`
	ContrastBelow *float64     `json:"contrast_below,omitzero"`
	Area          *Area        `json:"area,omitzero"`
	Nth           *int         `json:"nth,omitzero"`
}

// Processes is a part of a call or its result.
type Processes struct {
	PID     int    `json:"pid"`
	Parent  int    `json:"parent"`
	Command string `json:"command"`
	// Seconds of processor time.
	CPU float64 `json:"cpu"`
	// What its threads wait for.
	Waits string `json:"waits"`
}

// Output is a part of a call or its result.
type Output struct {
	Bytes int `json:"bytes"`
	// Erases of the whole screen outside a synchronized frame.
	Clears int `json:"clears"`
	// Synchronized frames.
	Frames int `json:"frames"`
}

// Images is a part of a call or its result.
type Images struct {
	Protocol string `json:"protocol"`
	Row      int    `json:"row"`
	Col      int    `json:"col"`
	// In cells, as far as it is on the screen.
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Survivor is a part of a call or its result.
type Survivor struct {
	PID     int    `json:"pid"`
	Command string `json:"command"`
	// It keeps a processor busy.
	Busy bool `json:"busy"`
}

// MockRequest is a part of a call or its result.
type MockRequest struct {
	Method string `json:"method"`
	// Without the query.
	Path string `json:"path"`
	// What follows the ?.
	Query string `json:"query"`
	// Their names are in lower case.
	Headers map[string]string `json:"headers"`
	// Up to 1 MiB of it.
	Body string `json:"body"`
	// Of the answer. 0 if the route only drops the connection.
	Status int `json:"status"`
	// Of the answer. It is cancelled if the program hung up first.
	State string `json:"state"`
}
