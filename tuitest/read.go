package tuitest

import (
	"context"

	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Expect waits until plain text is on the screen, or has scrolled off it since the last input.
func (term *Terminal) Expect(text string) {
	term.t.Helper()
	do(term, "Expect", calls.ExpectText{Pattern: text, Literal: true})
}

// ExpectMatch is Expect for a regular expression, in which ^ and $ match at line ends. It returns the match and then
// its groups, as regexp's FindStringSubmatch does.
func (term *Terminal) ExpectMatch(pattern string) []string {
	term.t.Helper()
	result := do(term, "ExpectMatch", calls.ExpectText{Pattern: pattern})
	return append([]string{result.Match}, result.Groups...)
}

// ExpectGone waits until plain text is not on the screen of a program that has drawn, and has settled.
func (term *Terminal) ExpectGone(text string) {
	term.t.Helper()
	do(term, "ExpectGone", calls.WaitFor{Absent: &text, Literal: true})
}

// WaitUntil tries a condition of the test's own until it holds, such as that a file exists. Between the tries the
// program's time passes, also on a virtual clock.
func (term *Terminal) WaitUntil(holds func() bool) {
	term.t.Helper()
	for retry := tools.NewRetry(term.session, term.session.Spec.Timeout); !holds(); {
		if err := retry.Pause(context.Background()); err != nil {
			term.fail("WaitUntil", vocabulary.Explain(err))
		}
	}
}

// Screen returns the rows of the screen, joined by newlines, without trailing blanks or trailing empty rows.
func (term *Terminal) Screen() string {
	term.t.Helper()
	return do(term, "Screen", calls.CaptureScreen{}).Screen
}

// Match is text on the screen.
type Match struct {
	// Text is what the pattern matched.
	Text string
	// Row and Col are where it starts, and Width is its length in cells.
	Row, Col, Width int
	// Style is that of its first cell.
	Style Style
}

// Style is how a cell is drawn.
type Style struct {
	// FG and BG are "default", a name such as "red" or "bright_red", "color123" or "#rrggbb".
	FG, BG string
	// These are the attributes that the program set.
	Bold, Dim, Italic, Underline, Blink, Reverse, Hidden, Strike bool
	// Link is the target of a hyperlink, if there is one.
	Link string
}

// Find returns the first 500 matches of a regular expression on the screen, without waiting. There may be none.
func (term *Terminal) Find(pattern string) []Match {
	term.t.Helper()
	return term.locate("Find", Pattern(pattern))
}
