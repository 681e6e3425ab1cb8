package tools

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// choosingMode is embedded in the arguments of a tool that reads the buffer or the stream.
type choosingMode struct {
	UseBuffer *bool `json:"use_buffer" doc:"The screen, or if false the stream. Default by mode."`
}

type expectIn struct {
	inSession
	Pattern    string   `json:"pattern" syntax:"pattern" required:"true" doc:"RE2 regex; ^ and $ match at line ends."`
	Timeout    *seconds `json:"timeout" doc:"0 checks once."`
	Literal    bool     `json:"literal" unlisted:"doc" doc:"The pattern is plain text."`
	IgnoreCase bool     `json:"ignore_case"`
	NewOnly    bool     `json:"new_only" doc:"Ignore text from before the last input, and the terminal's own echo."`
	AfterMatch bool     `json:"after_match" doc:"Search the stream, after the last such match."`
	choosingMode
	viewing

	pattern *match.Pattern
}

func (in *expectIn) check() (err error) {
	if in.AfterMatch && in.UseBuffer != nil && *in.UseBuffer {
		return fault.InvalidArgument.Errorf("after_match excludes use_buffer: only the stream has an order")
	}
	in.pattern, err = compileSought("pattern", in.Pattern, match.Options{Literal: in.Literal, IgnoreCase: in.IgnoreCase})
	return err
}

// waiting is embedded in the result of a wait.
type waiting struct {
	Outcome string `json:"outcome" enum:"found timeout eof error" doc:"Only found is a success; eof means that the program ended first."`
	doing
}

// excerpted is embedded in a result that shows what was there when it did not hold.
type excerpted struct {
	ScreenExcerpt *string `json:"screen_excerpt" doc:"What was there instead, at most its last 8 KiB. Null if it held."`
}

type expectOut struct {
	sessionStatus
	Pattern string `json:"pattern"`
	waiting
	matched
	Before *string `json:"before" doc:"With after_match, the text between the last such match and this one."`
	excerpted
	viewed
}

// matched is embedded in the result of a wait for a pattern.
type matched struct {
	Match     *string  `json:"match"`
	Groups    []string `json:"groups" doc:"The capture groups, from the first."`
	Truncated bool     `json:"truncated" doc:"Only the last 64 KiB of a text, or of all groups together, are given."`
}

// cut keeps the end of a text that is too long.
func (out *matched) cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	out.Truncated = true
	return lastBytes(text, limit)
}

func (out *matched) setMatch(match *session.Match) {
	out.Match, out.Groups = new(out.cut(match.Text, maxTextBytes)), make([]string, len(match.Groups))
	room := maxTextBytes
	for i, group := range slices.Backward(match.Groups) {
		out.Groups[i] = out.cut(group, room)
		room -= len(out.Groups[i])
	}
}

func expectText() *Tool {
	return define(definition[expectIn, expectOut]{
		Tool: Tool{
			Name: "expect_text", Role: calls.Check, Title: "Wait for text", ReadOnly: true,
			Description: "Wait until a pattern is on the screen, or has scrolled off it since the last input. " +
				"A failure shows the screen and the likely cause.",
		},
		begin: func(in *expectIn, out *expectOut) { out.Pattern, out.Outcome = in.Pattern, string(session.Aborted) },
		run: func(c *call, in *expectIn, out *expectOut) error {
			query := session.Query{Pattern: in.pattern, Mode: c.mode(in.UseBuffer), NewOnly: in.NewOnly, AfterMatch: in.AfterMatch}
			if in.AfterMatch {
				query.Mode = session.Stream
			}
			timeout := in.Timeout.or(c.session.Spec.Timeout)
			waited := beginTextWait(c, session.Wait{Search: c.session.NewSearch(query), Timeout: timeout})()
			if out.Outcome = string(waited.outcome); waited.outcome == session.Found {
				out.setMatch(waited.Match)
				if in.AfterMatch {
					out.Before = new(out.cut(c.session.PassMatch(waited.Match), maxTextBytes))
				}
			} else {
				out.ScreenExcerpt = c.excerpt(query.Mode, waited.Screen)
			}
			return waited.explain(c, query, timeout)
		},
	})
}

// textWait is how a wait for a pattern ended.
type textWait struct {
	session.Observation
	outcome session.Outcome
	err     error
}

// beginTextWait returns what waits for a search's match, and then closes the search.
func beginTextWait(c *call, wait session.Wait) (await func() textWait) {
	wait.Holds = func(seen session.Observation) (bool, time.Duration) { return seen.Match != nil, 0 }
	begun := c.session.BeginWait(c, wait)
	return func() (waited textWait) {
		defer wait.Search.Close()
		waited.Observation, waited.outcome, waited.err = begun()
		return waited
	}
}

