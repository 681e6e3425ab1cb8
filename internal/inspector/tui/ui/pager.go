package ui

import "fmt"

// A Pager scrolls through lines, which it wraps to the width that it is drawn at.
type Pager struct {
	lines, rows        []Line
	width, height, top int
}

// Set replaces the content, and goes to its start.
func (p *Pager) Set(lines []Line) { *p = Pager{lines: lines, height: p.height} }

// Scroll acts on the keys that scroll wherever the cursor is.
func (p *Pager) Scroll(key string) bool {
	switch key {
	case "pgup":
		p.top -= max(1, p.height-1)
	case "pgdown":
		p.top += max(1, p.height-1)
	case "shift+up":
		p.top--
	case "shift+down":
		p.top++
	case "ctrl+home":
		p.top = 0
	case "ctrl+end":
		p.top = len(p.rows)
	default:
		return false
	}
	return true
}

// Key is Scroll for a pager that has the keyboard to itself.
func (p *Pager) Key(key string) bool {
	switch key {
	case "up", "k":
		key = "shift+up"
	case "down", "j":
		key = "shift+down"
	case "home", "g":
		key = "ctrl+home"
	case "end", "G":
		key = "ctrl+end"
	case "space":
		key = "pgdown"
	}
	return p.Scroll(key)
}

// Rows is the height that the content needs in a box of this width.
func (p *Pager) Rows(boxWidth int) int {
	if width := boxWidth - boxMargins; width != p.width || p.rows == nil {
		p.width, p.rows = width, make([]Line, 0, len(p.lines))
		for _, line := range p.lines {
			if line.surelyFits(width) {
				p.rows = append(p.rows, line)
			} else {
				p.rows = append(p.rows, line.Wrap(width)...)
			}
		}
	}
	return len(p.rows)
}

// Pane gives height rows of the content and, if that is not all of it, which lines they are.
func (p *Pager) Pane(width, height int) (rows []Line, place Line) {
	total := p.Rows(width + boxMargins)
	p.height = max(height, 0)
	p.top = max(0, min(p.top, total-p.height))
	end := min(total, p.top+p.height)
	if total > p.height {
		place = Text(Dim, fmt.Sprintf("lines %d–%d of %d", p.top+1, end, total))
	}
	return Fill(p.rows[p.top:end], height), place
}

// Box draws the content in a border that says which lines are in view.
func (p *Pager) Box(title Line, width, height int) []Line {
	rows, note := p.Pane(width-boxMargins, height-2)
	if p.top > 0 {
		note = note.Add(Accent, "  PgUp ▲")
	}
	if p.top+p.height < len(p.rows) {
		note = note.Add(Accent, "  PgDn ▼")
	}
	return Box(title, note, rows, width, height)
}
