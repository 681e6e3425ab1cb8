package record

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

const (
	// A LogTail keeps between this much and twice as much.
	logTailBytes = 64 << 10
	maxLogLine   = 1000
)

// Log is lines that did not go to the terminal: from a file, a command beside the program, or the mock.
type Log struct {
	Source string
	// Lines are plain text. Omitted counts those before them that are left out.
	Lines   []string
	Omitted int
}

// Heading says what the lines are.
func (l Log) Heading() string {
	if l.Omitted > 0 {
		return l.Source + ", after " + plain.Count(l.Omitted, "earlier line") + ":"
	}
	return l.Source + ":"
}

// String gives the lines, indented, below the heading.
func (l Log) String() string { return strings.Join(append([]string{l.Heading()}, l.Lines...), "\n  ") }

func (l Log) size() int {
	size := len(l.Source)
	for _, line := range l.Lines {
		size += len(line)
	}
	return size
}

// LogTail keeps the end of a log. It is not safe for concurrent use.
type LogTail struct {
	Source string
	text   []byte
	// ended counts the lines that have ended, and taken those of them that TakeNew has given.
	ended, taken int
}

// Add appends to the log.
func (t *LogTail) Add(output []byte) {
	t.text, t.ended = append(t.text, output...), t.ended+bytes.Count(output, []byte("\n"))
	if len(t.text) <= 2*logTailBytes {
		return
	}
	kept := t.text[len(t.text)-logTailBytes:]
	if _, whole, _ := bytes.Cut(kept, []byte("\n")); len(whole) > 0 {
		kept = whole
	}
	t.text = bytes.Clone(kept)
}

// TakeNew gives at most limit of the lines that have ended since it was last called.
func (t *LogTail) TakeNew(limit int) Log {
	count := t.ended - t.taken
	t.taken = t.ended
	return t.lastOf(t.text[:bytes.LastIndexByte(t.text, '\n')+1], count, limit)
}

// Last gives at most limit lines, of which the last may be unfinished.
func (t *LogTail) Last(limit int) Log {
	if len(t.text) > 0 && t.text[len(t.text)-1] != '\n' {
		return t.lastOf(t.text, t.ended+1, limit)
	}
	return t.lastOf(t.text, t.ended, limit)
}

// lastOf gives the end of the count lines that end text.
func (t *LogTail) lastOf(text []byte, count, limit int) Log {
	if count == 0 {
		return Log{Source: t.Source}
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	lines = lines[len(lines)-min(count, limit, len(lines)):]
	for i, line := range lines {
		// Servers colour their output, and a progress bar returns to the start of its line.
		line = strings.TrimRight(ansi.Strip(strings.ToValidUTF8(line, "\ufffd")), "\r")
		lines[i] = plain.Text(plain.Clip(line[strings.LastIndexByte(line, '\r')+1:], maxLogLine))
	}
	return Log{Source: t.Source, Lines: lines, Omitted: count - len(lines)}
}
