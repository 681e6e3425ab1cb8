package render

import (
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Framed gives the screen's text with its size, cursor, row numbers and highlights, and no final newline.
func Framed(snapshot *screen.Snapshot) string {
	snapshot, placeholders := withoutPlaceholders(snapshot)
	var frame strings.Builder
	fmt.Fprintf(&frame, "    ┌─ screen %dx%d, cursor at row %d, col %d\n", snapshot.Width, snapshot.Height, snapshot.Cursor.Row, snapshot.Cursor.Col)
	snapshot, _ = withoutPlaceholders(snapshot)
	var rows []string
	for y, highlights := range match.Highlights(snapshot) {
		rows = append(rows, readRow(snapshot.Rows[y], y, highlights, 0).marked)
	}
	for row, text := range strings.Split(strings.TrimRight(strings.Join(rows, "\n"), "\n"), "\n") {
		fmt.Fprintf(&frame, "%3d │%s\n", row, text)
	}
	for _, note := range append(imageNotes(viewImages(snapshot), nil, true), placeholderNotes(placeholders)...) {
		frame.WriteString("    ├─ " + note + "\n")
	}
	frame.WriteString("    └─")
	return frame.String()
}
