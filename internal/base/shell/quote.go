package shell

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

// Enclose puts text in single quotes, which makes it one word whatever it holds.
func Enclose(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Quote is Enclose, unless the text is one word as it stands. The syntax package's Quote refuses control characters.
func Quote(text string) string {
	// zsh expands a word that starts with =.
	if text != "" && text[0] != '=' && IsPlain(strings.NewReplacer("=", "", "+", "").Replace(text)) {
		return text
	}
	return Enclose(text)
}

// IsPlain says whether text means itself wherever it stands in a word.
func IsPlain(text string) bool {
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,@") == ""
}

// Join quotes each word, and puts spaces between.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Command is Join for a program and its arguments, where the first word could be taken for an assignment or a keyword.
func Command(program string, args ...string) string {
	first := Quote(program)
	if strings.Contains(program, "=") || syntax.IsKeyword(program) {
		first = Enclose(program)
	}
	return strings.TrimSuffix(first+" "+Join(args), " ")
}

// Pasteable rewrites quoted words so that they mean the same, and hold nothing that a terminal would act on.
func Pasteable(quoted string) string {
	var out strings.Builder
	for _, r := range quoted {
		if r == '\n' || !plain.Unsafe(r) {
			out.WriteRune(r)
			continue
		}
		out.WriteString(`'"$(printf '`)
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&out, `\%03o`, b)
		}
		out.WriteString(`')"'`)
	}
	return out.String()
}
