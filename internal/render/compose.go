package render

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Compose makes a screen from rows of cells, with no cursor. It is nil if the size is not one that a screen can have.
func Compose(width int, rows [][]screen.Cell, palette *screen.Palette) *screen.Snapshot {
	terminal, err := screen.New(screen.Builtin, width, len(rows))
	if err != nil {
		return nil
	}
	output := []byte(hideCursor + wrapOff)
	var style screen.Style
	for row, cells := range rows {
		for _, cell := range cells {
			output = fmt.Appendf(output, "\x1b[%d;%dH", row+1, cell.Col+1)
			output, style = append(appendStyleChange(output, style, cell.Style), strings.Map(withoutControl, cell.Text)...), cell.Style
		}
	}
	terminal.Feed(output)
	composed := *terminal.Snapshot()
	composed.Palette = palette
	return &composed
}

func withoutControl(r rune) rune {
	if unicode.IsControl(r) {
		return unicode.ReplacementChar
	}
	return r
}
