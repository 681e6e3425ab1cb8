package snapfile

import (
	"iter"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Picture is what a snapshot file says of a screen.
type Picture struct {
	width, height int
	styled        bool
	rows          []row         // height of them
	images        []placedImage // only if styled
	// These are known only of a live screen. hidden counts from the corner of area.
	area   match.Rect
	hidden []match.Rect
}

type row struct {
	cells   []cell
	wrapped bool // known only of a live screen
	spans   []span
}

// cell is a character. Masking makes its text as many blanks as it is wide.
type cell struct {
	text       string
	col, width int
	masked     bool
}

func (c cell) isBlank() bool { return strings.Trim(c.text, " ") == "" }

func (c *cell) blank() { c.text, c.masked = "  "[:min(c.width, 2)], true }

// span gives the columns from first through last one look.
type span struct {
	first, last int
	look
}

// look is a style, or the lack of any that could be compared.
type look struct {
	style  screen.Style
	masked bool
}

// Capture takes the part of a screen that is in scope. Its errors are those of Scope.On.
func Capture(snap *screen.Snapshot, scope match.Scope, styled bool) (*Picture, error) {
	area, hidden, err := scope.On(snap)
	if err != nil {
		return nil, err
	}
	p := &Picture{width: area.Width(), height: area.Height(), styled: styled, rows: make([]row, area.Height()), area: area}
	lines := snap.Rows[area.Top:area.Bottom]
	for y, line := range lines {
		p.rows[y].wrapped = line.Wrapped() && p.width == snap.Width
		for c := range p.cellsOf(line) {
			p.rows[y].cells = append(p.rows[y].cells, cell{text: c.Text, col: c.Col - area.Left, width: min(c.Width, area.Right-c.Col)})
		}
	}
	for _, rect := range hidden {
		p.hidden = append(p.hidden, match.Rect{Top: rect.Top - area.Top, Left: rect.Left - area.Left, Bottom: rect.Bottom - area.Top, Right: rect.Right - area.Left})
	}
	p.mask(scope.Masks)
	p.hide(p.hidden)
	if styled {
		p.captureImages(snap)
		for y, line := range lines {
			p.rows[y].findSpans(match.CellsFrom(line, area.Left, area.Right))
		}
	}
	return p, nil
}

// cellsOf yields those of a line that start in the area.
func (p *Picture) cellsOf(line screen.Line) iter.Seq[screen.Cell] {
	return func(yield func(screen.Cell) bool) {
		for c := range match.CellsFrom(line, p.area.Left, 0) {
			if c.Col >= p.area.Right || !yield(c) {
				return
			}
		}
	}
}

// Area is where on the screen the picture was taken.
func (p *Picture) Area() match.Rect { return p.area }

// hide blanks every cell that a rectangle touches.
func (p *Picture) hide(rects []match.Rect) {
	for _, rect := range rects {
		for y := rect.Top; y < min(rect.Bottom, p.height); y++ {
			r := &p.rows[y]
			for col := r.end(); col < min(rect.Right, p.width); col++ {
				r.cells = append(r.cells, cell{text: " ", col: col, width: 1})
			}
			for x := range r.cells {
				if c := &r.cells[x]; c.col < rect.Right && c.col+c.width > rect.Left {
					c.blank()
				}
			}
		}
	}
}

// layOut cuts a stored row into cells. The file does not say how wide they were, which matters only to masks.
func layOut(text string) []cell {
	var cells []cell
	col := 0
	for graphemes := displaywidth.StringGraphemes(text); graphemes.Next(); {
		width := max(graphemes.Width(), 1)
		cells = append(cells, cell{text: graphemes.Value(), col: col, width: width})
		col += width
	}
	return cells
}

// text gives the characters from column first through last, without trailing blanks.
func (r row) text(first, last int) string {
	start, _ := slices.BinarySearchFunc(r.cells, first, func(c cell, col int) int { return c.col - col })
	var text strings.Builder
	for _, c := range r.cells[start:] {
		if c.col > last {
			break
		}
		text.WriteString(c.text)
	}
	return strings.TrimRight(text.String(), " ")
}

func (r row) wholeText() string { return r.text(0, r.end()) }

// end is the column after the last cell.
func (r row) end() int {
	if len(r.cells) == 0 {
		return 0
	}
	last := r.cells[len(r.cells)-1]
	return last.col + last.width
}

// mask blanks every cell that a match touches. All patterns see the same text, with soft-wrapped rows joined.
func (p *Picture) mask(patterns []*match.Pattern) {
	if len(patterns) == 0 {
		return
	}
	var text []byte
	var owners []*cell // of each byte
	for _, r := range p.rows {
		end := len(r.cells)
		for !r.wrapped && end > 0 && r.cells[end-1].isBlank() {
			end--
		}
		for x := range end {
			text = append(text, r.cells[x].text...)
			for len(owners) < len(text) {
				owners = append(owners, &r.cells[x])
			}
		}
		if !r.wrapped {
			text, owners = append(text, '\n'), append(owners, nil)
		}
	}
	for _, pattern := range patterns {
		pattern.Cover(text, func(start, end int) {
			for _, c := range owners[start:end] {
				if c != nil {
					c.blank()
				}
			}
		})
	}
}

// findSpans makes as few spans as it can: one goes on across blanks on which its style would look the same.
func (r *row) findSpans(cells iter.Seq[screen.Cell]) {
	var spans []span
	x := 0
	for styled := range cells {
		if x == len(r.cells) {
			break
		}
		c := r.cells[x]
		x++
		next := span{first: c.col, last: c.col + c.width - 1, look: look{style: styled.Style}}
		if c.masked {
			next.look = look{masked: true}
		} else if c.isBlank() {
			next.style = match.OnBlank(next.style)
		}
		switch n := len(spans); {
		case n > 0 && spans[n-1].look == next.look:
			spans[n-1].last = next.last
		case n > 1 && !next.masked && spans[n-2].look == next.look && spans[n-1].look == look{style: match.OnBlank(next.style)} &&
			r.text(spans[n-1].first, spans[n-1].last) == "":
			spans = spans[:n-1]
			spans[n-2].last = next.last
		default:
			spans = append(spans, next)
		}
	}
	r.spans = slices.DeleteFunc(spans, func(s span) bool { return s.look == look{} })
}
