package sight

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// This file chooses the checks for one look. Together they must not hold before the answer is complete.

const (
	// fewPhrases are all checked. Of more, only the most telling are.
	fewPhrases = 3
	// A shorter phrase is checked only if there is no other.
	leastBytes = 4
)

// checks has them in the order in which they are to be made.
func (l *look) checks() (checks []Check) {
	fresh := l.freshPhrases()
	if len(fresh) == 0 && l.isFinal {
		return l.lastWords()
	}
	chosen := l.choose(fresh)
	for _, p := range chosen {
		checks = append(checks, l.waitFor(p))
	}
	if l.isFinal {
		return checks
	}
	checks = append(checks, l.selection(fresh)...)
	if len(checks) == 0 {
		checks = l.returned()
	}
	departures := l.departures(checks)
	if !hasRow(chosen, l.now.Cursor.Row) {
		checks = append(checks, l.repeated(len(checks)+len(departures) == 0)...)
	}
	if len(checks) == 0 && l.checksEcho {
		checks = l.echo()
	}
	return append(departures, checks...)
}

func (l *look) took(at time.Duration) time.Duration { return max(at-l.began, 0) }

func (l *look) waitFor(p phrase) Check {
	source, literal := p.pattern()
	return Check{WaitFor: &calls.WaitFor{Text: &source, Literal: literal}, Took: l.took(l.rows[p.row].at)}
}

// phrases gives one for each run of steady words that has one which takes accepts. Each is still there at the next
// input: a caller may have been shown a screen that the program was about to leave.
func (l *look) phrases(withNumbers, withEcho bool, takes func(phrase) bool) (found []phrase) {
	for row, line := range l.now.Rows {
		if !l.isSteadyRow(row, line.Text()) {
			continue
		}
		text := line.Text()
		if row == l.now.Cursor.Row || line.Wrapped() {
			// More may follow.
			text += " "
		}
		for _, words := range l.runs(text, withNumbers) {
			if !withEcho && l.isEcho(words) {
				continue
			}
			if p, ok := firstPhrase(words, row, text, func(p phrase) bool { return takes(p) && l.stays(p) }); ok {
				found = append(found, p)
			}
		}
	}
	return found
}

func (l *look) stays(p phrase) bool { return p.isIn(l.nowText) && p.isIn(l.lastText) }

func (l *look) isFresh(p phrase) bool { return !p.isIn(l.knownText) }

// isEcho says that words have nothing new but what was typed.
func (l *look) isEcho(words []string) bool {
	isKnown := func(text string) bool { return bytes.Contains(l.knownText, []byte(text)) }
	isTyped := func(word string) bool {
		return slices.ContainsFunc(strings.Fields(l.typed), func(part string) bool {
			return strings.HasSuffix(word, part) && isKnown(strings.TrimSuffix(word, part))
		})
	}
	isNews := func(word string) bool { return !isTyped(word) && !isKnown(word) }
	return slices.ContainsFunc(words, isTyped) && !slices.ContainsFunc(words, isNews)
}

func (l *look) freshPhrases() []phrase {
	// The numbers on a full-screen program's first screen describe the machine, and are the result of nothing.
	if isFirst := isBlank(l.knownText); isFirst && l.now.Modes.AltScreen {
		if fresh := l.phrases(false, false, l.isFresh); len(fresh) > 0 {
			return fresh
		}
	}
	return l.phrases(true, false, l.isFresh)
}

func hasRow(phrases []phrase, row int) bool {
	return slices.ContainsFunc(phrases, func(p phrase) bool { return p.row == row })
}

func byWeight(a, b phrase) int { return cmp.Compare(a.weight(), b.weight()) }

// choose takes the most telling phrase, the most telling and the lowest of those with numbers, and the one that came
// last or asks for input.
func (l *look) choose(fresh []phrase) (chosen []phrase) {
	add := func(p phrase) {
		if !slices.ContainsFunc(chosen, func(other phrase) bool { return p.isIn([]byte(other.text)) }) {
			chosen = append(chosen, p)
		}
	}
	ranked := slices.Clone(fresh)
	slices.SortStableFunc(ranked, func(a, b phrase) int { return byWeight(b, a) })
	for i, p := range ranked {
		if i == 0 || len(ranked) <= fewPhrases && len(p.text) >= leastBytes {
			add(p)
		}
	}
	if results := slices.DeleteFunc(slices.Clone(fresh), func(p phrase) bool { return !p.isResult }); len(results) > 0 {
		add(slices.MaxFunc(results, byWeight))
		add(results[len(results)-1])
	}
	var latest time.Duration
	for _, p := range chosen {
		latest = max(latest, l.rows[p.row].at)
	}
	later := slices.DeleteFunc(ranked, func(p phrase) bool {
		isPrompt := l.now.Cursor.Visible && p.row == l.now.Cursor.Row && !hasRow(chosen, p.row)
		return !isPrompt && l.rows[p.row].at < latest+stageTime
	})
	if len(later) > 0 {
		add(slices.MaxFunc(later, func(a, b phrase) int {
			return cmp.Or(cmp.Compare(l.rows[a.row].at/stageTime, l.rows[b.row].at/stageTime), byWeight(a, b))
		}))
	}
	slices.SortStableFunc(chosen, func(a, b phrase) int { return cmp.Compare(a.row, b.row) })
	return chosen
}

// lastWords checks the end of the few rows that a program left in place of its screen. A picker prints its choice so,
// and that is no new text.
func (l *look) lastWords() []Check {
	const maxRows = 3
	if text := l.now.Text(); strings.Contains(text, l.known.Text()) || strings.Count(text, "\n") >= maxRows {
		return nil
	}
	left := l.phrases(true, true, func(phrase) bool { return true })
	if len(left) == 0 {
		return nil
	}
	check := l.waitFor(left[len(left)-1])
	check.WaitFor.Exit = true
	return []Check{check}
}

func (l *look) echo() []Check {
	typed := l.phrases(true, true, l.isFresh)
	if len(typed) == 0 {
		return nil
	}
	return []Check{l.waitFor(slices.MaxFunc(typed, byWeight))}
}
