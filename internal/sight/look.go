package sight

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// This file chooses the checks for one look. Together they must not hold before the answer is complete.

const (
	// fewPhrases are all checked. Of more, only the most telling are.
	fewPhrases = 3
	// A shorter phrase is checked only if there is no other.
	leastBytes = 4
	// maxStages bounds the texts that one check waits to be gone.
	maxStages = 3
	// markerRunes is how far before an item its marker can start, as in "> [x] Milk".
	markerRunes = 6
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
	if !slices.ContainsFunc(chosen, func(p phrase) bool { return p.row == l.now.Cursor.Row }) {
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
	return slices.ContainsFunc(words, isTyped) && !slices.ContainsFunc(words, func(word string) bool { return !isTyped(word) && !isKnown(word) })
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

func byWeight(a, b phrase) int { return cmp.Compare(a.weight(), b.weight()) }

// choose takes the most telling phrase, the most telling and the lowest of those with numbers, and the one that came
// last or asks for input.
func (l *look) choose(fresh []phrase) (chosen []phrase) {
	add := func(p phrase) {
		if !slices.ContainsFunc(chosen, func(other phrase) bool { return strings.Contains(other.text, p.text) && p.isIn([]byte(other.text)) }) {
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
		isPrompt := l.now.Cursor.Visible && p.row == l.now.Cursor.Row &&
			!slices.ContainsFunc(chosen, func(other phrase) bool { return other.row == p.row })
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

// selection checks the item that a highlight or a marker has moved to.
func (l *look) selection(fresh []phrase) []Check {
	var highlighted []phrase
	for row, highlights := range match.Highlights(l.now) {
		line := l.now.Rows[row]
		// A row with other text is part of a new picture, which the fresh phrases stand for.
		if len(highlights) == 0 || !l.isSteadyRow(row, line.Text()) || !l.isRestyled(row) && (len(fresh) > 0 || line.Text() == rowText(l.known, row)) {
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
	return lettersOf(before.Text()) == lettersOf(now.Text()) && !slices.Equal(slices.Collect(before.Cells()), slices.Collect(now.Cells()))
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
	for _, p := range l.phrases(true, false, func(p phrase) bool { return !l.isFresh(p) }) {
		text := rowText(l.now, p.row)
		before, _, _ := strings.Cut(text, p.text)
		symbols := []rune(markerAtEnd().FindString(before))
		marker := strings.TrimLeft(string(symbols[max(len(symbols)-markerRunes, 0):]), " ")
		isSpinner := l.spinning[lettersOf(text)] || strings.ContainsFunc(marker, func(r rune) bool { return unicode.Is(unicode.Braille, r) })
		if p.text = marker + p.text; marker != "" && !isSpinner && l.isFresh(p) && l.stays(p) && !slices.ContainsFunc(fresh, func(other phrase) bool { return other.row == p.row }) {
			marked = append(marked, p)
		}
	}
	// A change of layout gives every row new symbols, and a marker only the item that it left and the one that it came to.
	if len(marked) == 0 || len(marked) > fewPhrases {
		return nil
	}
	symbolsOf := func(p phrase) int {
		start := p.text[:max(strings.IndexFunc(p.text, func(r rune) bool { return unicode.IsLetter(r) && r != 'x' || unicode.IsDigit(r) }), 0)]
		return len([]rune(strings.ReplaceAll(start, " ", "")))
	}
	return []Check{l.waitFor(slices.MaxFunc(marked, func(a, b phrase) int { return cmp.Compare(symbolsOf(a), symbolsOf(b)) }))}
}

// returned checks text that was there at the last look, went away, and has come back.
func (l *look) returned() []Check {
	back := l.phrases(true, false, func(p phrase) bool {
		return slices.ContainsFunc(l.gone, func(d departure) bool {
			return strings.Contains(d.stretch, p.text) && !strings.Contains(d.screenText, p.text) && l.rows[p.row].at >= d.at+stageTime
		})
	})
	if len(back) == 0 {
		return nil
	}
	check := l.waitFor(slices.MaxFunc(back, byWeight))
	// The departures must be waited for too, since the text may not have gone yet.
	check.Took = 0
	return []Check{check}
}

// departures checks that text has gone, unless the other checks cannot hold before that.
func (l *look) departures(others []Check) []Check {
	since := l.began - stageTime
	for _, other := range others {
		since = max(since, l.began+other.Took)
	}
	// stages has the most telling of those that went at one time.
	var all, stages []phrase
	var wentAt []time.Duration
	for _, d := range l.gone {
		if d.at < since+stageTime || !l.isSteadyRow(d.row, d.rowText) {
			continue
		}
		for _, words := range l.runs(d.stretch, false) {
			p, ok := firstPhrase(words, 0, d.stretch, func(p phrase) bool {
				return !p.isIn(l.nowText) && !p.isIn(l.lastText) && !l.isSecret(p.text) && !l.isEcho(words)
			})
			if !ok || slices.ContainsFunc(all, func(other phrase) bool { return other.text == p.text }) {
				continue
			}
			all = append(all, p)
			switch last := len(stages) - 1; {
			case last < 0 || d.at >= wentAt[last]+stageTime:
				stages, wentAt = append(stages, p), append(wentAt, d.at)
			case p.weight() > stages[last].weight():
				stages[last] = p
			}
		}
	}
	if len(stages) == 0 {
		return nil
	}
	if all = slices.DeleteFunc(all, func(p phrase) bool { return len(p.text) < leastBytes }); len(all) > len(stages) && len(all) <= fewPhrases {
		stages = all
	}
	wait := absenceOf(stages[max(len(stages)-maxStages, 0):])
	if isBlank(l.lastText) {
		// Any other absence fails on a blank screen.
		wait = &calls.WaitFor{Absent: new(`\S`)}
	}
	return []Check{{WaitFor: wait, Took: l.took(wentAt[len(wentAt)-1])}}
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func absenceOf(stages []phrase) *calls.WaitFor {
	if len(stages) == 1 {
		source, literal := stages[0].pattern()
		return &calls.WaitFor{Absent: &source, Literal: literal}
	}
	var choices []string
	for _, p := range stages {
		choices = append(choices, regexp.QuoteMeta(p.text))
	}
	return &calls.WaitFor{Absent: new(strings.Join(choices, "|"))}
}

// repeated checks text that the program has written again, such as its prompt. The screen had it before, so only the
// new output can tell. anyText says that nothing else shows that the answer is complete.
func (l *look) repeated(anyText bool) []Check {
	cursor, earlier := l.now.Cursor, l.before.Cursor
	movedDown := l.now.HistoryEnd+uint64(cursor.Row) > l.before.HistoryEnd+uint64(earlier.Row)
	isNewLine := !l.now.Modes.AltScreen && cursor.Visible && (movedDown || rowText(l.before, cursor.Row) == "")
	check := func(text string, at time.Duration) []Check {
		expect := &calls.ExpectText{Pattern: text, Literal: regexp.QuoteMeta(text) != text, NewOnly: true, UseBuffer: new(false)}
		if text == "$" || text == "#" || text == "%" {
			// The sign says who the user is.
			expect.Pattern, expect.Literal = "[$#%]", false
		}
		return []Check{{ExpectText: expect, Took: l.took(at)}}
	}
	if prompt := l.prompt(); prompt != "" && isNewLine && !l.rotates(cursor.Row) {
		if times := l.writings(prompt); len(times) > 0 {
			return check(prompt, times[0])
		}
	}
	if !anyText || len(l.restless.meters)+len(l.restless.spinning) > 0 && l.now.Modes.AltScreen {
		return nil
	}
	// A program that draws its screen again and again would do so in any case.
	late := l.phrases(false, false, func(p phrase) bool {
		times := l.writings(p.text)
		return len(times) == 1 && l.took(times[0]) >= stageTime
	})
	if len(late) == 0 {
		return nil
	}
	p := slices.MaxFunc(late, byWeight)
	return check(p.text, l.writings(p.text)[0])
}

// prompt gives the steady words just before the cursor, or else the symbols there.
func (l *look) prompt() string {
	text := strings.TrimRight(match.Between(l.now.Rows[l.now.Cursor.Row], 0, l.now.Cursor.Col), " ")
	if runs := l.runs(text, false); len(runs) > 0 {
		words := runs[len(runs)-1]
		if last := strings.Join(words[max(len(words)-4, 0):], " "); strings.HasSuffix(text, last) && !l.isEcho(words) {
			return last
		}
	}
	symbols := text[len(strings.TrimRight(text, ">$#%:?❯›»➜λ")):]
	if strings.HasSuffix(strings.TrimSpace(l.typed), symbols) && !strings.HasSuffix(l.typed, "\n") {
		return ""
	}
	return symbols
}
