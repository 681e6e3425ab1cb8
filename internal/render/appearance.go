package render

import (
	"iter"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// metrics is the size of a cell in pixels, from which all else in a picture follows.
type metrics struct{ width, height int }

const (
	fullCellWidth = 10
	// Model providers refuse longer images.
	longestSide = 8000
)

func cellOfWidth(width int) metrics { return metrics{width, 2 * width} }

// fitCells shrinks cells, down to leastWidth, until a picture has maxPixels or fewer.
func fitCells(cols, rows, maxPixels, maxSide, leastWidth int) metrics {
	for m := cellOfWidth(fullCellWidth); ; m = cellOfWidth(m.width - 1) {
		width, height := m.pictureSize(cols, rows)
		if m.width == leastWidth || width*height <= maxPixels && max(width, height) <= maxSide {
			return m
		}
	}
}

func (m metrics) baseline() int { return m.height * 3 / 4 }
func (m metrics) margin() int   { return m.width }

// pictureSize is the size in pixels of a screen with its margin.
func (m metrics) pictureSize(cols, rows int) (width, height int) {
	return cols*m.width + 2*m.margin(), rows*m.height + 2*m.margin()
}

// fontSize makes a monospace font, whose characters are 0.602 em wide, fill the cell.
func (m metrics) fontSize() float32 { return float32(m.width) / 0.602 }

// appearance is a style as it is drawn: the palette, reverse video, dimming and the cursor are worked in.
type appearance struct {
	fg, bg, underlineColor, cursorColor screen.RGB
	attrs                               screen.Attrs
	underline                           screen.Underline
	cursor                              rune // the shape of a cursor that is drawn over the cell, or 0
	link                                string
}

type drawnCell struct {
	col, width int
	text       string
	appearance
}

// defaultColors gives the colours of a cell without a style.
func defaultColors(snap *screen.Snapshot) (fg, bg screen.RGB) {
	return match.Colors(snap, screen.Style{})
}

// drawnCells yields a row from column 0 through its last cell that shows anything, which may be the cursor's.
func drawnCells(snap *screen.Snapshot, row int) iter.Seq[drawnCell] {
	return func(yield func(drawnCell) bool) {
		cursorCol := -1
		if snap.Cursor.Visible && snap.Cursor.Row == row {
			cursorCol = snap.Cursor.Col
		}
		next := 0
		emit := func(cell screen.Cell) bool {
			drawn := drawnCell{cell.Col, cell.Width, cell.Text, resolve(snap, cell.Style)}
			if cell.Style.Attrs&screen.Hidden != 0 {
				drawn.text = strings.Repeat(" ", cell.Width)
			}
			if next = cell.Col + cell.Width; cell.Col <= cursorCol && cursorCol < next {
				drawn.addCursor(snap)
			}
			return yield(drawn)
		}
		for cell := range snap.Rows[row].Cells() {
			if !emit(cell) {
				return
			}
		}
		for next <= cursorCol && emit(screen.Cell{Col: next, Width: 1, Text: " "}) {
		}
	}
}

func resolve(snap *screen.Snapshot, style screen.Style) appearance {
	fg, bg := match.Colors(snap, style)
	if style.Attrs&screen.Hidden != 0 {
		return appearance{fg: fg, bg: bg}
	}
	return appearance{
		fg: fg, bg: bg, underlineColor: match.ValueOf(snap, style.UnderlineColor, fg),
		attrs: style.Attrs, underline: style.Underline, link: style.Link,
	}
}

func mix(under, over, opacity uint8) uint8 {
	return uint8((uint32(under)*uint32(0xff-opacity) + uint32(over)*uint32(opacity)) / 0xff)
}

func (a *appearance) addCursor(snap *screen.Snapshot) {
	a.cursorColor = snap.Palette.Cursor
	if a.cursorColor == a.bg {
		a.cursorColor = a.fg
	}
	switch snap.Cursor.Shape {
	case screen.CursorUnderline:
		a.cursor = underlineCursorShape
	case screen.CursorBar:
		a.cursor = barCursorShape
	default:
		a.fg, a.underlineColor, a.bg = a.bg, a.bg, a.cursorColor
	}
}

// overlay is a shape that is drawn over one column of a cell.
type overlay struct {
	shape rune
	col   int
	color screen.RGB
}

// appendOverlays lists a cell's underline, strike, overline and cursor.
func (c *drawnCell) appendOverlays(dst []overlay) []overlay {
	for col := c.col; col < c.col+c.width; col++ {
		if c.underline != screen.NoUnderline {
			dst = append(dst, overlay{underlineShapes + rune(c.underline), col, c.underlineColor})
		}
		if c.attrs&screen.Strike != 0 {
			dst = append(dst, overlay{strikeShape, col, c.fg})
		}
		if c.attrs&screen.Overline != 0 {
			dst = append(dst, overlay{overlineShape, col, c.fg})
		}
		if c.cursor == underlineCursorShape || c.cursor != 0 && col == c.col {
			dst = append(dst, overlay{c.cursor, col, c.cursorColor})
		}
	}
	return dst
}
