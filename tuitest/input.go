package tuitest

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Type types text as it is. A newline is the Enter key.
func (term *Terminal) Type(text string) {
	term.t.Helper()
	do(term, "Type", calls.SendKeys{Keys: new(input.EscapeLines(text))})
}

// Press presses keys by name, such as "enter", "esc", "up", "f1", "ctrl+c", "alt+x" or "q". "down*3" repeats.
func (term *Terminal) Press(keys ...string) {
	term.t.Helper()
	do(term, "Press", calls.SendKeys{Press: keys})
}

// Resize changes the terminal's size.
func (term *Terminal) Resize(width, height int) {
	term.t.Helper()
	do(term, "Resize", calls.Resize{Width: width, Height: height})
}
