package tools

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

type assertOut struct {
	sessionStatus
	verdict
	Expected string  `json:"expected"`
	Found    *string `json:"found" doc:"The text if it is present; at a position, what stands there."`
	excerpted
}

// retrying is embedded in the arguments of an assertion.
type retrying struct {
	Timeout *seconds `json:"timeout" doc:"How long to retry. Default 0."`
}

// patience is how long an assertion retries.
func (in *retrying) patience(c *call) time.Duration {
	if c.test != nil && c.step.Intent == ToHold {
		return in.Timeout.or(c.session.Spec.Timeout)
	}
	return in.Timeout.or(0)
}

// assertion judges one screen.
type assertion struct {
	passes func(*screen.Snapshot) (bool, error)
	// absent says that it passes for what is not there, and readsHistory that it sees all output so far.
	absent, readsHistory bool
}

// retry judges each new screen until one passes, the time is up or the program has ended. It gives the last.
func (in *retrying) retry(c *call, a assertion) (*screen.Snapshot, error) {
	last, wantsMiss := c.session.Screen(), c.step.Intent == ToMiss
	look := func(left time.Duration) (held bool, _ *screen.Snapshot, err error) {
		seen, outcome, err := c.await(session.Wait{Timeout: min(in.patience(c), left)}, func(seen session.Observation) (bool, time.Duration, error) {
			passed, err := a.passes(seen.Screen)
			return passed, 0, err
		})
		last = seen.Screen
		return (outcome == session.Found) != wantsMiss, last, err
	}
	var err error
	if c.seeksNothing = a.absent != wantsMiss; c.seeksNothing {
		err = absence{timeout: in.Timeout, readsHistory: a.readsHistory, look: look}.confirm(c)
	} else {
		_, _, err = look(in.patience(c))
	}
	return last, err
}

type assertContainsIn struct {
	inSession
	Text string `json:"text" required:"true" doc:"Plain text."`
	choosingMode
	Scrollback bool `json:"scrollback" doc:"Also look above the screen."`
	Absent     bool `json:"absent" doc:"Pass if it is not there once the program has drawn and settled."`
	retrying
}

func (in *assertContainsIn) asserted() string { return in.Text }

func assertContains() *Tool {
	return define(definition[assertContainsIn, assertOut]{
		Tool: Tool{
			Name: "assert_contains", Role: calls.Check, Title: "Assert text", ReadOnly: true,
			Description: "Check that text is on the screen. Read passed in the result.",
		},
		begin: func(in *assertContainsIn, out *assertOut) { out.Expected = in.Text },
		run:   runAssertContains,
	})
}

func runAssertContains(c *call, in *assertContainsIn, out *assertOut) error {
	mode := c.mode(in.UseBuffer)
	passes := func(snapshot *screen.Snapshot) (bool, error) {
		text := in.searched(c, mode, snapshot)
		start, end, found := match.Index(text, in.Text)
		if out.Found, out.Passed = nil, found != in.Absent; found {
			out.Found = new(string(text[start:end]))
		}
		return out.Passed, nil
	}
	last, err := in.retry(c, assertion{passes: passes, absent: in.Absent, readsHistory: in.Scrollback || mode == session.Stream})
	if out.Passed = out.Passed && err == nil; err == nil && !out.Passed {
		out.ScreenExcerpt, out.miss = c.excerpt(mode, last), fmt.Sprintf("expected %q, but it is not there", in.Text)
		if in.Absent {
			out.miss = fmt.Sprintf("expected %q to be absent, but it is there", in.Text)
		}
	}
	return err
}

func (in *assertContainsIn) searched(c *call, mode session.Mode, snapshot *screen.Snapshot) []byte {
	var history []screen.Line
	if mode == session.Stream {
		text, _ := c.session.StreamText(math.MaxInt32)
		return text
	} else if in.Scrollback {
		history, snapshot, _ = c.session.Scrollback(math.MaxInt32)
	}
	return match.TextOf(history, snapshot).Bytes
}

type assertAtIn struct {
	inSession
	Text string `json:"text" required:"true"`
	Row  int    `json:"row" required:"true"`
	Col  int    `json:"col" required:"true"`
	retrying
}

func (in *assertAtIn) asserted() string { return in.Text }

func assertAtPosition() *Tool {
	return define(definition[assertAtIn, assertOut]{
		Tool: Tool{
			Name: "assert_at_position", Role: calls.Check, Title: "Assert text at a position", ReadOnly: true,
			Description: "Check that text starts at a row and column of the screen.",
		},
		begin: func(in *assertAtIn, out *assertOut) { out.Expected = in.Text },
		run: func(c *call, in *assertAtIn, out *assertOut) error {
			last, err := in.retry(c, assertion{passes: func(snapshot *screen.Snapshot) (bool, error) {
				if err := checkPosition(snapshot, "", in.Row, in.Col); err != nil {
					return false, err
				}
				if found, stands := standsAt(snapshot, in.Row, in.Col, in.Text); stands {
					out.Found, out.Passed = &found, true
				}
				return out.Passed, nil
			}})
			if out.Passed = out.Passed && err == nil; err == nil && !out.Passed {
				width := max(displaywidth.String(in.Text), 1)
				out.Found = new(readFrom(last, in.Row, in.Col, func(_ string, cells int) bool { return cells >= width }))
				out.ScreenExcerpt = c.excerpt(session.Buffer, last)
				out.miss = fmt.Sprintf("expected %q at row %d, col %d, but found %q", in.Text, in.Row, in.Col, *out.Found)
			}
			return err
		},
	})
}

// standsAt says whether whole cells from a position on make the text, and gives them as they are.
func standsAt(snapshot *screen.Snapshot, row, col int, text string) (found string, stands bool) {
	// The text's own width is only a guess at its cells, so this goes by bytes. Its other spelling can be thrice as long.
	counted, visible := 0, 0
	enough := func(read string, _ int) bool {
		counted, visible = len(read), visible+len(match.Visible(read[counted:]))
		return visible >= 3*len(text)
	}
	start, end, stands := match.Index([]byte(readFrom(snapshot, row, col, enough)), text)
	found = readFrom(snapshot, row, col, func(read string, _ int) bool { return len(read) >= end })
	return found, stands && start == 0 && len(found) == end
}

// readFrom reads whole cells from a position, through soft wraps, until it has enough or the line ends.
func readFrom(snapshot *screen.Snapshot, row, col int, enough func(read string, cells int) bool) string {
	var read strings.Builder
	cells := 0
	for _, line := range snapshot.Rows[row:] {
		end := snapshot.Width
		if line.Wrapped() {
			end = 0
		}
		for cell := range match.CellsFrom(line, col, end) {
			if enough(read.String(), cells) {
				return read.String()
			}
			read.WriteString(cell.Text)
			cells += cell.Width
		}
		if col = 0; !line.Wrapped() {
			break
		}
	}
	return read.String()
}
