package match

import (
	"iter"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// CellsFrom yields a line's cells from a column on, and then blanks up to the column padTo. Where it starts in the
// second half of a wide character, that half is a blank.
func CellsFrom(line screen.Line, start, padTo int) iter.Seq[screen.Cell] {
	return padded(line.Cells(), start, padTo)
}

func padded(cells iter.Seq[screen.Cell], start, padTo int) iter.Seq[screen.Cell] {
	return func(yield func(screen.Cell) bool) {
		col := start
		for cell := range cells {
			if cell.Col+cell.Width <= start {
				continue
			}
			if cell.Col < start {
				cell = screen.Cell{Col: start, Width: 1, Text: " ", Style: cell.Style}
			}
			if col = cell.Col + cell.Width; !yield(cell) {
				return
			}
		}
		for col < padTo && yield(screen.Cell{Col: col, Width: 1, Text: " "}) {
			col++
		}
	}
}

// Between returns the characters that start in a range of columns, with a space for each blank.
func Between(line screen.Line, start, end int) string {
	return textBefore(CellsFrom(line, start, end), end)
}

func textBefore(cells iter.Seq[screen.Cell], end int) string {
	var text strings.Builder
	for cell := range cells {
		if cell.Col >= end {
			break
		}
		text.WriteString(cell.Text)
	}
	return text.String()
}

// Columns returns the cells that hold a range of bytes of a line's text, which is taken to go on in blanks.
func Columns(line screen.Line, from, to int) (start, end int) {
	return columnsOf(line.Cells(), from, to)
}

func columnsOf(cells iter.Seq[screen.Cell], from, to int) (start, end int) {
	offset, col := 0, 0
	start = -1
	for cell := range cells {
		if start >= 0 && offset >= to {
			return start, col
		}
		offset, col = offset+len(cell.Text), cell.Col+cell.Width
		if start < 0 && offset > from {
			start = cell.Col
		}
	}
	if start < 0 {
		start = col + from - offset
	}
	return start, col + max(to-offset, 0)
}