// explain is nil if the pattern was found.
func (w textWait) explain(c *call, query session.Query, timeout time.Duration) error {
	if w.outcome == session.Found || w.outcome == session.Aborted {
		return w.err
	}
	miss, remedy := describeMiss(c, query, w.Observation)
	return fault.Advise(waitError(w.Observation, timeout, miss), remedy...)
}

// waitError reports a wait that ended with something unmet.
func waitError(last session.Observation, timeout time.Duration, unmet string) error {
	if last.Ended && !last.Unfinished {
		return fault.Exited.Errorf("the program %s, and %s", session.DescribeExit(last.Exit), unmet)
	}
	return fault.Timeout.Errorf("after %v s, %s", timeout.Seconds(), unmet)
}

func describeMiss(c *call, query session.Query, last session.Observation) (string, fault.Remedy) {
	miss := fmt.Sprintf("the pattern `%s` was not found", fault.Brief(query.Pattern.Source))
	cause, remedy := likelyCause(c, query, last)
	if cause == "" {
		return miss, fault.Remedy{fault.Try("compare it with %s", fault.Screen())}
	}
	return miss + "; " + cause, remedy
}

func likelyCause(c *call, query session.Query, last session.Observation) (string, fault.Remedy) {
	if last.Unfinished {
		return match.ErrTooSlow.Error(), fault.Remedy{match.Simplify()}
	}
	// A hint is not worth a long search, and one that is cut short costs only the hint.
	var brief match.Guard
	brief.Allow(0)
	late := brief.Stop
	p := query.Pattern.Until(late)
	foundWith := func(options match.Options, newOnly bool) bool {
		variant, err := match.Compile("", p.Source, options)
		if err != nil {
			return false
		}
		other := query
		other.Pattern, other.NewOnly = variant.Until(late), newOnly
		return c.session.Look(other).Match != nil
	}
	inScrollback := func() bool {
		history, snapshot, _ := c.session.Scrollback(math.MaxInt32)
		return p.Matches(match.TextOf(history, snapshot).Bytes)
	}
	wrapped := func() bool {
		text := match.TextOf(nil, last.Screen).Bytes
		variant, err := p.AcrossRows()
		// A program that wraps its own text, as vim does, may cut a word in two.
		return !p.Matches(text) && (err == nil && variant.Until(late).Matches(text) || p.Matches(joinFullRows(last.Screen)))
	}
	switch obstacle, remedy := c.session.Obstacle(); {
	case foundWith(p.Options, query.NewOnly):
		return "it appeared just too late", fault.Remedy{session.RaiseTimeout()}
	case query.NewOnly && foundWith(p.Options, false):
		return "the last input has not brought it: the only match is from before the last input, " +
			"or the terminal's echo of it, and is no answer", nil
	case query.AfterMatch && c.session.Look(session.Query{Pattern: p, Mode: session.Stream}).Match != nil:
		return "it is there, but before the last match, and only what came after that counts", nil
	case !p.Literal && foundWith(match.Options{Literal: true, IgnoreCase: p.IgnoreCase}, query.NewOnly):
		return "that text is there literally", match.AsPlainText()
	case !p.IgnoreCase && foundWith(match.Options{Literal: p.Literal, IgnoreCase: true}, query.NewOnly):
		return "it is there in another letter case", fault.Remedy{
			fault.Try("correct it"), fault.Try("set %s", fault.Argument("ignore_case")), fault.Try("start a regex with (?i)"),
		}
	case wrapped():
		return "it is on the screen, but wrapped over rows", fault.Remedy{fault.Try("wait for a part that stands in one row")}
	case obstacle != "":
		return obstacle, remedy
	case query.Mode == session.Buffer && inScrollback():
		return "it scrolled off before the last input", fault.Remedy{fault.Try("search the scrollback with %s", fault.Tool("assert_contains"))}
	case query.Mode == session.Stream && p.Matches(match.TextOf(nil, last.Screen).Bytes):
		return "it is on the screen but not in the stream that was searched", fault.Remedy{fault.Try("set %s", fault.Argument("use_buffer"))}
	case last.Dropped:
		return "some output was dropped before it could be searched", fault.Remedy{fault.Try("start the wait sooner, with the expect of %s", fault.Tool("send_keys"))}
	}
	return "", nil
}

// joinFullRows gives the screen's text with no line end after a row that reaches the edge.
func joinFullRows(snapshot *screen.Snapshot) (text []byte) {
	for _, line := range snapshot.Rows {
		row := strings.TrimRight(line.Text(), " ")
		if text = append(text, row...); displaywidth.String(row) < snapshot.Width {
			text = append(text, '\n')
		}
	}
	return text
}
