package session

import (
	"bytes"
	"testing"
)

func streamOf(chunks ...[]byte) string {
	var s stream
	for _, chunk := range chunks {
		s.write(chunk)
	}
	text, _, _ := s.appendFrom(nil, 0)
	return string(text)
}

var streamCases = map[string]string{
	"Do\x1b[1Cyou\x1b[C\x1b[1m\x1b[Ctrust\x1b[5C\r\nit": "Do you  trust\nit",
	"日本\x1b[6Gb\r\x1b[8Cc":                              "日本 b  c",
	"\x1b[3;5Ha\x1b[3;6Hb\x1b[3;9Hc\x1b[4;1Hd":          "ab  c\nd",
	"a\r\n\x1b[4Cb\x1b[Ac\x1b[Dd":                       "a\nb\ncd",
	"a\r\nb\r\r\nc":                                     "a\nb\nc",
	"⠙\x1b[1G\x1b[0K⠹\x1b[1G\x1b[0Kdone":                "⠙\r⠹\rdone",
	"a\r\x1b[K\nb":                                      "a\nb",
	"a\n\rb":                                            "a\nb",
	"10%\r20%\b\t":                                      "10%\r20%\b\t",
	"a\x1b[1;31mb\x1b(0c\x1b7d\x07\x00e":                "abcde",
	"a\x1b]0;✳ t\x07b\x1b]8;;x\x1b\\c":                  "abc",
	"a\x1bPq\x07x\x1b\\b\x1b_G\x1b\\c\x1b[1\x18d":       "abcd",
	"a\x1b[1\n;2Hb":                                     "a\nb",
	"é\xe6\x97":                                         "é",
	"a\x1b[?2026hb\x1b[?2026lc\x1b[?2026hd\x1b[?2026he": "abc",
}

func TestTheStreamIsTextWithoutSequences(t *testing.T) {
	for output, want := range streamCases {
		if got := streamOf([]byte(output)); got != want {
			t.Errorf("%q gave %q, want %q", output, got, want)
		}
	}
}

func TestTheStreamKeepsItsLastMebibyte(t *testing.T) {
	var s stream
	for i := range 1000 {
		s.write(bytes.Repeat([]byte{'a' + byte(i%26)}, 4096))
	}
	text, end, dropped := s.appendFrom(nil, 0)
	if len(text) != streamLimit || end != 4096000 || !dropped || text[len(text)-1] != 'a'+999%26 || cap(s.data) > streamLimit+streamSlack {
		t.Errorf("%d bytes in %d, to offset %d, dropped %v", len(text), cap(s.data), end, dropped)
	}
}

func FuzzStreamIgnoresSplits(f *testing.F) {
	for output := range streamCases {
		f.Add([]byte(output), uint(3))
	}
	f.Fuzz(func(t *testing.T, output []byte, split uint) {
		at := split % uint(len(output)+1)
		whole, parts := streamOf(output), streamOf(output[:at], output[at:])
		if whole != parts || bytes.ContainsAny([]byte(whole), "\x1b\x07") {
			t.Errorf("whole %q, in parts %q", whole, parts)
		}
	})
}
