// Package match finds things on a screen: it compiles the patterns that tools take, turns rows into the text that they
// are matched against, and places matches back in cells.
package match

import (
	"regexp"
	"regexp/syntax"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

const (
	maxBytes = 8 << 10
	// Counted repeats let a short pattern have millions of states, which take seconds on a single screen.
	maxStates = 100_000
	// The regexp package takes 1,000, and shifted needs some more.
	maxDepth = 500
)

// Options changes how a pattern is read.
type Options struct{ Literal, IgnoreCase bool }

// Pattern is RE2 with ^ and $ at line ends, and with \w and \b for every script. To it a no-break space is a space,
// accents are composed, and invisible characters are not there.
type Pattern struct {
	Source string
	Options
	regexp *regexp.Regexp
	// shifted matches any one character, and then the pattern as its first group.
	shifted func() *regexp.Regexp
	// program is nil unless the pattern has \b or \B.
	program func() *syntax.Prog
	// overRows is the pattern in which a space also matches a row break with its padding.
	overRows func() *Pattern
	// Every match holds one of required, if there are any. Looking for them is far faster than running the regexp.
	required, requiredInLowerCase [][]byte
	spansLines                    bool
	states                        int
	stop                          func() bool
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
	// A decomposed accent is one character to a class or a repeat. After an escape such as \s it has to stay apart.
	if composed := norm.NFC.String(expression); err == nil && composed != expression {
		if _, err := syntax.Parse(composed, syntax.Perl); err == nil {
			expression = composed
		}
	}
	var tree *syntax.Regexp
	if err == nil {
		expression = widenWordClasses(expression)
		tree, err = syntax.Parse(flags+expression, syntax.Perl)
	}
	if err != nil {
		return nil, fault.Advise(fault.InvalidArgument.Errorf("%s is not a valid RE2 pattern (%w)", argument, err),
			AsPlainText()...)
	}
	if countStates(tree) > maxStates || depth(tree) > maxDepth {
		return nil, fault.InvalidArgument.Errorf("%s is too complex: the limits are %d states, with each {n} written out, and %d levels of nesting; "+
			"use * or + for long repeats", argument, maxStates, maxDepth)
	}
	if !foldTree(tree) {
		return fromTree(source, options, tree, flags+expression), nil
	}
	pattern := fromTree(source, options, tree, tree.String())
	if pattern.Matches(nil) && !regexp.MustCompile(flags+expression).Match(nil) {
		return nil, fault.InvalidArgument.Errorf("%s looks only for invisible characters, which every search ignores",
			argument)
	}
	return pattern, nil
}

// fromTree takes an expression that parses, since only parsing can fail.
func fromTree(source string, options Options, tree *syntax.Regexp, expression string) *Pattern {
	p := &Pattern{
		Source: source, Options: options, regexp: regexp.MustCompile(expression),
		required: requiredLiterals(tree, false), requiredInLowerCase: requiredLiterals(tree, true),
		spansLines: spansLines(tree), states: countStates(tree),
		shifted: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s:.)(` + expression + `)`) }),
	}
	if hasWordBoundary(tree) {
		p.program = sync.OnceValue(func() *syntax.Prog { return compileProgram(tree) })
	}
	p.overRows = sync.OnceValue(func() *Pattern {
		loose := spacesBreakRows(tree)
		return fromTree(source, options, loose, loose.String())
	})
	return p
}

// AsPlainText is the remedy for text that was read as a pattern.
func AsPlainText() fault.Remedy {
	return fault.Remedy{fault.Try("put a backslash before special characters"),
		fault.Try("set %s", fault.Argument("literal"))}
}

// SpansLines says whether a match can depend on more than one line.
func (p *Pattern) SpansLines() bool { return p.spansLines }
