package match

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"
)

// A search takes at most a step for each state and byte. This many take some tens of milliseconds.
const stepsBetweenChecks = 1 << 22

// Until returns a copy whose long searches ask stop from time to time, and find nothing once it has said true.
func (p *Pattern) Until(stop func() bool) *Pattern {
	stoppable := *p
	stoppable.stop = stop
	return &stoppable
}

// Until is Pattern.Until for a locator.
func (l Locator) Until(stop func() bool) Locator {
	if l.Pattern != nil {
		l.Pattern = l.Pattern.Until(stop)
	}
	return l
}

// Until is Pattern.Until for a scope's masks.
func (s Scope) Until(stop func() bool) Scope {
	s.Masks = slices.Clone(s.Masks)
	for i, mask := range s.Masks {
		s.Masks[i] = mask.Until(stop)
	}
	return s
}

// Matches says whether the pattern occurs in text.
func (p *Pattern) Matches(text []byte) bool { return p.Find(text, 0, nil) != nil }

// Find returns the indexes, as regexp gives them, of the first match that accept takes. A nil accept takes any.
// The text before from is no part of any match; it only tells ^ and \b what came before.
func (p *Pattern) Find(text []byte, from int, accept func(start, end int) bool) []int {
	within := fold(text, from)
	if within.edits == nil {
		return p.find(text, from, accept)
	}
	indexes := p.find(within.text, from, func(start, end int) bool { return accept == nil || accept(within.original(start, end)) })
	for bounds := range slices.Chunk(indexes, 2) {
		bounds[0], bounds[1] = within.original(bounds[0], bounds[1])
	}
	return indexes
}

// Cover calls cover with each match.
func (p *Pattern) Cover(text []byte, cover func(start, end int)) {
	p.Find(text, 0, func(start, end int) bool {
		cover(start, end)
		return false
	})
}

func (p *Pattern) find(text []byte, from int, accept func(start, end int) bool) []int {
	if p.ruledOut(text[from:]) {
		return nil
	}
	findFrom := p.findFrom
	if p.program != nil && hasWordsBeyondASCII(text) {
		findFrom = p.findByBoundaries
	}
	for lastEnd := -1; from <= len(text); {
		match := findFrom(text, from)
		// As in regexp, an empty match straight after another does not count.
		if match == nil || accept == nil || match[1] != lastEnd && accept(match[0], match[1]) {
			return match
		}
		if from, lastEnd = match[1], match[1]; match[0] == match[1] {
			_, size := utf8.DecodeRune(text[from:])
			from += max(size, 1)
		}
	}
	return nil
}

func (p *Pattern) ruledOut(text []byte) bool {
	required := p.required
	// Beyond ASCII, letters have more cases than two.
	if shortest(p.requiredInLowerCase) > shortest(required) && asciiPrefix(text) == len(text) {
		required, text = p.requiredInLowerCase, bytes.ToLower(text)
	}
	return len(required) > 0 && !slices.ContainsFunc(required, func(literal []byte) bool { return bytes.Contains(text, literal) })
}

func (p *Pattern) findFrom(text []byte, from int) []int {
	if from == 0 {
		return p.run(p.regexp, text)
	}
	_, size := utf8.DecodeLastRune(text[:from])
	indexes := p.run(p.shifted(), text[from-size:])
	if indexes == nil {
		return nil
	}
	for i := range indexes {
		if indexes[i] >= 0 {
			indexes[i] += from - size
		}
	}
	return indexes[2:]
}

func (p *Pattern) run(expression *regexp.Regexp, text []byte) []int {
	between := stepsBetweenChecks / p.states
	if _, plainText := expression.LiteralPrefix(); plainText || p.stop == nil || len(text) <= between {
		return expression.FindSubmatchIndex(text)
	}
	reader := stoppableReader{text: text, stop: p.stop, between: between}
	if indexes := expression.FindReaderSubmatchIndex(&reader); !reader.stopped {
		return indexes
	}
	return nil
}

// stoppableReader ends the text early, which is the only way to interrupt a regexp.
type stoppableReader struct {
	text          []byte
	stop          func() bool
	read, between int
	stopped       bool
}

func (r *stoppableReader) ReadRune() (char rune, size int, err error) {
	if r.read++; r.read%r.between == 0 && r.stop() {
		r.text, r.stopped = nil, true
	}
	if len(r.text) == 0 {
		return 0, 0, io.EOF
	}
	char, size = utf8.DecodeRune(r.text)
	r.text = r.text[size:]
	return char, size, nil
}
