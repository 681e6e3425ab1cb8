package render

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// cropping is the part of a screen that a terminal has room for.
type cropping struct {
	top, end int
	// notice is blank if all fits, or if there is no row to spare.
	notice row
}

func (c cropping) holds(row int) bool { return c.top <= row && row < c.end }

// crop prefers the rows that end at the cursor, and then those from the top, unless others show twice as much text.
func (p *Painter) crop(rows []screen.Line, cursor screen.Cursor) cropping {
	if len(rows) <= p.height && p.sessionWidth <= p.width {
		return cropping{end: len(rows)}
	}
	room := min(max(p.height-1, 1), len(rows))
	// before[i] counts the letters and digits that would show in the rows above row i.
	before := make([]int, len(rows)+1)
	for i, line := range rows {
		before[i+1] = before[i]
		for cell := range line.Cells() {
			if cell.Col < p.width && strings.ContainsFunc(cell.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
				before[i+1]++
			}
		}
	}
	text := func(top int) int { return before[top+room] - before[top] }
	fullest := 0
	for top := range len(rows) - room + 1 {
		if text(top) > text(fullest) {
			fullest = top
		}
	}
	shown := cropping{top: fullest}
	if atCursor := max(cursor.Row+1-room, 0); cursor.Visible && 2*text(atCursor) >= text(fullest) {
		shown.top = atCursor
	} else if 2*text(0) >= text(fullest) {
		shown.top = 0
	}
	if shown.end = shown.top + room; p.height > 1 {
		notice := fmt.Sprintf("cropped: rows %d-%d of a %dx%d screen", shown.top, shown.end-1, p.sessionWidth, len(rows))
		shown.notice = row{ansi: fmt.Sprintf("\x1b[7m%.*s\x1b[m", p.width, notice), full: len(notice) >= p.width}
	}
	return shown
}
