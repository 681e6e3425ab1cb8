package tuitest

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
)

// Type types text as it is. A newline is the Enter key.
func (term *Terminal) Type(text string) {
	term.t.Helper()
	term.call("Type", "send_keys", rawjson.NewMember("keys", input.EscapeLines(text)))
}

// Press presses keys by name, such as "enter", "esc", "up", "f1", "ctrl+c", "alt+x" or "q". "down*3" repeats.
func (term *Terminal) Press(keys ...string) {
	term.t.Helper()
	term.call("Press", "send_keys", rawjson.NewMember("press", keys))
}

// Resize changes the terminal's size.
func (term *Terminal) Resize(width, height int) {
	term.t.Helper()
	term.call("Resize", "resize", rawjson.NewMember("width", width), rawjson.NewMember("height", height))
}
