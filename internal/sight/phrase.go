package sight

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
)

// This file cuts rows into phrases that another run, on another machine, will show too.

const (
	// A phrase of tellingBytes says as much as any. None is longer than maxPhraseBytes, or maxResultBytes with a number.
	tellingBytes, maxPhraseBytes, maxResultBytes = 20, 40, 80
	// A row with this many numbers is one of a table.
	tableNumbers = 4
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// unsteady is a word that tends to differ between runs or machines: part of a date, an age or a size, a path or
	// an address.
	unsteady = lazily(`^\W*(Mon|Tue|Wed|Thu|Fri|Sat|Sun|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|` +
		`Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|` +
		`Aug(ust)?|Sep(tember)?|Oct(ober)?|Nov(ember)?|Dec(ember)?|` +
		`[AP]M|ago|[mµn]?s|(sec|second|min|minute|hour)s?|[kKMG]i?B(/s)?)\W*$|@|~|^\W*/\w`)
	// unsteadyLabel is a word beside which a number tends to differ.
	unsteadyLabel = lazily(`(?i)^\W*(p?pid|u?id|process|port|seed|` +
		`took|elapsed|time|duration|eta|uptime|load|version|build|session)\b`)
	// number is one such as a result or a counter has, where times, versions and IDs look otherwise.
	number = lazily(`^(\pL+[=:#]|[#(\["'])?[-+]?\p{Sc}?(\d{1,9}|\d{1,3}(,\d{3})+)(\.\d+|/\d{1,9})?%?[)\]"']?[.,:;!?]?$`)
	// numberedName is a word such as file2.txt. It has a letter that no hexadecimal ID has.
	numberedName = lazily(`^\W?\pL*[^\PLa-fA-FvV]\pL*[-_]?\d{1,2}(\.\pL+)?\W?$`)
	timeOfDay    = lazily(`\d:\d\d`)
)

// phrase is words that stand side by side in a row.
type phrase struct {
	text string
	row  int
	// isResult says that it has a number.
	isResult bool
	// before and after are the characters beside it, or a line end.
	before, after rune
}

// pattern gives what finds the phrase. A number at either end must not be part of a longer one.
func (p phrase) pattern() (source string, literal bool) {
	first, _ := utf8.DecodeRuneInString(p.text)
	last, _ := utf8.DecodeLastRuneInString(p.text)
	quoted := regexp.QuoteMeta(p.text)
	source = quoted
	switch {
	case unicode.IsDigit(first) && p.before == '\n':
		source = `^` + source
	case unicode.IsDigit(first) && p.before == ' ':
		source = `(^| )` + source
	case unicode.IsDigit(first):
		source = `\b` + source
	}
	switch {
	case unicode.IsDigit(last) && p.after == '\n':
		source += `$`
	case unicode.IsDigit(last) && p.after == ' ':
		source += `( |$)`
	case unicode.IsDigit(last):
		source += `\b`
	}
	if source == quoted {
		return p.text, quoted != p.text
	}
	return source, false
}

// isIn says whether a wait for the phrase would hold on a screen with this text.
func (p phrase) isIn(text []byte) bool {
	if _, _, found := match.Index(text, p.text); !found || !strings.ContainsFunc(p.text, unicode.IsDigit) {
		return found
	}
	source, literal := p.pattern()
	compiled, err := match.Compile("", source, match.Options{Literal: literal})
	return err == nil && compiled.Matches(text)
}

func (p phrase) weight() int { return min(len(p.text), tellingBytes) }

// reader knows which words are steady.
type reader struct {
	*restless
	isSecret func(word string) bool
}

// isSteadyRow is false for a row of tips that take turns, and for those of a list of processes and their like.
func (r reader) isSteadyRow(row int, text string) bool {
	numbers := 0
	for word := range strings.FieldsSeq(text) {
		if number().MatchString(word) {
			numbers++
		}
	}
	isMachineData := numbers >= tableNumbers && (r.meterRows[row] || timeOfDay().MatchString(text))
	return !isMachineData && !r.rotates(row)
}

// runs gives each sequence of steady words in a text.
func (r reader) runs(text string, takesNumbers bool) (runs [][]string) {
	for _, stretch := range match.Stretches(text) {
		words := strings.Split(stretch, " ")
		withNumbers := takesNumbers && !r.meters[withoutDigits(stretch)] && !slices.ContainsFunc(words, spoilsNumbers)
		for len(words) > 0 {
			end := slices.IndexFunc(words, func(word string) bool { return !r.isSteady(word, withNumbers) })
			if end < 0 {
				end = len(words)
			}
			if end > 0 {
				runs = append(runs, words[:end])
			}
			words = words[min(end+1, len(words)):]
		}
	}
	return runs
}

// spoilsNumbers finds a word beside which numbers tend to differ. A path or an address says nothing about them.
func spoilsNumbers(word string) bool {
	isUnit := unsteady().MatchString(word) && !strings.ContainsAny(word, "@~/")
	return isUnit || unsteadyLabel().MatchString(word) || timeOfDay().MatchString(word)
}

func (r reader) isSteady(word string, withNumbers bool) bool {
	if unsteady().MatchString(word) || strings.Contains(word, "**") || r.isSecret(word) {
		return false
	}
	if !strings.ContainsFunc(word, unicode.IsDigit) {
		return true
	}
	return withNumbers && (number().MatchString(word) || numberedName().MatchString(word))
}

// firstPhrase gives the first few of the words that say something, and that takes accepts. They are in rowText.
func firstPhrase(words []string, row int, rowText string, takes func(phrase) bool) (found phrase, ok bool) {
	limit := maxPhraseBytes
	if slices.ContainsFunc(words, number().MatchString) {
		limit = maxResultBytes
	}
	for start := range words {
		end := start + 1
		for end < len(words) && len(strings.Join(words[start:end+1], " ")) <= limit {
			end++
		}
		text := strings.Join(words[start:end], " ")
		if !number().MatchString(words[start]) {
			text = strings.TrimLeft(text, " ->*")
		}
		found = phrase{text: strings.TrimRight(text, " ->*"), row: row}
		found.isResult = slices.ContainsFunc(words[start:end], number().MatchString)
		if saysSomething(found.text) {
			found.before, found.after = neighbours(rowText, found.text)
			if takes(found) {
				return found, true
			}
		}
	}
	return phrase{}, false
}

// neighbours prefers a place where the text is not inside a longer number.
func neighbours(rowText, text string) (before, after rune) {
	at := strings.Index(" "+rowText+" ", " "+text+" ")
	if at < 0 {
		at = max(strings.Index(rowText, text), 0)
	}
	left, right := "\n"+rowText[:at], strings.TrimPrefix(rowText[at:], text)+"\n"
	before, _ = utf8.DecodeLastRuneInString(left)
	after, _ = utf8.DecodeRuneInString(right)
	return before, after
}

func saysSomething(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && len(text) > 1 || strings.ContainsFunc(text, unicode.IsDigit)
}
