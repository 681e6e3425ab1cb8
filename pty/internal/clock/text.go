//go:build linux && (amd64 || arm64)

package clock

import (
	"slices"
	"strconv"
)

// field reads the number after a label in a file of /proc. It is 0 if there is none.
func field(text []byte, label string, base int) uint64 {
	value, _ := cutAfter(text, "\n"+label)
	word, _ := firstWord(value)
	number, _ := parseNumber(word, base)
	return number
}

func parseNumber(word []byte, base int) (uint64, bool) {
	number, err := strconv.ParseUint(string(word), base, 64)
	return number, err == nil
}

func cutAfter(text []byte, part string) (rest []byte, found bool) {
	for ; len(text) >= len(part); text = text[1:] {
		if text[0] == part[0] && string(text[:len(part)]) == part {
			return text[len(part):], true
		}
	}
	return nil, false
}

func isSeparator(c byte) bool { return c <= ' ' || c == '(' || c == ',' || c == ')' }

func firstWord(text []byte) (word, rest []byte) {
	for len(text) > 0 && isSeparator(text[0]) {
		text = text[1:]
	}
	if end := slices.IndexFunc(text, isSeparator); end >= 0 {
		return text[:end], text[end:]
	}
	return text, nil
}

func hasPrefix(text, prefix string) bool {
	return len(text) >= len(prefix) && text[:len(prefix)] == prefix
}
