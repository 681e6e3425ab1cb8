package tuitest

import (
	"encoding/json"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Argument gives the launch any argument of the tool launch_tui, such as "unset_env".
func Argument[T any](name string, value T) Option {
	return func(l *launch) { l.more.Set(name, rawjson.Encode(value)) }
}

// Paste pastes text as a terminal does.
func (term *Terminal) Paste(text string) {
	term.t.Helper()
	do(term, "Paste", calls.SendKeys{Keys: &text, Paste: true})
}

// Signal sends a signal, such as "SIGTERM", to the foreground process group.
func (term *Terminal) Signal(name string) {
	term.t.Helper()
	do(term, "Signal", calls.SendSignal{Signal: name})
}

// ExpectStable waits until the screen has not changed for this long.
func (term *Terminal) ExpectStable(length time.Duration) {
	term.t.Helper()
	do(term, "ExpectStable", calls.WaitFor{Stable: new(length.Seconds())})
}

// Export writes the screen to a .png or .svg file, or the session so far to a .html, .gif, .cast or .yaml file.
func (term *Terminal) Export(path string) {
	term.t.Helper()
	do(term, "Export", calls.ExportSession{Path: path})
}

// Call runs any tool on this terminal, and decodes its result into result unless that is nil. The arguments are a struct
// or map that encodes as the tool's, or nil. An assertion is retried, and fails the test if it does not hold.
func (term *Terminal) Call(tool string, arguments, result any) {
	term.t.Helper()
	if tools.Full().Tool(tool) == nil || tool == calls.LaunchTUITool {
		term.fail("Call", "a terminal has no tool "+fault.Brief(tool))
	}
	encoded, err := json.Marshal(arguments)
	if kind := rawjson.TypeOf(encoded); err != nil || kind != "object" && kind != "null" {
		term.fail("Call", "the arguments of "+tool+" do not encode as a JSON object")
	}
	if tool == calls.AssertSnapshotTool {
		term.useSnapshots()
	}
	got := term.callByName("Call", tool, encoded)
	if result != nil {
		if err := json.Unmarshal(got, result); err != nil {
			term.fail("Call", err.Error())
		}
	}
}
