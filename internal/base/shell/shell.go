// Package shell quotes and unquotes words as a POSIX shell does.
package shell

import (
	"errors"
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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

// Split undoes the quoting of a list of words. Nothing is expanded.
func Split(text string) ([]string, error) {
	var words []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil, err
		}
		value, ok := Literal(word)
		if !ok {
			return nil, errors.New("nothing is expanded here: put $ and ` in single quotes")
		}
		words = append(words, value)
	}
	return words, nil
}

// ExpandHome puts the home folder for the ~ that a path starts with. If there is none, it also gives the path as it was.
func ExpandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path, err
	}
	return home + path[1:], nil
}
