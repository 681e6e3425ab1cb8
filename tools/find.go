package tools

import (
	"cmp"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	maxMatches = 500
	// Enough for a different style in every cell of 200x50.
	maxSpans = 10_000
	// Every span repeats its link, which can be kilobytes long.
	maxSpanListBytes = 8 << 20
	// What a span takes as JSON, apart from its text and link.
	spanOverhead = 256
)

type span struct {
	Row   int    `json:"row"`
	Col   int    `json:"col"`
	Width int    `json:"width" doc:"In cells."`
	Text  string `json:"text"`
	Style style  `json:"style" doc:"Of the first cell."`
}

type spanList struct {
	found     []span
	limit     int
	bytes     int
	truncated bool
}

func (l *spanList) add(s span) {
	l.bytes += spanOverhead + len(rawjson.Encode(s.Text))
	if s.Style.Link != nil {
		l.bytes += len(rawjson.Encode(s.Style.Link))
	}
	if l.truncated = len(l.found) == l.limit || l.bytes > maxSpanListBytes; !l.truncated {
		l.found = append(l.found, s)
	}
}

func styledSpans(snapshot *screen.Snapshot) spanList {
	list := spanList{limit: maxSpans}
	for row, line := range snapshot.Rows {
		var first screen.Cell
		var text strings.Builder
		width := 0
		flush := func() {
			if width > 0 && first.Style != (screen.Style{}) {
				list.add(span{Row: row, Col: first.Col, Width: width, Text: text.String(), Style: styleOf(first.Style)})
			}
			width = 0
			text.Reset()
		}
		for cell := range line.Cells() {
			if width == 0 || first.Style != cell.Style {
				flush()
				first = cell
			}
			text.WriteString(cell.Text)
			width += cell.Width
		}
		if flush(); list.truncated {
			break
		}
	}
	return list
}

type findTextIn struct {
	inSession
	locator

	compiled match.Locator
}

func (in *findTextIn) check() (err error) {
	in.compiled, err = in.compile("")
	return err
}

type findTextOut struct {
	sessionStatus
	Matches   []span  `json:"matches"`
	Truncated bool    `json:"truncated" doc:"There are more than those given: at most 500, and 8 MiB."`
	Nearest   *string `json:"nearest" doc:"If there is no match, what came nearest."`
}

func findText() *Tool {
	return define(definition[findTextIn, findTextOut]{
		Tool: Tool{
			Name: "find_text", Title: "Find text or styles", ReadOnly: true,
			Description: "Find the position and style of text on the screen. These arguments are a locator. " +
				"To learn which item is selected, give only highlighted.",
		},
		run: runFindText,
	})
}

// runFindText looks once, unless a test wants a certain result.
func runFindText(c *call, in *findTextIn, out *findTextOut) error {
	timeout := c.session.Spec.Timeout
	locator := in.compiled.Until(c.limitSearches(timeout))
	if c.step.Accepts == nil {
		return out.fill(locator, c.session.Screen())
	}
	wantsNone := c.step.Intent == ToMiss
	look := func(left time.Duration) (bool, *screen.Snapshot, error) {
		var problem error
		last, outcome, err := c.await(session.Wait{Timeout: left}, func(seen session.Observation) (bool, time.Duration, error) {
			if problem = out.fill(locator, seen.Screen); problem == nil && wantsNone {
				if shown := ownTextProblem(locator, seen.Screen); shown != "" {
					problem = fault.Timeout.Errorf("%s", shown)
				}
			}
			if fault.CodeOf(problem) == fault.InvalidArgument && !isAwaited(problem) {
				return false, 0, problem
			}
			return c.step.Accepts(c.encode(out, problem)), 0, nil
		})
		return outcome == session.Found, last.Screen, cmp.Or(err, problem)
	}
	if wantsNone {
		return absence{look: look}.confirm(c)
	}
	found, _, err := look(timeout)
	if found && err == nil {
		c.session.NoteFound()
	}
	return err
}

func (out *findTextOut) fill(locator match.Locator, snapshot *screen.Snapshot) error {
	*out = findTextOut{}
	matches, err := locator.All(snapshot)
	if err != nil {
		return err
	}
	list := spanList{limit: maxMatches}
	for found := range matches {
		if list.add(span{Row: found.Row, Col: found.Col, Width: found.Width, Text: found.Text, Style: styleOf(found.Style)}); list.truncated {
			break
		}
	}
	if out.Matches, out.Truncated = list.found, list.truncated; len(list.found) == 0 {
		out.Nearest = new(locator.Nearest(snapshot))
	}
	return nil
}
