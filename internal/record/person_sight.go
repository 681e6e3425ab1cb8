package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// A number that changes this long after any input is a clock's or a meter's.
	idleTime = 500 * time.Millisecond
	// Text that comes this much later than other text is a second thing that happened.
	stageTime = 100 * time.Millisecond
	// A phrase of tellingBytes says as much as any, and none is longer than maxPhraseBytes.
	tellingBytes, maxPhraseBytes = 20, 40
	maxRestless                  = 1000
)

var (
	// unsteady is a word that tends to differ between runs or machines: part of a date or an age, a path or an address.
	unsteady = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\W*(Mon|Tue|Wed|Thu|Fri|Sat|Sun|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|` +
			`Aug(ust)?|Sep(tember)?|Oct(ober)?|Nov(ember)?|Dec(ember)?|[AP]M|ago|m?s|(sec|second|min|minute|hour)s?|[KMG]i?B)\W*$|@|~|^\W*/\w`)
	})
	// count is a number such as a program's own counter shows, where times and IDs look otherwise.
	count = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\pL+[=:#-]?|[#(\[-])?\d{1,3}(/\d{1,3})?[)\].,:!]?$`)
	})
)

// sight finds what to wait for: text that has appeared, and that another run will show too.
type sight struct {
	// known is the screen that was last searched, and awaited the last text that was found.
	known, awaited string
	// typed is the person's own text since then. secrets must not get into a wait, should the program show them.
	typed   string
	secrets []string

	shown     *screen.Snapshot
	changedAt []time.Duration
	// restless has the stretches, without their digits, whose numbers change by themselves.
	restless map[string]bool
}

// sighting is text to wait for. Its condition is wait_for's argument.
type sighting struct {
	condition, text string
	row             int
	at              time.Duration
	// atExit says that the text counts only once the program has ended.
	atExit bool
}

