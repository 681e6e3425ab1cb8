package tools

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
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

// runs finds the stretches of each row whose cells are wanted, and belong with the first of them.
func runs(snapshot *screen.Snapshot, limit int, wanted func(screen.Style) bool, together func(first, next screen.Style) bool) spanList {
	list := spanList{limit: limit}
	for row, line := range snapshot.Rows {
		var first screen.Cell
		var text strings.Builder
		width := 0
		flush := func() {
			if width > 0 {
				list.add(span{Row: row, Col: first.Col, Width: width, Text: text.String(), Style: styleOf(first.Style)})
			}
			width = 0
			text.Reset()
		}
		for cell := range line.Cells() {
			if !wanted(cell.Style) {
				flush()
				continue
			}
			if width == 0 || !together(first.Style, cell.Style) {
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

func styledSpans(snapshot *screen.Snapshot) spanList {
	return runs(snapshot, maxSpans,
		func(s screen.Style) bool { return s != screen.Style{} },
		func(first, next screen.Style) bool { return first == next })
}

// matchingSpans finds the matches of a pattern whose every cell the filter takes. One that wraps starts at its row and
// col, and its width counts all its cells.
func matchingSpans(snapshot *screen.Snapshot, p *match.Pattern, filter *styleFilter, limit int) spanList {
	list := spanList{limit: limit}
	text := match.TextOf(nil, snapshot)
	p.Find(text.Bytes, 0, func(start, end int) (enough bool) {
		match := span{Text: string(text.Bytes[start:end])}
		for segment := range text.Segments(start, end) {
			for cell := range text.Cells(segment) {
				if cell.Col >= segment.End {
					break
				}
				if !filter.takes(cell.Style) {
					return false
				}
				if match.Width == 0 {
					match.Row, match.Col, match.Style = segment.Row, cell.Col, styleOf(cell.Style)
				}
				match.Width += cell.Width
			}
		}
		if match.Width > 0 {
			list.add(match)
		}
		return list.truncated
	})
	return list
}

type findTextIn struct {
	inSession
	Pattern    *string      `json:"pattern" syntax:"pattern" doc:"RE2 regex."`
	Literal    bool         `json:"literal"`
	IgnoreCase bool         `json:"ignore_case"`
	Style      *styleFilter `json:"style" doc:"Only cells in this style."`

	pattern *match.Pattern
}

func (in *findTextIn) check() (err error) {
	if in.Pattern == nil && (in.Style == nil || *in.Style == styleFilter{}) {
		return fault.InvalidArgument.Errorf("nothing to find; give a pattern, a style or both")
	}
	if in.Pattern != nil {
		in.pattern, err = match.Compile("pattern", *in.Pattern, match.Options{Literal: in.Literal, IgnoreCase: in.IgnoreCase})
	}
	if err == nil && in.Style != nil {
		err = in.Style.parseColors()
	}
	return err
}

type findTextOut struct {
	sessionStatus
	Matches   []span `json:"matches"`
	Truncated bool   `json:"truncated" doc:"There are more than those given: at most 500, and 8 MiB."`
}

func findText() *Tool {
	return define(definition[findTextIn, findTextOut]{
		Tool: Tool{
			Name: "find_text", Title: "Find text or styles", ReadOnly: true,
			Description: "Find the position and style of text on the screen, by pattern, style or both. To learn which item is " +
				`selected, look for its highlight: style {"reverse":true}, or the bg that capture_screen's spans show.`,
		},
		run: func(c *call, in *findTextIn, out *findTextOut) error {
			var list spanList
			if in.pattern != nil {
				list = matchingSpans(c.session.Screen(), in.pattern, in.Style, maxMatches)
			} else {
				// A highlight stays one match even where a hot key in it has another colour.
				list = runs(c.session.Screen(), maxMatches, in.Style.takes, func(_, _ screen.Style) bool { return true })
			}
			out.Matches, out.Truncated = list.found, list.truncated
			return nil
		},
	})
}
