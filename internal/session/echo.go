package session

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// A person's typing never starts a new input, so what is kept of its echo needs a limit.
const maxEchoes = 20_000

// echoes tells the terminal's own echo from what the program writes. The kernel sends both the same way, but it
// echoes input before the program can answer it, so the echo is the first output that repeats the input.
type echoes struct {
	// awaited is the input that has yet to come back, in order: runs of text, and single control characters.
	awaited [][]byte
	// shown is what has come back since the last input.
	shown []echo
}

// echo is where some of it went, in both views.
type echo struct {
	stream streamRange
	cells  []match.Segment
}

func isControl(c byte) bool { return c < ' ' || c == del }

// expect takes input that is about to be written to a terminal that echoes.
func (e *echoes) expect(input []byte) {
	// A key that sends a signal also throws away the echo of what came with it.
	const interrupt, suspend, quit = "\x03", "\x1a", "\x1c"
	input = bytes.Clone(input[max(bytes.LastIndexAny(input, interrupt+suspend+quit), 0):])
	for len(input) > 0 {
		length := slices.IndexFunc(input, isControl)
		if length < 0 {
			length = len(input)
		}
		length = max(length, 1)
		e.awaited, input = append(e.awaited, input[:length]), input[length:]
	}
}

// next finds the first echo in some output. If there is none, both bounds are at its end.
func (e *echoes) next(output []byte) (start, end int) {
	for len(e.awaited) > 0 && isControl(e.awaited[0][0]) {
		control := e.awaited[0][0]
		e.awaited = e.awaited[1:]
		if length := controlEchoLength(control, output); length > 0 {
			return 0, length
		}
	}
	if len(e.awaited) == 0 {
		return len(output), len(output)
	}
	text := e.awaited[0]
	if start = bytes.Index(output, text); start >= 0 {
		e.awaited = e.awaited[1:]
		return start, start + len(text)
	}
	// A read can end in the middle of the echo.
	start = max(len(output)-len(text), 0)
	for !bytes.HasPrefix(text, output[start:]) {
		start++
	}
	e.awaited[0] = text[len(output)-start:]
	return start, len(output)
}

// controlEchoLength says how much of the start of some output is the echo of a control character. Its form depends on
// many of the terminal's settings, and it may have none, so it counts only where it comes at once.
func controlEchoLength(control byte, output []byte) int {
	const killLine, eraseWord, erased = 0x15, 0x17, "\b \b"
	forms := []string{string([]byte{'^', control ^ 0x40}), string([]byte{control})}
	switch control {
	case '\r', '\n':
		forms = append([]string{"\r\n", "\n"}, forms...)
	case del, killLine, eraseWord:
		count := 0
		for bytes.HasPrefix(output[count*len(erased):], []byte(erased)) {
			count++
		}
		forms = append(forms, strings.Repeat(erased, count))
	}
	for _, form := range forms {
		if bytes.HasPrefix(output, []byte(form)) {
			return len(form)
		}
	}
	return 0
}

// show gives output to both views, under the session's lock, and notes where the echo in it goes.
func (s *Session) show(output []byte) {
	for len(output) > 0 {
		start, end := s.echoes.next(output)
		if start > 0 {
			s.writeViews(output[:start])
		}
		if start < end {
			s.showEcho(output[start:end])
		}
		output = output[end:]
	}
}

func (s *Session) writeViews(output []byte) {
	s.stream.write(output)
	s.emulator.Feed(output)
}

func (s *Session) showEcho(output []byte) {
	var shown echo
	before := s.emulator.Snapshot()
	_, shown.stream.start = s.stream.bounds()
	s.writeViews(output)
	_, shown.stream.end = s.stream.bounds()
	shown.cells = s.cellsWrittenSince(before)

	if len(s.echoes.shown) == maxEchoes {
		s.echoes.shown = slices.Delete(s.echoes.shown, 0, maxEchoes/2)
	}
	s.echoes.shown = append(s.echoes.shown, shown)
	for _, search := range s.searches {
		if search.NewOnly {
			search.newEchoes = append(search.newEchoes, shown)
		}
	}
}

// cellsWrittenSince gives the cells from an earlier screen's cursor to the present one, in lines that may have
// scrolled.
func (s *Session) cellsWrittenSince(before *screen.Snapshot) []match.Segment {
	now := s.emulator.Snapshot()
	lines := append(s.emulator.AppendHistory(nil, before.HistoryEnd, now.HistoryEnd), now.Rows[:now.Cursor.Row+1]...)
	firstID := before.Rows[before.Cursor.Row].ID()
	var cells []match.Segment
	for _, line := range slices.Backward(lines) {
		segment := match.Segment{Line: line, End: now.Width}
		if cells == nil {
			segment.End = columnOf(now.Cursor)
		}
		if line.ID() == firstID {
			segment.Start = columnOf(before.Cursor)
			return append(cells, segment)
		}
		cells = append(cells, segment)
	}
	return cells
}

// columnOf is past the last column while the cursor waits to wrap.
func columnOf(cursor screen.Cursor) int {
	if cursor.PendingWrap {
		return cursor.Col + 1
	}
	return cursor.Col
}

// streamRange is a part of the stream, by its offsets.
type streamRange struct{ start, end uint64 }

// streamRanges are in order, and do not touch.
type streamRanges []streamRange

func (r *streamRanges) add(next streamRange) {
	if last := len(*r) - 1; last >= 0 && (*r)[last].end >= next.start {
		(*r)[last].end = next.end
		return
	}
	*r = append(*r, next)
}

func (r streamRanges) hold(part streamRange) bool {
	i := sort.Search(len(r), func(i int) bool { return r[i].end >= part.end })
	return i < len(r) && r[i].start <= part.start
}