func (s *sight) watch(now Moment, lastInput time.Duration) {
	before := s.shown
	s.shown, s.changedAt = now.Screen, append(s.changedAt, make([]time.Duration, max(len(now.Screen.Rows)-len(s.changedAt), 0))...)
	for row, line := range now.Screen.Rows {
		var old string
		if before != nil {
			old = rowText(before, row)
		}
		if old == line.Text() {
			continue
		}
		if s.changedAt[row] = now.At; now.At-lastInput < idleTime || len(s.restless) >= maxRestless {
			continue
		}
		for _, stretch := range stretches(line.Text()) {
			if shape := withoutDigits(stretch); shape != stretch && !strings.Contains(old, stretch) && strings.Contains(withoutDigits(old), shape) {
				if s.restless == nil {
					s.restless = map[string]bool{}
				}
				s.restless[shape] = true
			}
		}
	}
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// isDecoration finds borders, spinners and icons.
func isDecoration(r rune) bool {
	return r == '|' || r == '•' || r == '·' || r > unicode.MaxASCII && unicode.In(r, unicode.S, unicode.Co)
}

// stretches cuts a row where a reader would: at decoration and at gaps.
func stretches(row string) (found []string) {
	for part := range strings.FieldsFuncSeq(row, isDecoration) {
		for stretch := range strings.SplitSeq(part, "  ") {
			if stretch = strings.TrimSpace(stretch); stretch != "" {
				found = append(found, stretch)
			}
		}
	}
	return found
}

// news gives at most two things to wait for: the most telling text, and that which came last or asks for input.
func (s *sight) news(moment Moment) (news []sighting) {
	now := moment.Screen
	fresh := s.freshPhrases(now, false)
	if len(fresh) == 0 {
		fresh = s.freshPhrases(now, true)
	}
	if len(fresh) == 0 && moment.Ended {
		news = s.lastWords(now)
	}
	if s.known = now.Text(); len(news) > 0 {
		s.awaited = ""
		return news
	}
	if len(fresh) == 0 {
		if s.awaited != "" && !strings.Contains(s.known, s.awaited) {
			news, s.awaited = []sighting{{condition: "absent", text: s.awaited, at: slices.Max(s.changedAt)}}, ""
		}
		return news
	}
	byTelling := func(a, b sighting) int {
		return cmp.Compare(min(len(a.text), tellingBytes), min(len(b.text), tellingBytes))
	}
	first := slices.MaxFunc(fresh, byTelling)
	news, s.awaited = []sighting{first}, first.text
	fresh = slices.DeleteFunc(fresh, func(other sighting) bool {
		isPrompt := now.Cursor.Visible && other.row == now.Cursor.Row && other.row != first.row
		return !isPrompt && other.at < first.at+stageTime || strings.Contains(first.text, other.text)
	})
	if len(fresh) > 0 {
		news = append(news, slices.MaxFunc(fresh, func(a, b sighting) int { return cmp.Or(cmp.Compare(a.at/stageTime, b.at/stageTime), byTelling(a, b)) }))
	}
	return news
}

func (s *sight) freshPhrases(now *screen.Snapshot, withCounts bool) (fresh []sighting) {
	for row, line := range now.Rows {
		for _, stretch := range stretches(line.Text()) {
			words := strings.Split(stretch, " ")
			takesCounts := withCounts && !s.restless[withoutDigits(stretch)] && !slices.ContainsFunc(words, unsteady().MatchString)
			for len(words) > 0 {
				end := slices.IndexFunc(words, func(word string) bool { return !s.isSteady(word, takesCounts) })
				if end < 0 {
					end = len(words)
				}
				if phrase := s.freshPart(words[:end]); phrase != "" {
					fresh = append(fresh, sighting{condition: "text", text: phrase, row: row, at: s.changedAt[row]})
				}
				words = words[min(end+1, len(words)):]
			}
		}
	}
	return fresh
}

func (s *sight) isSteady(word string, takesCounts bool) bool {
	isSecret := func(secret string) bool {
		return slices.ContainsFunc(strings.Fields(secret), func(part string) bool { return strings.Contains(word, part) })
	}
	return !unsteady().MatchString(word) && !slices.ContainsFunc(s.secrets, isSecret) && !strings.Contains(word, "**") &&
		(!strings.ContainsFunc(word, unicode.IsDigit) || takesCounts && count().MatchString(word))
}

// saysSomething takes digits too, since only a count gets this far.
func saysSomething(phrase string) bool {
	return strings.ContainsFunc(phrase, unicode.IsLetter) && len(phrase) > 1 || strings.ContainsFunc(phrase, unicode.IsDigit)
}

// lastWords gives the end of the few rows that a program left in place of its screen. A picker prints its choice so, and
// that is no new text.
func (s *sight) lastWords(final *screen.Snapshot) []sighting {
	const maxRows = 3
	if text := final.Text(); strings.Contains(text, s.known) || strings.Count(text, "\n") >= maxRows {
		return nil
	}
	s.known = ""
	phrases := s.freshPhrases(final, false)
	if len(phrases) == 0 {
		return nil
	}
	last := phrases[len(phrases)-1]
	last.atExit = true
	return []sighting{last}
}

// freshPart gives as many of the words as make a short phrase that is new, and not the echo of what was typed.
func (s *sight) freshPart(words []string) string {
	isTyped := func(word string) bool {
		return slices.ContainsFunc(strings.Fields(s.typed), func(part string) bool {
			return strings.HasSuffix(word, part) && strings.Contains(s.known, strings.TrimSuffix(word, part))
		})
	}
	if slices.ContainsFunc(words, isTyped) && !slices.ContainsFunc(words, func(word string) bool { return !isTyped(word) && !strings.Contains(s.known, word) }) {
		return ""
	}
	for start := range words {
		phrase := words[start]
		for _, word := range words[start+1:] {
			if len(phrase)+1+len(word) > maxPhraseBytes {
				break
			}
			phrase += " " + word
		}
		if phrase = strings.Trim(phrase, " ->*"); saysSomething(phrase) && !strings.Contains(s.known, phrase) {
			return phrase
		}
	}
	return ""
}
