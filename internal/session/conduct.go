package session

import (
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Output counts what the program has written since the last input.
type Output struct {
	// Text is the part of Bytes that is in the stream.
	Bytes, Text int
	// Clears are erases of the whole screen outside a synchronized frame, and Frames those frames.
	Clears, Frames int
}

// OutputSinceInput counts from the launch until there has been input.
func (s *Session) OutputSinceInput() Output {
	s.lockToRead()
	defer s.endRead()
	now, then := s.emulator.Snapshot(), s.lastInput
	_, end := s.stream.bounds()
	return Output{
		Bytes: int(s.stream.raw - then.raw), Text: int(end - min(then.stream, end)),
		Clears: now.Clears - then.screen.Clears, Frames: now.Frames - then.screen.Frames,
	}
}

// Unrestored names what a shell would find wrong with the terminal if the program ended now.
func (s *Session) Unrestored() []string {
	snapshot, terminal := s.Screen(), s.Discipline()
	// The zero discipline is one that could not be read.
	known, modes := terminal != (pty.Discipline{}), snapshot.Modes
	var left []string
	for _, state := range [...]struct {
		on   bool
		name string
	}{
		{known && !terminal.Canonical, "raw_mode"}, {known && !terminal.Echo, "no_echo"}, {!snapshot.Cursor.Visible, "hidden_cursor"},
		{modes.AltScreen, "alt_screen"}, {modes.Mouse != screen.MouseOff, "mouse"}, {modes.BracketedPaste, "bracketed_paste"},
		{modes.KittyFlags != 0, "kitty_keyboard"}, {modes.ModifyOtherKeys != 0, "modify_other_keys"},
	} {
		if state.on {
			left = append(left, state.name)
		}
	}
	return left
}
