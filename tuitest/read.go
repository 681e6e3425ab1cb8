package tuitest

import (
	"encoding/json"
	"os"
	"strconv"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// Expect waits until plain text is on the screen, or has scrolled off it since the last input.
func (term *Terminal) Expect(text string) {
	term.t.Helper()
	term.call("Expect", "expect_text", rawjson.NewMember("pattern", text), rawjson.NewMember("literal", true))
}

// ExpectMatch is Expect for a regular expression, in which ^ and $ match at line ends. It returns the match and then
// its groups, as regexp's FindStringSubmatch does.
func (term *Terminal) ExpectMatch(pattern string) []string {
	term.t.Helper()
	result := term.call("ExpectMatch", "expect_text", rawjson.NewMember("pattern", pattern))
	return append([]string{rawjson.Get[string](result, "match")}, rawjson.Get[[]string](result, "groups")...)
}

// ExpectGone waits until plain text is not on the screen.
func (term *Terminal) ExpectGone(text string) {
	term.t.Helper()
	term.call("ExpectGone", "wait_for", rawjson.NewMember("absent", text), rawjson.NewMember("literal", true))
}

// ExpectExit waits until the program has ended, and checks its exit code. Death by a signal fails.
func (term *Terminal) ExpectExit(code int) {
	term.t.Helper()
	result := term.awaitEnd("ExpectExit")
	if got := rawjson.Get[*int](result, "exit_code"); got == nil || *got != code {
		term.fail("ExpectExit", "the program did not exit with status "+strconv.Itoa(code))
	}
}

// Screen returns the rows of the screen, joined by newlines, without trailing blanks or trailing empty rows.
func (term *Terminal) Screen() string {
	term.t.Helper()
	return rawjson.Get[string](term.call("Screen", "capture_screen"), "screen")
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
	return rawjson.Get[[]Match](term.call("Find", "find_text", rawjson.NewMember("pattern", pattern)), "matches")
}

// Snapshot compares the screen's text with a snapshot file, ignoring what the masks, which are regular expressions,
// match. With TUITEST_UPDATE=1 in the environment it writes the file instead.
func (term *Terminal) Snapshot(path string, masks ...string) {
	term.t.Helper()
	term.snapshot("Snapshot", path, rawjson.NewMember("mask", masks))
}

// SnapshotOptions say what ExpectSnapshot compares. The zero value is the text of the whole screen.
type SnapshotOptions struct {
	// Area is all that is compared, less what is in Hide.
	Area Area
	Hide []Area
	// Masks are regular expressions for text to ignore.
	Masks []string
	// Styles compares colours and attributes too.
	Styles bool
}

// ExpectSnapshot waits until the screen matches a snapshot file. With TUITEST_UPDATE=1 in the environment it waits
// until the screen is still, and writes the file.
func (term *Terminal) ExpectSnapshot(path string, options SnapshotOptions) {
	term.t.Helper()
	hide := make([]json.RawMessage, len(options.Hide))
	for i, area := range options.Hide {
		hide[i] = area.arguments.Raw()
	}
	term.snapshot("ExpectSnapshot", path,
		rawjson.NewMember("area", options.Area.arguments.Raw()), rawjson.NewMember("hide", hide), rawjson.NewMember("mask", options.Masks),
		rawjson.NewMember("styles", options.Styles), rawjson.NewMember("timeout", term.session.Spec.Timeout.Seconds()))
}

func (term *Terminal) snapshot(method, path string, arguments ...rawjson.Member) {
	term.t.Helper()
	update, _ := strconv.ParseBool(os.Getenv("TUITEST_UPDATE"))
	result := term.call(method, "assert_snapshot", append(arguments, rawjson.NewMember("path", path), rawjson.NewMember("update", update))...)
	if !rawjson.Get[bool](result, "passed") {
		term.fail(method, "the screen does not match "+path+"; TUITEST_UPDATE=1 accepts it\n"+rawjson.Get[string](result, "diff"))
	}
}
