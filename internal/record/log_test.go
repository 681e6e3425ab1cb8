package record

import (
	"fmt"
	"strings"
	"testing"
)

func TestALogGivesEachLineOnceAndAsPlainText(t *testing.T) {
	tail := LogTail{Source: "log"}
	for _, c := range []struct{ added, taken, last string }{
		{"", "log:", "log:"},
		{"\x1b[31mred\x1b[m\r\nhal", "log:\n  red", "log:\n  red\n  hal"},
		{"f\n", "log:\n  half", "log:\n  red\n  half"},
		{"1\n10%\r100%\nbell\a\xff\n", "log, after 1 earlier line:\n  100%\n  bell\\x07\ufffd",
			"log, after 3 earlier lines:\n  100%\n  bell\\x07\ufffd"},
	} {
		tail.Add([]byte(c.added))
		if taken, last := tail.TakeNew(2).String(), tail.Last(2).String(); taken != c.taken || last != c.last {
			t.Errorf("after %q: took %q, and the last are %q", c.added, taken, last)
		}
	}
}

func TestALogKeepsOnlyItsEnd(t *testing.T) {
	var tail LogTail
	for i := range 100_000 {
		tail.Add(fmt.Appendf(nil, "line %d\n", i))
	}
	if log := tail.TakeNew(1); log.Omitted != 99_999 || log.Lines[0] != "line 99999" {
		t.Errorf("got %+v", log)
	}
	tail.Add([]byte(strings.Repeat("x", 1<<20)))
	if log := tail.Last(1); len(tail.text) > 2*logTailBytes || log.Lines[0] != strings.Repeat("x", maxLogLine)+"…" {
		t.Errorf("it keeps %d bytes, and gives %.2000v", len(tail.text), log)
	}
}
