package sight

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// This file checks what is selected.

// markerRunes is how far before an item its marker can start, as in "> [x] Milk".
const markerRunes = 6

// selection checks the item that a highlight or a marker has moved to.
func (l *look) selection(fresh []phrase) []Check {
	var highlighted []phrase
	for row, highlights := range match.Highlights(l.now) {
		line := l.now.Rows[row]
		// A row with other text is part of a new picture, which fresh phrases stand for if there are any.
		hasMoved := len(fresh) == 0 && line.Text() != rowText(l.known, row)
		if len(highlights) == 0 || !l.isSteadyRow(row, line.Text()) || !l.isRestyled(row) && !hasMoved {
			continue
		}
		for _, highlight := range highlights {
			for _, words := range l.runs(match.Between(line, highlight.Start, highlight.End), true) {
				if p, ok := firstPhrase(words, row, line.Text(), l.gotHighlight); ok {
					highlighted = append(highlighted, p)
				}
			}
		}
	}
	if len(highlighted) == 0 {
		return l.marker(fresh)
	}
	p := slices.MaxFunc(highlighted, byWeight)
	// The blank beside a number may be outside the highlight.
	p.before, p.after = 0, 0
	source, literal := p.pattern()
	find := &calls.Locator{Pattern: &source, Literal: literal, Highlighted: new(true)}
	return []Check{{WaitFor: &calls.WaitFor{Find: find}, Took: l.took(l.lastOutput())}}
}

// isRestyled says that a row has the words that it had at the last look, and is drawn in another way.
func (l *look) isRestyled(row int) bool {
	if row >= len(l.known.Rows) {
		return false
	}
	before, now := l.known.Rows[row], l.now.Rows[row]
	sameWords := lettersOf(before.Text()) == lettersOf(now.Text())
	return sameWords && !slices.Equal(slices.Collect(before.Cells()), slices.Collect(now.Cells()))
}

func (l *look) lastOutput() time.Duration {
	if len(l.output) == 0 {
		return l.began
	}
	return l.output[len(l.output)-1].At
}

func (l *look) gotHighlight(p phrase) bool {
	pattern, err := match.Compile("", p.text, match.Options{Literal: true})
	isHighlighted := func(snapshot *screen.Snapshot) bool {
		found, err := match.Locator{Pattern: pattern, Highlighted: new(true)}.All(snapshot)
		return err == nil && len(match.First(found, 1)) > 0
	}
	return err == nil && !l.isFresh(p) && !isHighlighted(l.known) && isHighlighted(l.now) && l.stays(p)
}

var markerAtEnd = lazily(`(?:[^\pL\pN]|[\[(][xXoO][\])])+$`)

// marker checks an item that has been there before with the symbols in front of it, if those are new.
func (l *look) marker(fresh []phrase) []Check {
	var marked []phrase
	var best phrase
	mostSymbols := 0
	for _, p := range l.phrases(true, false, func(p phrase) bool { return !l.isFresh(p) }) {
		text := rowText(l.now, p.row)
		before, _, _ := strings.Cut(text, p.text)
		symbols := []rune(markerAtEnd().FindString(before))
		marker := strings.TrimLeft(string(symbols[max(len(symbols)-markerRunes, 0):]), " ")
		isSpinner := l.spinning[lettersOf(text)] || strings.ContainsFunc(marker, isBraille)
		p.text = marker + p.text
		if marker == "" || isSpinner || hasRow(fresh, p.row) || !l.isFresh(p) || !l.stays(p) {
			continue
		}
		marked = append(marked, p)
		if count := utf8.RuneCountInString(strings.ReplaceAll(marker, " ", "")); count > mostSymbols {
			best, mostSymbols = p, count
		}
	}
	// A change of layout gives every row new symbols, and a marker only the item that it left and the one it came to.
	if len(marked) == 0 || len(marked) > fewPhrases {
		return nil
	}
	return []Check{l.waitFor(best)}
}

func isBraille(r rune) bool { return unicode.Is(unicode.Braille, r) }
