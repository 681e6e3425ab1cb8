package match

import (
	"bytes"
	"iter"
	"sort"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Text is scrollback followed by a screen. Soft-wrapped rows are joined. Lines lose their trailing blanks, except that
// the cursor's row keeps them up to the cursor. The zero value is ready for Build, which reuses its memory.
type Text struct {
	Bytes   []byte
	history []screen.Line
	rows    []screen.Line
	// starts holds where each row begins in Bytes, history first.
	starts []int32
	// In the text of an area, top is the first row's number, and skipped holds the bytes of each row left of the area.
	top     int
	skipped []int

	index cellIndex
}

// TextOf returns the text of a screen and the history above it.
func TextOf(history []screen.Line, snapshot *screen.Snapshot) *Text {
	var text Text
	text.Build(history, snapshot)
	return &text
}

// Build replaces the text.
func (t *Text) Build(history []screen.Line, snapshot *screen.Snapshot) {
	t.Bytes, t.starts, t.history, t.rows = t.Bytes[:0], t.starts[:0], history, snapshot.Rows
	t.top, t.skipped = 0, nil
	for i := range history {
		t.startRow(history[i])
		// The line that history ends in goes on in the main screen, not the alternate one.
		if !history[i].Wrapped() || i == len(history)-1 && snapshot.Modes.AltScreen {
			t.endLine(0)
		}
	}
	last, keep := len(snapshot.Rows)-1, 0
	for last > max(snapshot.Cursor.Row, 0) && snapshot.Rows[last].Text() == "" {
		last--
	}
	for row, line := range snapshot.Rows[:last+1] {
		t.startRow(line)
		if row == snapshot.Cursor.Row {
			keep = t.padToCursor(line, snapshot.Cursor)
		}
		if !line.Wrapped() || row == last {
			t.endLine(keep)
		}
	}
	t.Bytes = t.Bytes[:len(t.Bytes)-1]
}

// buildWithin replaces the text by that of an area. Rows are joined only where it has the screen's whole width.
func (t *Text) buildWithin(snapshot *screen.Snapshot, area region) {
	part := *snapshot
	part.Rows, part.Cursor.Row = snapshot.Rows[area.Top:area.Bottom], snapshot.Cursor.Row-area.Top
	if area.Width() == snapshot.Width {
		t.Build(nil, &part)
		t.top = area.Top
		return
	}
	*t = Text{Bytes: t.Bytes[:0], rows: part.Rows, top: area.Top, skipped: make([]int, area.Height())}
	for row, line := range t.rows {
		t.starts = append(t.starts, int32(len(t.Bytes)))
		left, right := area.columns(area.Top + row)
		keep := 0
		for cell := range padded(line.Cells(), 0, right) {
			if cell.Col >= right {
				break
			}
			if cell.Col < left {
				t.skipped[row] += len(cell.Text)
				continue
			}
			if t.Bytes = append(t.Bytes, cell.Text...); row == part.Cursor.Row && cell.Col < part.Cursor.Col && part.Cursor.Col < right {
				keep = len(t.Bytes)
			}
		}
		t.endLine(keep)
	}
	t.Bytes = t.Bytes[:len(t.Bytes)-1]
}

func (t *Text) startRow(line screen.Line) {
	t.starts = append(t.starts, int32(len(t.Bytes)))
	t.Bytes = append(t.Bytes, line.Text()...)
}

// padToCursor returns the offset of the cursor, up to which blanks are kept.
func (t *Text) padToCursor(line screen.Line, cursor screen.Cursor) int {
	col := cursor.Col
	if cursor.PendingWrap {
		col++
	}
	offset := int(t.starts[len(t.starts)-1]) + len(Between(line, 0, col))
	t.Bytes = append(t.Bytes, bytes.Repeat([]byte{' '}, max(offset-len(t.Bytes), 0))...)
	return offset
}

func (t *Text) endLine(keep int) {
	end := len(t.Bytes)
	for {
		// An invisible character shares the cell before it, which may be a blank.
		visible := len(bytes.TrimRightFunc(t.Bytes[:end], isInvisible))
		if visible <= keep || t.Bytes[visible-1] != ' ' {
			break
		}
		end = max(len(bytes.TrimRight(t.Bytes[:visible], " ")), keep)
	}
	for i := len(t.starts) - 1; i >= 0 && int(t.starts[i]) > end; i-- {
		t.starts[i] = int32(end)
	}
	t.Bytes = append(t.Bytes[:end], '\n')
}

// HistoryBytes is how much of the text is history.
func (t *Text) HistoryBytes() int { return int(t.starts[len(t.history)]) }

// Segment is the part of a match that lies in one row.
type Segment struct {
	Line screen.Line
	// Row is negative in history.
	Row int
	// Start and End are columns; they are equal where only a line end, or nothing, was matched.
	Start, End int
}

// Segments locates a range of Bytes, row by row. It yields at least one.
func (t *Text) Segments(from, to int) iter.Seq[Segment] {
	return func(yield func(Segment) bool) {
		first := sort.Search(len(t.starts), func(i int) bool { return int(t.starts[i]) > from }) - 1
		for i := first; i < len(t.starts) && (i == first || int(t.starts[i]) < to); i++ {
			rowStart, rowEnd := int(t.starts[i]), len(t.Bytes)
			if i+1 < len(t.starts) {
				rowEnd = int(t.starts[i+1])
			}
			rowEnd = rowStart + len(bytes.TrimSuffix(t.Bytes[rowStart:rowEnd], []byte{'\n'}))
			segment := Segment{Row: i - len(t.history)}
			if segment.Row < 0 {
				segment.Line = t.history[i]
			} else {
				segment.Line = t.rows[segment.Row]
			}
			low, high := max(from, rowStart)-rowStart, min(to, rowEnd)-rowStart
			if segment.Row += t.top; t.skipped != nil {
				low, high = low+t.skipped[i], high+t.skipped[i]
			}
			if segment.Start, segment.End = t.index.columns(segment.Line, low, high); low >= high {
				segment.End = segment.Start
			}
			if !yield(segment) {
				return
			}
		}
	}
}

// Cells yields the cells of a segment's row from its start on, with blanks at least up to its end.
func (t *Text) Cells(segment Segment) iter.Seq[screen.Cell] {
	return t.index.cellsFrom(segment.Line, segment.Start, segment.End)
}
