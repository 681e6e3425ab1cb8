package tuitest

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Argument gives the launch any argument of the tool launch_tui, such as "unset_env".
func Argument[T any](name string, value T) Option {
	return func(l *launch) { l.more.Set(name, rawjson.Encode(value)) }
}

// Paste pastes text as a terminal does.
func (term *Terminal) Paste(text string) {
	term.t.Helper()
	term.call("Paste", "send_keys", rawjson.NewMember("keys", text), rawjson.NewMember("paste", true))
}

// Signal sends a signal, such as "SIGTERM", to the foreground process group.
func (term *Terminal) Signal(name string) {
	term.t.Helper()
	term.call("Signal", "send_signal", rawjson.NewMember("signal", name))
}

// ExpectStable waits until the screen has not changed for this long.
func (term *Terminal) ExpectStable(length time.Duration) {
	term.t.Helper()
	term.call("ExpectStable", "wait_for", rawjson.NewMember("stable", length.Seconds()))
}

// Export writes the screen to a .png or .svg file, or the session so far to a .html, .gif, .cast or .yaml file.
func (term *Terminal) Export(path string) {
	term.t.Helper()
	term.call("Export", "export_session", rawjson.NewMember("path", path))
}

// Call runs any tool on this terminal, and decodes its result into result unless that is nil. The arguments are a struct
// or map that encodes as the tool's, or nil. An assertion is retried, and fails the test if it does not hold.
func (term *Terminal) Call(tool string, arguments, result any) {
	term.t.Helper()
	if tools.Full().Tool(tool) == nil || tool == "launch_tui" {
		term.fail("Call", "a terminal has no tool "+fault.Brief(tool))
	}
	encoded, err := json.Marshal(arguments)
	given := rawjson.ObjectOf(encoded)
	if kind := rawjson.TypeOf(encoded); err != nil || kind != "object" && kind != "null" {
		term.fail("Call", "the arguments of "+tool+" do not encode as a JSON object")
	}
	if strings.HasPrefix(tool, "assert_") && !given.Has("timeout") {
		given.Set("timeout", rawjson.Encode(term.session.Spec.Timeout.Seconds()))
	}
	got := term.call("Call", tool, given...)
	if got.Has("passed") && !rawjson.Get[bool](got, "passed") {
		term.fail("Call", strings.TrimSpace(tool+" "+string(encoded)+" did not hold\n"+got.Text("diff")))
	}
	if result != nil {
		if err := json.Unmarshal(got.Raw(), result); err != nil {
			term.fail("Call", err.Error())
		}
	}
}
