package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

const redrawInterval = 50 * time.Millisecond

// statusLine keeps a line of progress under a command's output on a terminal, and leaves it out of a pipe.
// It is not safe for concurrent use.
type statusLine struct {
	out io.Writer
	// width is 0 in a pipe.
	width int
	drawn time.Time
	// err is that of the first write that failed.
	err error
}

// newStatusLine finds out whether out is a terminal.
func newStatusLine(out io.Writer) *statusLine {
	w := &statusLine{out: out}
	if file, ok := out.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		w.width, _, _ = term.GetSize(int(file.Fd()))
	}
	return w
}

// Print writes whole lines in place of the status, and then the new status, which may be empty. The lines may hold
// anybody's text.
func (w *statusLine) Print(lines, status string) { w.write(plain.Text(lines), status) }

// PrintLabelled is Print with a label in front, in an SGR colour where colours are wanted.
func (w *statusLine) PrintLabelled(label string, colour int, lines, status string) {
	if w.width > 0 && os.Getenv("NO_COLOR") == "" {
		label = fmt.Sprintf("\x1b[1;%dm%s\x1b[m", colour, label)
	}
	w.write(label+" "+plain.Text(lines), status)
}

func (w *statusLine) write(lines, status string) {
	if w.width > 0 {
		// A status that wraps could not be erased.
		lines, w.drawn = fmt.Sprintf("\r\x1b[K%s%.*s", lines, w.width-1, status), time.Now()
	}
	if lines != "" {
		_, err := fmt.Fprint(w.out, lines)
		w.err = cmp.Or(w.err, err)
	}
}

// Show changes the status, unless it has only just been drawn.
func (w *statusLine) Show(status string) {
	if time.Since(w.drawn) >= redrawInterval {
		w.Print("", status)
	}
}

func say(out *statusLine, format string, args ...any) {
	out.Print(fmt.Sprintf(format, args...), "")
}
