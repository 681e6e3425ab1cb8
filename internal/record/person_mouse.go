package record

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// gesture is the reports that make one mouse action.
type gesture struct {
	input.Mouse
	// text is what stands at its place and nowhere else, or "".
	text string
}

// continuedBy says whether a report is more of the same: another notch of the wheel, or the rest of a double click.
func (g *gesture) continuedBy(next input.Mouse, pause time.Duration) bool {
	same := g.Row == next.Row && g.Col == next.Col && slices.Equal(g.Modifiers, next.Modifiers) && pause < repeatTime
	switch g.Action {
	case input.ScrollUp, input.ScrollDown:
		return same && next.Action == g.Action && g.Count < input.MaxMouseCount
	case input.Click:
		return same && next.Action == input.Press && next.Button == g.Button
	}
	return next.Action == input.Release
}

func (p *Person) point(now Moment, next input.Mouse) {
	// A terminal that is larger than the session reports places outside it.
	next.Row, next.Col = min(next.Row, now.Screen.Height-1), min(next.Col, now.Screen.Width-1)
	switch g := p.gesture; {
	case g != nil && g.continuedBy(next, now.At-p.last.At) || g != nil && g.Action == next.Action && next.Action != input.Press && now.At == p.last.At:
		g.extend(next)
	case next.Action == input.Release && g != nil:
	default:
		p.finish(now)
		next.Count = 1
		if p.gesture = (&gesture{Mouse: next}); next.Action == input.Press {
			p.gesture.text = textAt(now.Screen, next.Row, next.Col)
		}
		if next.Action == input.Press && now.Screen.Modes.Mouse == screen.MouseX10 {
			// No release will follow.
			p.gesture.Action = input.Click
		}
	}
	p.last = now
}

func (g *gesture) extend(next input.Mouse) {
	switch {
	case g.Action == input.Click:
		g.Action = input.DoubleClick
	case g.Action == input.ScrollUp || g.Action == input.ScrollDown:
		g.Count++
	case g.Action != input.Press:
	case g.Row == next.Row && g.Col == next.Col:
		g.Action = input.Click
	default:
		g.Action, g.ToRow, g.ToCol, g.text = input.Drag, next.Row, next.Col, ""
	}
}

func (g *gesture) arguments() (arguments rawjson.Object) {
	add := func(wanted bool, members ...rawjson.Member) {
		if wanted {
			arguments = append(arguments, members...)
		}
	}
	add(g.Action != input.Click, rawjson.NewMember("action", g.Action))
	add(g.text != "", rawjson.NewMember("text", g.text))
	add(g.text == "", rawjson.NewMember("row", g.Row), rawjson.NewMember("col", g.Col))
	add(g.Action == input.Drag, rawjson.NewMember("to_row", g.ToRow), rawjson.NewMember("to_col", g.ToCol))
	add(g.Button != "" && g.Button != "left", rawjson.NewMember("button", g.Button))
	add(len(g.Modifiers) > 0, rawjson.NewMember("modifiers", g.Modifiers))
	add(g.Count > 1, rawjson.NewMember("count", g.Count))
	return arguments
}

// textAt gives the word at a cell, with a neighbour if it takes that to be the only one on the screen. A click by text
// goes to its middle, so that must stay on or beside the word: the next may be another button.
func textAt(snapshot *screen.Snapshot, row, col int) string {
	type word struct {
		text       string
		start, end int
	}
	var words []word
	for cell := range snapshot.Rows[row].Cells() {
		switch last := len(words) - 1; {
		case strings.ContainsFunc(cell.Text, func(r rune) bool { return unicode.IsSpace(r) || match.IsDecoration(r) }):
		case last >= 0 && words[last].end == cell.Col:
			words[last].text, words[last].end = words[last].text+cell.Text, cell.Col+cell.Width
		default:
			words = append(words, word{cell.Text, cell.Col, cell.Col + cell.Width})
		}
	}
	i := slices.IndexFunc(words, func(w word) bool { return w.start <= col && col < w.end })
	if i < 0 {
		return ""
	}
	candidates := []word{words[i]}
	for _, first := range [...]int{i, i - 1} {
		if first >= 0 && first+1 < len(words) && words[first].end+1 == words[first+1].start {
			candidates = append(candidates, word{words[first].text + " " + words[first+1].text, words[first].start, words[first+1].end})
		}
	}
	all := match.TextOf(nil, snapshot).Bytes
	for _, w := range candidates {
		middle := w.start + (w.end-w.start-1)/2
		start, _, found := match.Index(all, w.text)
		if !found || middle < words[i].start-1 || middle > words[i].end || !strings.ContainsFunc(w.text, unicode.IsLetter) {
			continue
		}
		if _, _, again := match.Index(all[start+1:], w.text); !again {
			return w.text
		}
	}
	return ""
}
