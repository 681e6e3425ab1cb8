package snapfile

import (
	"image"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Comparison gives the file and the screen for drawing, each with only what was compared. It is nil unless they differed.
func (o Outcome) Comparison(palette *screen.Palette) *record.Comparison {
	if o.want == nil {
		return nil
	}
	styled, width := o.want.styled && o.got.styled, max(o.want.width, o.got.width)
	c := &record.Comparison{Expected: o.want.draw(o.got, styled, palette), Actual: o.got.draw(o.got, styled, palette)}
	imageCells := cellsOfDifferingImages(o.want, o.got)
	for _, y := range rowsWithAnyDifference(o.want, o.got) {
		want, got := o.want.row(y).columns(width, styled), o.got.row(y).columns(width, styled)
		for x := range width {
			a, b := want[x], got[x]
			inImage := imageCells[y] != nil && imageCells[y][x]
			if !inImage && a.text == b.text && (a.look == b.look || a.masked || b.masked) {
				continue
			}
			if last := len(c.Differing) - 1; last >= 0 && c.Differing[last].Row == y && c.Differing[last].Col+c.Differing[last].Width == x {
				c.Differing[last].Width++
			} else {
				c.Differing = append(c.Differing, record.Cells{Row: y, Col: x, Width: 1})
			}
		}
	}
	return c
}

// column is what stands at one. Both halves of a wide character have its text.
type column struct {
	text       string
	secondHalf bool
	look
}

func (r row) columns(width int, styled bool) []column {
	columns := make([]column, width)
	for x, l := range r.looks(width) {
		if columns[x] = (column{text: " ", look: l}); !styled {
			columns[x].style = screen.Style{}
		}
	}
	for _, c := range r.cells {
		for x := c.col; x < min(c.col+c.width, width) && !c.isBlank(); x++ {
			columns[x].text, columns[x].secondHalf = c.text, x > c.col
		}
	}
	for x := range columns {
		if columns[x].text == " " {
			columns[x].style = match.OnBlank(columns[x].style)
		}
	}
	return columns
}

// draw takes the pixels of pictures from the live screen. One that is known only by its hash becomes a shaded box.
func (p *Picture) draw(live *Picture, styled bool, palette *screen.Palette) *screen.Snapshot {
	var images []screen.Image
	var unknown []image.Rectangle
	if styled {
		images, unknown = p.drawnImages(live)
	}
	rows := make([][]screen.Cell, p.height)
	for y, r := range p.rows {
		for x, c := range r.columns(p.width, styled) {
			if c.masked {
				c.text, c.style = "░", screen.Style{Attrs: screen.Dim}
			}
			if c.text == " " && slices.ContainsFunc(unknown, image.Pt(x, y).In) {
				c.text = "▒"
			}
			if !c.secondHalf && (c.text != " " || c.style != screen.Style{}) {
				rows[y] = append(rows[y], screen.Cell{Col: x, Text: c.text, Style: c.style})
			}
		}
	}
	drawn := render.Compose(p.width, rows, palette)
	drawn.Images = images
	return drawn
}
