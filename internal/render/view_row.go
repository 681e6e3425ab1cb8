package render

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// viewRow is a row as a view tells of it.
type viewRow struct {
	line screen.Line
	// marked is the text with guillemets around the highlights, and without trailing blanks.
	marked     string
	highlights []match.Highlight
	stretches  []stretch
	// unseen says that the row was cut from the view.
	unseen bool
}

// stretch is cells of a row in one style. It goes on over blanks that look as they would in that style.
type stretch struct {
	row, start, end int
	// from and to are the bytes of its text in the line's.
	from, to int
	look
	highlighted bool
}

// look is what a note groups stretches by.
type look struct {
	style screen.Style
	ink   inkKind
}

// inkKind is what a stretch is drawn with.
type inkKind uint8

const (
	inkText inkKind = iota
	inkLines
	inkNone
)

func inkOf(text string) inkKind {
	if match.IsBlank(text) {
		return inkNone
	}
	if char, _ := utf8.DecodeRuneInString(text); match.IsLine(char) {
		return inkLines
	}
	return inkText
}

func readRow(line screen.Line, y int, highlights []match.Highlight) viewRow {
	row := viewRow{line: line, highlights: highlights}
	marked := make([]byte, 0, len(line.Text())+4*len(highlights))
	inside := false
	// open says that the last stretch can go on.
	open, offset := false, 0
	for cell := range line.Cells() {
		if !inside && len(highlights) > 0 && cell.Col >= highlights[0].Start {
			marked, inside, open = append(marked, "«"...), true, false
		}
		marked = append(marked, cell.Text...)
		next := stretch{y, cell.Col, cell.Col + cell.Width, offset, offset + len(cell.Text), look{cell.Style, inkOf(cell.Text)}, inside}
		if offset = next.to; next.ink == inkNone {
			next.style = match.OnBlank(next.style)
		}
		switch last := len(row.stretches) - 1; {
		case open && row.stretches[last].look == next.look:
			row.stretches[last].end, row.stretches[last].to = next.end, next.to
		case open && next.ink == inkNone && match.OnBlank(row.stretches[last].style) == next.style:
			// Where a background ends is part of how the row looks.
			if next.style != (screen.Style{}) {
				row.stretches[last].end = next.end
			}
		case next.look == look{ink: inkNone}:
			open = false
		default:
			row.stretches, open = append(row.stretches, next), true
		}
		if inside && next.end >= highlights[0].End {
			marked, highlights, inside, open = append(marked, "»"...), highlights[1:], false, false
		}
	}
	marked = bytes.TrimRight(marked, " ")
	// A bar's padding up to the edge says nothing, unless it is all there is.
	if text, closed := bytes.CutSuffix(marked, []byte(" »")); closed && len(row.highlights) > 0 {
		if text = bytes.TrimRight(text, " "); !bytes.HasSuffix(text, []byte("«")) {
			marked = append(text, "»"...)
		}
	}
	row.marked = string(marked)
	return row
}

// size is about what the row takes in a view.
func (r *viewRow) size() int { return len(`\n123|`) + len(r.marked) }

func (r *viewRow) looksLike(other *viewRow) bool {
	return !other.unseen && r.marked == other.marked && slices.Equal(r.stretches, other.stretches)
}

// stretchAt gives the stretch that holds a column, or nil.
func (r *viewRow) stretchAt(col int) *stretch {
	i, _ := slices.BinarySearchFunc(r.stretches, col, func(s stretch, col int) int { return s.end - 1 - col })
	if i == len(r.stretches) || r.stretches[i].start > col {
		return nil
	}
	return &r.stretches[i]
}
