package match

import (
	"regexp"
	"strings"
)

// rowBreak is what may stand between two words of a sentence that a program has wrapped: blanks, and beyond a border or
// a wide gap anything at all.
const rowBreak = `(?: |(?: *[^\pL\pN\s].*|  .*)?\n(?:.*(?:[^\pL\pN\s]|  ))? *)`

// AcrossRows gives a loose pattern in which a space also matches a break between rows. It serves to explain a miss.
func (p *Pattern) AcrossRows() (*Pattern, error) {
	source := p.Source
	if p.Literal {
		source = regexp.QuoteMeta(source)
	}
	return Compile("", strings.ReplaceAll(source, " ", rowBreak), Options{IgnoreCase: p.IgnoreCase})
}
