package plain

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestControlCharactersAreSpeltOut(t *testing.T) {
	const hostile = "a\x1b[2J\u009b\u202e\r\n\tb\rc\x9b"
	if got, want := Text(hostile), `a\x1b[2J\x9b\u202e`+"\n\tb"+`\rc`+"\ufffd"; got != want {
		t.Errorf("Text gives %q, want %q", got, want)
	}
	if got, want := Line(hostile), `a\x1b[2J\x9b\u202e\r\n\tb\rc`+"\ufffd"; got != want {
		t.Errorf("Line gives %q, want %q", got, want)
	}
}

func TestAnyBytesBecomeSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := Line(Clip(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")), 20))
		if !utf8.ValidString(line) || strings.ContainsFunc(line, Unsafe) {
			t.Fatalf("%q is not safe", line)
		}
	})
}

func TestEscapedJSONKeepsItsValue(t *testing.T) {
	const text = "\u009b\u007f\u2066é"
	escaped := JSON(`"` + text + `"`)
	var back string
	if err := json.Unmarshal([]byte(escaped), &back); err != nil || back != text || strings.ContainsFunc(escaped, Unsafe) {
		t.Errorf("%q reads back as %q, %v", escaped, back, err)
	}
}
