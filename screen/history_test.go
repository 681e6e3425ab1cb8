package screen

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestWhatEntersHistory(t *testing.T) {
	for _, c := range []struct{ name, output, want string }{
		{"lines that scroll off", lettered + "^[4H\n\n", "abcdef|ghijkl"},
		{"with their wraps", "0123456789x\n\n\n\n", "0123456789~x"},
		{"from a region at the top", lettered + "^[1;2r^[S", "abcdef"},
		{"not from a lower region", lettered + "^[2;4r^[S", ""},
		{"not from between side margins", lettered + "^[?69h^[1;3s^[S", ""},
		{"not from the alternate screen", "^[?1049h" + lettered + "^[S", ""},
		{"ED 2 adds nothing, and ends a wrap into the screen", "abc       x\n\n\n^[2J", "abc"},
		{"ED 3 empties it", lettered + "^[S^[3J^[S", "ghijkl"},
	} {
		t.Run(c.name, func(t *testing.T) { equal(t, "history", picture(allHistory(fed(t, c.output))), c.want) })
	}
}

func TestHistoryKeepsTheNewestLines(t *testing.T) {
	e := start(t, Builtin, 10, 1, "^[31mfirst")
	id := e.Snapshot().Rows[0].ID()
	e.Feed(expand("^[m\r\n"))
	held := allHistory(e)[0]
	for i := 1; i < 25_000; i++ {
		e.Feed(fmt.Appendf(nil, "%d\r\n", i))
	}
	equal(t, "range", fmt.Sprint(e.HistoryRange()), "15000 25000")
	equal(t, "the snapshot's end", e.Snapshot().HistoryEnd, 25_000)
	equal(t, "clamped below", picture(e.AppendHistory(nil, 0, 15_002)), "15000|15001")
	equal(t, "clamped above", picture(e.AppendHistory(nil, 24_999, 1<<63)), "24999")
	equal(t, "a line that was held", fmt.Sprintln(held.ID(), held.Text(), cellAt(held, 0).Style.FG), fmt.Sprintln(id, "first red"))
	e.Feed(expand("^[3J"))
	equal(t, "range after ED 3", fmt.Sprint(e.HistoryRange()), "25000 25000")
}

func TestHistoryIsBoundedInBytes(t *testing.T) {
	e := start(t, Builtin, 10, 1, "^]8;;"+strings.Repeat("x", 4000)+"\a"+strings.Repeat("a\r\n", 6000))
	size := 0
	for _, line := range allHistory(e) {
		size += line.Size()
	}
	if size > maxHistoryBytes || size < maxHistoryBytes*9/10 {
		t.Errorf("history holds %d bytes", size)
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemory(t *testing.T) {
	before := liveHeap()
	e := start(t, Builtin, 80, 24, "")
	if fresh := liveHeap() - before; fresh > 64<<10 {
		t.Errorf("a fresh terminal takes %d bytes", fresh)
	}
	for i := range 30_000 {
		e.Feed(fmt.Appendf(nil, "%080d\r\n", i))
	}
	if full := liveHeap() - before; full > 2e6 {
		t.Errorf("a full history takes %d bytes", full)
	}
	runtime.KeepAlive(e)
}

func TestSteadyOutputHardlyAllocates(t *testing.T) {
	output := bytes.Repeat(expand("^[1;38;5;9mred^[m 日本 e\u0301 👩\u200d👧^[K^[1 q^[?25l\r\n"), 1000)
	e := start(t, Builtin, 80, 24, "^[?2027h")
	lines := make([]Line, 0, maxHistoryLines)
	allocations := testing.AllocsPerRun(20, func() {
		e.Feed(output)
		e.AppendHistory(lines, 0, 1<<63)
	})
	if allocations > 5 {
		t.Errorf("1,000 lines took %v allocations", allocations)
	}
}

func TestResize(t *testing.T) {
	for _, c := range []struct {
		name, output    string
		width, height   int
		history, screen string
		row, col        int
	}{
		{"narrower wraps", "abcdefgh\r\nx", 5, 4, "", "abcde~fgh|x", 2, 1},
		{"wider joins", "0123456789abc\r\nx", 20, 4, "", "0123456789abc|x", 1, 1},
		{"a full row is not joined to the next", "0123456789\r\nx", 20, 4, "", "0123456789|x", 1, 1},
		{"the cursor stays on its character", "0123456789abc^[1;8H", 3, 9, "", "012~345~678~9ab~c", 2, 1},
		{"and after a prompt's blank", "abcdefg ", 5, 4, "", "abcde~fg", 1, 3},
		{"a pending wrap is resolved", "0123456789", 12, 4, "", "0123456789", 0, 10},
		{"wide characters stay whole", "a中文字", 4, 4, "", "a中~文字", 1, 3},
		{"the gap before one closes", "012345678中", 12, 4, "", "012345678中", 0, 11},
		{"coloured blanks start no row", "^[44mab^[K", 4, 4, "", "ab", 0, 2},
		{"overflow goes to history", lettered + "^[4;7H", 4, 4, "abcd~ef|ghij~kl", "mnop~qr|stuv~wx", 3, 2},
		{"shorter drops blank rows first", "a\r\nb", 10, 2, "", "a|b", 1, 1},
		{"shorter keeps the cursor's row", lettered + "^[2H", 10, 2, "abcdef", "ghijkl|mnopqr", 0, 0},
		{"taller brings history back", "1\r\n2\r\n3\r\n4\r\n5\r\n6", 10, 5, "1", "2|3|4|5|6", 4, 1},
		{"but not onto a cleared screen", "1\n\n\n\n^[2J^[Hx", 10, 5, "1", "x", 0, 1},
		{"the alternate screen is cut", "^[?1049h0123中6789x", 5, 2, "", "0123|x", 1, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := fed(t, c.output)
			e.Resize(c.width, c.height)
			s := e.Snapshot()
			equal(t, "history", picture(allHistory(e)), c.history)
			equal(t, "screen", picture(s.Rows), c.screen)
			equal(t, "cursor", position{s.Cursor.Row, s.Cursor.Col}, position{c.row, c.col})
			checkInvariants(t, e)
		})
	}
}

func TestResizeUnderTheAlternateScreen(t *testing.T) {
	e := fed(t, "^[31m^]8;;a\aabcdefgh^[?1049h^[4;9H")
	id := e.Snapshot().Covered[0].ID()
	e.Resize(5, 4)
	e.Feed(expand("^[?1049lx"))
	rows := e.Snapshot().Rows
	equal(t, "screen", picture(rows), "abcde~fghx")
	equal(t, "style", cellAt(rows[1], 0).Style, Style{FG: IndexedColor(1), Link: "a"})
	equal(t, "ID", rows[0].ID(), id)
}

func TestResizeBetweenTheLimits(t *testing.T) {
	e := start(t, Builtin, MaxWidth, MaxHeight, strings.Repeat("0123456789", 3000))
	e.Resize(0, -1)
	equal(t, "smallest", e.Snapshot().Text(), "9")
	equal(t, "history", len(allHistory(e)), maxHistoryLines)
	e.Resize(5000, 5000)
	s := e.Snapshot()
	equal(t, "largest", position{s.Height, s.Width}, position{MaxHeight, MaxWidth})
	equal(t, "cursor", position{s.Cursor.Row, s.Cursor.Col}, position{10, 1})
}
