// Package pattern compiles the patterns that tools take, and matches them quickly against much text.
package pattern

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/fault"
)

const maxBytes = 8 << 10

// Options changes how a pattern is read.
type Options struct{ Literal, IgnoreCase bool }

// Pattern is RE2 with ^ and $ at line ends.
type Pattern struct {
	Source string
	Options
	regexp *regexp.Regexp
	// shifted matches any one character, and then the pattern as its first group.
	shifted func() (*regexp.Regexp, error)
	// Every match holds one of required, if there are any. Looking for them is far faster than running the regexp.
	required   [][]byte
	spansLines bool
}

// Compile checks a pattern. Its errors name the argument.
func Compile(argument, source string, options Options) (*Pattern, error) {
	if len(source) > maxBytes {
		return nil, fault.InvalidArgument.Errorf("%s is %d bytes long; the limit is 8 KiB", argument, len(source))
	}
	expression, flags := source, "(?m)"
	if options.Literal {
		expression = regexp.QuoteMeta(source)
	}
	if options.IgnoreCase {
		flags = "(?mi)"
	}
	// The first parse is for an error message without our flags in it.
	_, err := syntax.Parse(expression, syntax.Perl)
	var compiled *regexp.Regexp
	var tree *syntax.Regexp
	if err == nil {
		compiled, err = regexp.Compile(flags + expression)
	}
	if err == nil {
		tree, err = syntax.Parse(flags+expression, syntax.Perl)
	}
	if err != nil {
		return nil, fault.InvalidArgument.Errorf(
			"%s is not a valid RE2 pattern (%w); put a backslash before special characters, or match plain text with literal", argument, err)
	}
	return &Pattern{
		Source: source, Options: options, regexp: compiled, required: requiredLiterals(tree), spansLines: spansLines(tree),
		shifted: sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(`(?s:.)(` + tree.String() + `)`) }),
	}, nil
}

// Regexp is the compiled form.
func (p *Pattern) Regexp() *regexp.Regexp { return p.regexp }

// SpansLines says whether a match can depend on more than one line.
func (p *Pattern) SpansLines() bool { return p.spansLines }

// Matches says whether the pattern occurs in text.
func (p *Pattern) Matches(text []byte) bool { return p.Find(text, nil) != nil }

// Find returns the indexes, as regexp gives them, of the first match that accept takes. A nil accept takes any.
func (p *Pattern) Find(text []byte, accept func(start, end int) bool) []int {
	if p.ruledOut(text) {
		return nil
	}
	// There is no way to resume a search, so ask for more matches each time.
	for seen, count := 0, 1; ; seen, count = count, count*16 {
		matches := p.regexp.FindAllSubmatchIndex(text, count)
		for _, match := range matches[seen:] {
			if accept == nil || accept(match[0], match[1]) {
				return match
			}
		}
		if len(matches) < count {
			return nil
		}
	}
}

// FindAfterFirst is Find in text whose first character is no part of any match. It only tells ^ and \b what came before.
func (p *Pattern) FindAfterFirst(text []byte) []int {
	if p.ruledOut(text) {
		return nil
	}
	shifted, err := p.shifted()
	if err != nil {
		// The pattern is at the very limit of nesting.
		return p.Find(text, func(start, _ int) bool { return start > 0 })
	}
	if indexes := shifted.FindSubmatchIndex(text); indexes != nil {
		return indexes[2:]
	}
	return nil
}

func (p *Pattern) ruledOut(text []byte) bool {
	return len(p.required) > 0 && !slices.ContainsFunc(p.required, func(literal []byte) bool { return bytes.Contains(text, literal) })
}

func requiredLiterals(node *syntax.Regexp) [][]byte {
	const maxLiterals = 8
	var literals [][]byte
	switch node.Op {
	case syntax.OpLiteral:
		// U+FFFD also matches invalid bytes.
		if text := string(node.Rune); node.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, utf8.RuneError) {
			literals = [][]byte{[]byte(text)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		literals = requiredLiterals(node.Sub[0])
	case syntax.OpConcat:
		for _, part := range node.Sub {
			if candidates := requiredLiterals(part); shortest(candidates) > shortest(literals) {
				literals = candidates
			}
		}
	case syntax.OpAlternate:
		for _, choice := range node.Sub {
			candidates := requiredLiterals(choice)
			if literals = append(literals, candidates...); len(candidates) == 0 || len(literals) > maxLiterals {
				return nil
			}
		}
	}
	return literals
}

func shortest(literals [][]byte) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b []byte) int { return len(a) - len(b) }))
}

func spansLines(node *syntax.Regexp) bool {
	switch node.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return true
	case syntax.OpLiteral:
		return slices.Contains(node.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(node.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(node.Sub, spansLines)
}
