package tools

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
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
		run: func(c *call, in *findTextIn, out *findTextOut) error {
			snapshot, locator := c.session.Screen(), in.compiled.Until(c.limitSearches(c.session.Spec.Timeout))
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
		},
	})
}
