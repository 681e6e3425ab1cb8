package tuitest

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// Area is a part of the screen. The zero value is all of it.
type Area struct{ arguments rawjson.Object }

// Panel is the inside of the smallest drawn box whose border or inside holds the text.
func Panel(text string) Area { return Area{rawjson.Object{rawjson.NewMember("panel", text)}} }

// Cells is a rectangle. Its ends are exclusive.
func Cells(rowStart, rowEnd, colStart, colEnd int) Area {
	return Area{rawjson.Object{
		rawjson.NewMember("row_start", rowStart), rawjson.NewMember("row_end", rowEnd),
		rawjson.NewMember("col_start", colStart), rawjson.NewMember("col_end", colEnd),
	}}
}

// Locator says what to find on the screen. Each method returns a narrower copy. The zero value has no pattern, so that
// Locator{}.Highlighted() finds each highlight.
type Locator struct{ arguments rawjson.Object }

// Text locates plain text.
func Text(text string) Locator { return Pattern(text).with(rawjson.NewMember("literal", true)) }

// Pattern locates the matches of a regular expression.
func Pattern(pattern string) Locator { return Locator{}.with(rawjson.NewMember("pattern", pattern)) }

// Highlighted keeps the matches whose background stands out from the area around them.
func (l Locator) Highlighted() Locator { return l.with(rawjson.NewMember("highlighted", true)) }

// Styled keeps the matches in a style, given in words such as "bold", "reverse=false", "fg=red" or "bg=#102030".
func (l Locator) Styled(words ...string) Locator {
	style := rawjson.ObjectOf(rawjson.Get[json.RawMessage](l.arguments, "style"))
	for _, word := range words {
		name, value, hasValue := strings.Cut(word, "=")
		if !hasValue {
			value = "true"
		}
		style = style.With(rawjson.NewMember(name, value))
	}
	return l.with(rawjson.NewMember("style", style.Raw()))
}

// ContrastBelow keeps the matches whose WCAG contrast ratio is less than this.
func (l Locator) ContrastBelow(ratio float64) Locator {
	return l.with(rawjson.NewMember("contrast_below", ratio))
}

// In keeps the matches in an area. In a Panel, a space also matches a break between rows.
func (l Locator) In(area Area) Locator {
	return l.with(rawjson.NewMember("area", area.arguments.Raw()))
}

// Nth keeps one match, counting from 0. -1 is the last.
func (l Locator) Nth(n int) Locator { return l.with(rawjson.NewMember("nth", n)) }

func (l Locator) with(argument rawjson.Member) Locator {
	return Locator{slices.Clone(l.arguments).With(argument)}
}

func (l Locator) asFind() rawjson.Member { return rawjson.NewMember("find", l.arguments.Raw()) }

// Locate returns a locator's first 500 matches, without waiting. There may be none.
func (term *Terminal) Locate(locator Locator) []Match {
	term.t.Helper()
	return rawjson.Get[[]Match](term.call("Locate", "find_text", locator.arguments...), "matches")
}

// ExpectFound waits until a locator has a match.
func (term *Terminal) ExpectFound(locator Locator) {
	term.t.Helper()
	term.call("ExpectFound", "wait_for", locator.asFind())
}

// ExpectCount waits until a locator has exactly this many matches, which may be 0.
func (term *Terminal) ExpectCount(locator Locator, count int) {
	term.t.Helper()
	term.call("ExpectCount", "wait_for", locator.asFind(), rawjson.NewMember("count", count))
}

// Click waits until a locator has exactly one match, and clicks its middle.
func (term *Terminal) Click(locator Locator) {
	term.t.Helper()
	term.call("Click", "send_mouse", locator.asFind())
}
