// Package shell quotes and unquotes words as a POSIX shell does.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Quote puts text in single quotes, which makes it one word whatever it holds.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Literal returns a word without its quotes, if it has no expansion in it.
func Literal(word *syntax.Word) (string, bool) { return literal(word.Parts, false) }

func literal(parts []syntax.WordPart, quoted bool) (string, bool) {
	var out strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i, text := 0, part.Value; i < len(text); i++ {
				if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
					i++
				}
				out.WriteByte(text[i])
			}
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner, ok := literal(part.Parts, true)
			if !ok {
				return "", false
			}
			out.WriteString(inner)
		default:
			return "", false
		}
	}
	return out.String(), true
}
