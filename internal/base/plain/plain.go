// Package plain makes untrusted text safe to put on a terminal.
package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unsafe reports whether a terminal would act on r, or reorder the text around it, rather than show it.
func Unsafe(r rune) bool {
	switch {
	case r < 0xa0:
		return unicode.IsControl(r)
	case r >= 0x2028 && r <= 0x202e, r >= 0x2066 && r <= 0x2069:
		return true
	}
	return false
}

// Text spells out every unsafe character but newline and tab, as in \x1b.
func Text(s string) string {
	return escape(strings.ReplaceAll(s, "\r\n", "\n"), func(r rune) bool { return r != '\n' && r != '\t' && Unsafe(r) }, spell)
}

// Line spells out every unsafe character, so that the text stays on one line.
func Line(s string) string { return escape(s, Unsafe, spell) }

// JSON escapes the unsafe characters that JSON allows inside strings. The value stays the same.
func JSON(s string) string {
	return escape(strings.ToValidUTF8(s, "\ufffd"),
		func(r rune) bool { return r >= 0x7f && Unsafe(r) },
		func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

// Clip cuts s to at most limit bytes, between characters, and marks the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// Summary puts the start of a long text on one line, with single spaces between its words.
func Summary(s string, limit int) string {
	return Line(strings.Join(strings.Fields(Clip(s, limit)), " "))
}

// Count gives a number with its noun: "1 tool", "2 tools".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func spell(r rune) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case r < 0x100:
		return fmt.Sprintf(`\x%02x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

func escape(s string, unsafe func(rune) bool, replace func(rune) string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if unsafe(r) {
			out.WriteString(replace(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
