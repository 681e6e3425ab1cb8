package session

import (
	"bytes"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

const maxLastOutput = 4 << 10

// LastOutput is the plain output since the last input, of a program that has crashed or failed. Otherwise it is "". It
// keeps the start, where a panic names its cause: on the alternate screen that has scrolled away for good.
func (s *Session) LastOutput() string {
	if exit, exited := s.OwnExit(); !exited || exit == (pty.Exit{}) {
		return ""
	}
	<-s.Ended()
	s.lockToRead()
	defer s.endRead()
	text, _, _ := s.stream.appendFrom(nil, s.lastInput.stream)
	text = bytes.TrimLeft(text, "\r\n")
	return strings.TrimRight(strings.ToValidUTF8(string(text[:min(len(text), maxLastOutput)]), ""), " \r\n")
}

// UnseenLastOutput quotes LastOutput under a heading, unless the screen shows all of it.
func (s *Session) UnseenLastOutput() string {
	output := s.LastOutput()
	// The screen wraps lines and expands tabs.
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	shown := squeeze(s.Screen().Text())
	for line := range strings.Lines(output) {
		if !strings.Contains(shown, squeeze(line)) {
			return "Its output since the last input, which the screen does not show in full:\n" + output
		}
	}
	return ""
}
