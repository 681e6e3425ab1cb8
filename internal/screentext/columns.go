// Package screentext turns rows into the text that patterns are matched against, and places in that text back into cells.
package screentext

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Between returns the characters that start in a range of columns, with a space for each blank. Where the range
// starts in the second half of a wide character, that half is a space.
func Between(line screen.Line, start, end int) string {
	var text strings.Builder
	col := start
	for cell := range line.Cells() {
		if cell.Col >= end {
			break
		}
		if cell.Col >= start {
			text.WriteString(cell.Text)
		} else if cell.Col+cell.Width > start {
			text.WriteByte(' ')
		}
		col = max(col, cell.Col+cell.Width)
	}
	return text.String() + strings.Repeat(" ", max(end-col, 0))
}

// Columns returns the cells that hold a range of bytes of a line's text, which is taken to go on in blanks.
func Columns(line screen.Line, from, to int) (start, end int) {
	offset, col := 0, 0
	start = -1
	for cell := range line.Cells() {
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

// StyleAt returns the style of the cell in a column.
func StyleAt(line screen.Line, col int) screen.Style {
	for cell := range line.Cells() {
		if col < cell.Col+cell.Width {
			return cell.Style
		}
	}
	return screen.Style{}
}
