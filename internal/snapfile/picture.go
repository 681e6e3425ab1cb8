package snapfile

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// picture is what a snapshot file says of a screen.
type picture struct {
	width, height int
	styled        bool
	rows          []row // height of them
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

func capture(snap *screen.Snapshot, options Options) *picture {
	p := &picture{width: snap.Width, height: snap.Height, styled: options.Styles, rows: make([]row, len(snap.Rows))}
	for y, line := range snap.Rows {
		p.rows[y].wrapped = line.Wrapped()
		for c := range line.Cells() {
			p.rows[y].cells = append(p.rows[y].cells, cell{text: c.Text, col: c.Col, width: c.Width})
		}
	}
	p.mask(options.Masks)
	if options.Styles {
		for y, line := range snap.Rows {
			p.rows[y].findSpans(line)
		}
	}
	return p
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
func (p *picture) mask(patterns []*match.Pattern) {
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
		pattern.Find(text, 0, func(start, end int) (enough bool) {
			for _, c := range owners[start:end] {
				if c != nil {
					c.text, c.masked = "  "[:min(c.width, 2)], true
				}
			}
			return false
		})
	}
}

// onBlank keeps what shows of a style on a blank. Programs leave the rest to chance: the same screen may be drawn with
// spaces in the last colour used, or by erasing.
func onBlank(style screen.Style) screen.Style {
	if style.Underline != screen.NoUnderline || style.Attrs&(screen.Reverse|screen.Strike|screen.Overline) != 0 {
		return style
	}
	return screen.Style{BG: style.BG, Link: style.Link}
}

// findSpans makes as few spans as it can: one goes on across blanks on which its style would look the same.
func (r *row) findSpans(line screen.Line) {
	var spans []span
	x := 0
	for styled := range line.Cells() {
		c := r.cells[x]
		x++
		next := span{first: c.col, last: c.col + c.width - 1, look: look{style: styled.Style}}
		if c.masked {
			next.look = look{masked: true}
		} else if c.isBlank() {
			next.style = onBlank(next.style)
		}
		switch n := len(spans); {
		case n > 0 && spans[n-1].look == next.look:
			spans[n-1].last = next.last
		case n > 1 && !next.masked && spans[n-2].look == next.look && spans[n-1].look == look{style: onBlank(next.style)} &&
			r.text(spans[n-1].first, spans[n-1].last) == "":
			spans = spans[:n-1]
			spans[n-2].last = next.last
		default:
			spans = append(spans, next)
		}
	}
	r.spans = slices.DeleteFunc(spans, func(s span) bool { return s.look == look{} })
}
