package screen

import "iter"

// Line is an immutable row of the screen or its history. The zero value is a blank line.
type Line struct {
	id uint64
	// data is the text of the cells, then the runs that cut it into cells. A run is a byte (the size of one cell's text
	// less one, runWide, runRestyled), a 16-bit count of cells and, if restyled, a mask and the fields that changed.
	// Text that no run covers is ASCII in the default style.
	data string
	extent
}

// extent is apart from Line because the compiler keeps only structs of up to four fields in registers.
type extent struct {
	textEnd uint16 // where Text ends
	runsAt  uint16
	width   uint16 // in cells
	wrapped bool
}

// Cell is one character on the screen.
type Cell struct {
	Col, Width int    // Width is 1 or 2
	Text       string // with its combining marks; a space for a blank
	Style      Style
}

const (
	runRestyled = 1 << iota
	runWide
	runSizeShift = iota
)

const (
	changedFG = 1 << iota
	changedBG
	changedUnderlineColor
	changedAttrs
	changedLink
)

const lineOverhead = 32

// ID identifies the line as it scrolls, also into history. A line that is scrolled in or inserted has a fresh one, as
// has every row after the whole screen was erased.
func (l Line) ID() uint64 { return l.id }

// Wrapped reports whether the text goes on in the next line because it reached the right edge.
func (l Line) Wrapped() bool { return l.wrapped }

// Text returns the characters, with spaces for blank cells. Trailing blanks are left off unless the line is Wrapped.
func (l Line) Text() string { return l.data[:l.textEnd] }

// Size is about how many bytes the line keeps alive.
func (l Line) Size() int { return lineOverhead + len(l.data) }

// Cells yields the cells from column 0 through the last that is part of Text or has a style.
func (l Line) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		text, runs := l.data[:l.runsAt], l.data[l.runsAt:]
		var cell Cell
		for text != "" {
			size, count := 1, len(text)
			cell.Width = 1
			if runs != "" {
				head := runs[0]
				size, count, runs = int(head>>runSizeShift)+1, uint16At(runs[1:]), runs[3:]
				if head&runWide != 0 {
					cell.Width = 2
				}
				if head&runRestyled != 0 {
					runs = restyle(&cell.Style, runs)
				}
			}
			for range count {
				cell.Text, text = text[:size], text[size:]
				if !yield(cell) {
					return
				}
				cell.Col += cell.Width
			}
		}
	}
}

func uint16At(s string) int { return int(s[0]) | int(s[1])<<8 }

// restyle applies the changes at the start of runs, and returns what follows them.
func restyle(style *Style, runs string) string {
	changed, runs := runs[0], runs[1:]
	for i, color := range [...]*Color{&style.FG, &style.BG, &style.UnderlineColor} {
		if changed&(changedFG<<i) != 0 {
			*color, runs = Color(uint16At(runs)|uint16At(runs[2:])<<16), runs[4:]
		}
	}
	if changed&changedAttrs != 0 {
		style.Attrs, style.Underline, runs = Attrs(runs[0]), Underline(runs[1]), runs[2:]
	}
	if changed&changedLink != 0 {
		end := 2 + uint16At(runs)
		style.Link, runs = runs[2:end], runs[end:]
	}
	return runs
}
