package tuitest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Area is a part of the screen. The zero value is all of it.
type Area struct{ area calls.Area }

// Panel is the inside of the smallest drawn box whose border or inside holds the text.
func Panel(text string) Area { return Area{calls.Area{Panel: &text}} }

// Cells is a rectangle. Its ends are exclusive.
func Cells(rowStart, rowEnd, colStart, colEnd int) Area {
	return Area{calls.Area{RowStart: &rowStart, RowEnd: &rowEnd, ColStart: &colStart, ColEnd: &colEnd}}
}

// Locator says what to find on the screen. Each method returns a narrower copy. The zero value has no pattern, so that
// Locator{}.Highlighted() finds each highlight.
type Locator struct {
	find calls.Locator
	// style has the words of Styled.
	style []string
}

// Text locates plain text.
func Text(text string) Locator { return Locator{find: calls.Locator{Pattern: &text, Literal: true}} }

// Pattern locates the matches of a regular expression.
func Pattern(pattern string) Locator { return Locator{find: calls.Locator{Pattern: &pattern}} }

// Highlighted keeps the matches whose background stands out from the area around them.
func (l Locator) Highlighted() Locator {
	l.find.Highlighted = new(true)
	return l
}

// Styled keeps the matches in a style, given in words such as "bold", "reverse=false", "fg=red" or "bg=#102030".
func (l Locator) Styled(words ...string) Locator {
	l.style = slices.Concat(l.style, words)
	return l
}

// ContrastBelow keeps the matches whose WCAG contrast ratio is less than this.
func (l Locator) ContrastBelow(ratio float64) Locator {
	l.find.ContrastBelow = &ratio
	return l
}

// In keeps the matches in an area. In a Panel, a space also matches a break between rows.
func (l Locator) In(area Area) Locator {
	l.find.Area = &area.area
	return l
}

// Nth keeps one match, counting from 0. -1 is the last.
func (l Locator) Nth(n int) Locator {
	l.find.Nth = &n
	return l
}

// compile fails the test on a word that is no style.
func (term *Terminal) compile(method string, locator Locator) *calls.Locator {
	term.t.Helper()
	find, style := locator.find, &calls.StyleFilter{}
	for _, word := range locator.style {
		name, value, _ := strings.Cut(word, "=")
		encoded := rawjson.Encode(value)
		if on, err := strconv.ParseBool(cmp.Or(value, "true")); err == nil {
			encoded = rawjson.Encode(on)
		}
		decoder := json.NewDecoder(bytes.NewReader(rawjson.Object{{Name: name, Value: encoded}}.Raw()))
		if decoder.DisallowUnknownFields(); decoder.Decode(style) != nil {
			term.fail(method, fmt.Sprintf(`%q is no style; give words such as "bold", "reverse=false" or "fg=red"`, word))
		}
		find.Style = style
	}
	return &find
}

// Locate returns a locator's first 500 matches, without waiting. There may be none.
func (term *Terminal) Locate(locator Locator) []Match {
	term.t.Helper()
	return term.locate("Locate", locator)
}

func (term *Terminal) locate(method string, locator Locator) []Match {
	term.t.Helper()
	// The arguments of find_text are a locator.
	found := term.callByName(method, calls.FindTextTool, rawjson.Encode(term.compile(method, locator)))
	matches := []Match{}
	for _, span := range calls.Decode[calls.FindTextResult](found).Matches {
		matches = append(matches, Match{Text: span.Text, Row: span.Row, Col: span.Col, Width: span.Width, Style: Style(span.Style)})
	}
	return matches
}

// ExpectFound waits until a locator has a match.
func (term *Terminal) ExpectFound(locator Locator) {
	term.t.Helper()
	do(term, "ExpectFound", calls.WaitFor{Find: term.compile("ExpectFound", locator)})
}

// ExpectCount waits until a locator has exactly this many matches, which may be 0.
func (term *Terminal) ExpectCount(locator Locator, count int) {
	term.t.Helper()
	do(term, "ExpectCount", calls.WaitFor{Find: term.compile("ExpectCount", locator), Count: &count})
}

// Click waits until a locator has exactly one match, and clicks its middle.
func (term *Terminal) Click(locator Locator) {
	term.t.Helper()
	do(term, "Click", calls.SendMouse{Find: term.compile("Click", locator)})
}
