package match

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// countStates estimates the size of the compiled pattern, in which every counted repeat is written out.
func countStates(node *syntax.Regexp) int {
	states := 1 + len(node.Sub)
	if node.Op == syntax.OpLiteral {
		states = len(node.Rune)
	}
	for _, part := range node.Sub {
		states += countStates(part)
	}
	if node.Op == syntax.OpRepeat {
		states *= max(node.Min, node.Max, 1)
	}
	return states
}

func depth(node *syntax.Regexp) (deepest int) {
	for _, part := range node.Sub {
		deepest = max(deepest, depth(part))
	}
	return deepest + 1
}

// requiredLiterals gives texts of which every match holds one, or nil.
// With inLowerCase they hold for ASCII text that has been put in lower case, whether or not the pattern ignores case.
func requiredLiterals(node *syntax.Regexp, inLowerCase bool) [][]byte {
	const maxLiterals = 8
	var literals [][]byte
	switch node.Op {
	case syntax.OpLiteral:
		switch text := []byte(string(node.Rune)); {
		case inLowerCase && asciiPrefix(text) == len(text):
			literals = [][]byte{bytes.ToLower(text)}
		// U+FFFD also matches invalid bytes.
		case !inLowerCase && node.Flags&syntax.FoldCase == 0 && !slices.Contains(node.Rune, utf8.RuneError):
			literals = [][]byte{text}
		}
	case syntax.OpCapture, syntax.OpPlus:
		literals = requiredLiterals(node.Sub[0], inLowerCase)
	case syntax.OpConcat:
		for _, part := range node.Sub {
			if candidates := requiredLiterals(part, inLowerCase); shortest(candidates) > shortest(literals) {
				literals = candidates
			}
		}
	case syntax.OpAlternate:
		for _, choice := range node.Sub {
			candidates := requiredLiterals(choice, inLowerCase)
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
		return classHolds(node.Rune, '\n')
	}
	return slices.ContainsFunc(node.Sub, spansLines)
}

func classHolds(ranges []rune, char rune) bool {
	for bounds := range slices.Chunk(ranges, 2) {
		if bounds[0] <= char && char <= bounds[1] {
			return true
		}
	}
	return false
}

// spacesBreakRows returns a copy in which each run of spaces has a row break with its padding as an alternative.
func spacesBreakRows(node *syntax.Regexp) *syntax.Regexp {
	changed := *node
	if changed.Sub = nil; node.Op != syntax.OpLiteral || !slices.Contains(node.Rune, ' ') {
		for _, part := range node.Sub {
			changed.Sub = append(changed.Sub, spacesBreakRows(part))
		}
		return &changed
	}
	rowBreak, _ := syntax.Parse(` *\n *`, syntax.Perl)
	parts := &syntax.Regexp{Op: syntax.OpConcat}
	for rest := node.Rune; len(rest) > 0; {
		spaces, length := rest[0] == ' ', 1
		for length < len(rest) && (rest[length] == ' ') == spaces {
			length++
		}
		part := &syntax.Regexp{Op: syntax.OpLiteral, Flags: node.Flags, Rune: rest[:length]}
		if rest = rest[length:]; spaces {
			part = &syntax.Regexp{Op: syntax.OpAlternate, Sub: []*syntax.Regexp{part, rowBreak}}
		}
		parts.Sub = append(parts.Sub, part)
	}
	return parts
}
