// Package shellword writes and reads words as a POSIX shell does.
package shellword

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/shell"
)

// Quote returns text as one word that means the same to every POSIX shell, and is safe to paste into a terminal.
// The syntax package's Quote refuses control characters in POSIX mode.
func Quote(text string) string {
	special := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@=", r)
	}
	// zsh expands a word that starts with =.
	if text != "" && text[0] != '=' && !strings.ContainsFunc(text, special) {
		return text
	}
	var out strings.Builder
	out.WriteByte('\'')
	for _, r := range text {
		switch {
		case r == '\'':
			out.WriteString(`'\''`)
		case r != '\n' && plain.Unsafe(r):
			out.WriteString(`'"$(printf '`)
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&out, `\%03o`, b)
			}
			out.WriteString(`')"'`)
		default:
			out.WriteRune(r)
		}
	}
	return out.String() + "'"
}

// Join quotes each word, and puts spaces between.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Split undoes the quoting of a list of words. Nothing is expanded.
func Split(text string) ([]string, error) {
	var words []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil, err
		}
		value, ok := shell.Literal(word)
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
