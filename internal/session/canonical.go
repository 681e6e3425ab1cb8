package session

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// AtPasswordPrompt says whether what is typed now must not be recorded.
func (s *Session) AtPasswordPrompt() bool { return isPasswordPrompt(s.Discipline()) }

func isPasswordPrompt(d pty.Discipline) bool { return d.Canonical && !d.Echo }

// extendLine follows the length of the unfinished line in the kernel, which would cut it without a word.
func extendLine(length int, data []byte, discipline pty.Discipline) (int, error) {
	if !discipline.Canonical {
		return 0, nil
	}
	const interrupt, endOfFile, killLine, eraseWord, suspend, quit = 0x03, 0x04, 0x15, 0x17, 0x1a, 0x1c
	longest := 0
	for _, c := range data {
		switch c {
		// How much an erased word frees is not known, and refusing input wrongly would be worse.
		case '\n', '\r', interrupt, endOfFile, killLine, eraseWord, suspend, quit:
			length = 0
		case del:
			length = max(length-1, 0)
		default:
			length++
			longest = max(longest, length)
		}
	}
	if longest > discipline.MaxLine {
		return min(length, discipline.MaxLine), fault.InvalidArgument.Errorf("a line of %d bytes would be cut: the terminal is in canonical mode, "+
			"whose limit is %d bytes a line; send shorter lines, or pass the text in a file", longest, discipline.MaxLine)
	}
	return length, nil
}
