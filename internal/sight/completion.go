package sight

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// This file waits for the end of an answer that leaves no new text.

// maxStages bounds the texts that one check waits to be gone.
const maxStages = 3

// returned checks text that was there at the last look, went away, and has come back.
func (l *look) returned() []Check {
	back := l.phrases(true, false, func(p phrase) bool {
		return slices.ContainsFunc(l.gone, func(d departure) bool {
			went := strings.Contains(d.stretch, p.text) && !strings.Contains(d.screenText, p.text)
			return went && l.rows[p.row].at >= d.at+stageTime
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
	all = slices.DeleteFunc(all, func(p phrase) bool { return len(p.text) < leastBytes })
	if len(all) > len(stages) && len(all) <= fewPhrases {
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
		expect := &calls.ExpectText{Pattern: text, NewOnly: true, UseBuffer: new(false)}
		expect.Literal = regexp.QuoteMeta(text) != text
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
	if !anyText || len(l.meters)+len(l.spinning) > 0 && l.now.Modes.AltScreen {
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
