package match

import (
	"strings"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// grid is a screen whose cells can be reached by position.
type grid struct {
	width, height int
	// usual is the background of a cell without a style.
	usual background
	cells []gridCell
}

// gridCell has the first character of its text. A wide one fills two.
type gridCell struct {
	char rune
	bg   background
}

// background tells a colour that the program chose from the same one by default, which shows where a widget ends.
type background struct {
	screen.RGB
	painted bool
}

func gridOf(snapshot *screen.Snapshot) *grid {
	g := &grid{width: snapshot.Width, height: snapshot.Height, cells: make([]gridCell, snapshot.Width*snapshot.Height)}
	_, g.usual.RGB = Colors(snapshot, screen.Style{})
	var style screen.Style
	bg := g.usual
	for y, line := range snapshot.Rows {
		row, x := g.row(y), 0
		for cell := range line.Cells() {
			if cell.Style.BG != style.BG || cell.Style.Attrs != style.Attrs || cell.Style.FG != style.FG {
				style = cell.Style
				_, bg.RGB = Colors(snapshot, style)
				bg.painted = style.BG != 0 || style.Attrs&screen.Reverse != 0
			}
			char := FirstChar(cell.Text)
			for ; x < min(cell.Col+cell.Width, g.width); x++ {
				row[x] = gridCell{char, bg}
			}
		}
		for ; x < g.width; x++ {
			row[x] = gridCell{' ', g.usual}
		}
	}
	return g
}

func (g *grid) row(y int) []gridCell { return g.cells[y*g.width:][:g.width] }

// charAt gives a blank for a place off the screen.
func (g *grid) charAt(y, x int) rune {
	if y < 0 || y >= g.height || x < 0 || x >= g.width {
		return ' '
	}
	return g.cells[y*g.width+x].char
}

// FirstChar gives the character that a cell's text starts with, and a space for any blank.
func FirstChar(text string) rune {
	if len(text) == 1 {
		return rune(text[0])
	}
	if char, _ := utf8.DecodeRuneInString(text); !IsBlank(text) {
		return char
	}
	return ' '
}

// IsBlank says whether a cell's text is a space, breaking or not.
func IsBlank(text string) bool {
	if len(text) > 1 {
		text = strings.TrimRightFunc(text, isInvisible)
	}
	return text == " " || text == "\u00a0"
}

// IsLine says whether a character is one that borders and bars are drawn with: a line or a block.
func IsLine(char rune) bool { return '─' <= char && char <= '▟' }
