package match

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The members of \w and of \W, as they stand in a class. Together they are all of Unicode's categories.
const (
	wordClass    = `\pL\pM\pN\p{Pc}`
	nonWordClass = `\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\pS\pZ\pC`
)

// isWordChar is wordClass for one character.
func isWordChar(char rune) bool {
	if char < utf8.RuneSelf {
		return syntax.IsWordChar(char)
	}
	return unicode.In(char, unicode.L, unicode.M, unicode.N, unicode.Pc)
}

// widenWordClasses rewrites \w and \W, which to RE2 are ASCII, for every script. It works on the text of a valid
// expression, since a parsed \w cannot be told from [0-9A-Za-z_].
func widenWordClasses(expression string) string {
	var widened strings.Builder
	inClass := false
	for rest := expression; rest != ""; {
		token := nextToken(rest, inClass)
		rest = rest[len(token):]
		switch {
		case token == `\w` && inClass:
			token = wordClass
		case token == `\W` && inClass:
			token = nonWordClass
		case token == `\w`:
			token = "[" + wordClass + "]"
		case token == `\W`:
			token = "[^" + wordClass + "]"
		case strings.HasPrefix(token, `\Q`):
			// One that is left open would swallow what shifted puts after the expression.
			token = strings.TrimSuffix(token, `\E`) + `\E`
		case token == "]":
			inClass = false
		case token[0] == '[':
			inClass = true
		}
		widened.WriteString(token)
	}
	return widened.String()
}

// nextToken gives the start of an expression, far enough that no bracket or backslash in it is taken for another's.
func nextToken(rest string, inClass bool) string {
	switch {
	case strings.HasPrefix(rest, `\Q`):
		quoted, _, closed := strings.Cut(rest, `\E`)
		if closed {
			return quoted + `\E`
		}
		return rest
	case rest[0] == '\\':
		return rest[:2]
	case inClass && strings.HasPrefix(rest, "[:") && strings.Contains(rest[2:], ":]"):
		return rest[:len("[::]")+strings.Index(rest[2:], ":]")]
	// A bracket that comes first in a class is a member of it.
	case !inClass && strings.HasPrefix(rest, "[]"):
		return "[]"
	case !inClass && strings.HasPrefix(rest, "[^]"):
		return "[^]"
	}
	return rest[:1]
}

func hasWordBoundary(node *syntax.Regexp) bool {
	isBoundary := node.Op == syntax.OpWordBoundary || node.Op == syntax.OpNoWordBoundary
	return isBoundary || slices.ContainsFunc(node.Sub, hasWordBoundary)
}

// hasWordsBeyondASCII says whether RE2's own \b could be wrong in a text.
func hasWordsBeyondASCII(text []byte) bool {
	for {
		if text = text[asciiPrefix(text):]; len(text) == 0 {
			return false
		}
		char, size := utf8.DecodeRune(text)
		if isWordChar(char) {
			return true
		}
		text = text[size:]
	}
}
