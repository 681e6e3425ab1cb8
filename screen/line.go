package screen

import (
	"encoding/binary"
	"iter"
	"unicode/utf8"
)

// Line is an immutable row of the screen or its history. The zero value is a blank line.
type Line struct {
	id uint64
	// data is the text of the cells, then the runs that cut it into cells. A run is a byte (the size of one cell's text
	// less one, runWide, runRestyled), a 16-bit count of cells and, if restyled, a mask and the fields that changed.
	// Text that no run covers is ASCII in the default style.
	data    string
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

const (
	lineOverhead     = 32
	maxLineLinkBytes = 32 << 10
)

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

// packer turns rows into lines. It keeps its buffers between rows.
type packer struct {
	text, runs []byte
	links      *linkTable
}

// pack returns a row's line and, apart from it, the line's data, which is valid until the row or the packer is used again.
func (p *packer) pack(r *row) (Line, []byte) {
	end := r.contentEnd()
	line := Line{id: r.id, wrapped: r.wrapped, width: uint16(end)}
	data := r.text[:end]
	line.runsAt = uint16(end)
	if r.styled || r.unicode {
		p.packCells(r, end)
		line.runsAt = uint16(len(p.text))
		p.text = append(p.text, p.runs...)
		data = p.text
	}
	line.textEnd = line.runsAt
	for !r.wrapped && end > 0 && r.isBlank(end-1) {
		end--
		line.textEnd--
	}
	return line, data
}

func (p *packer) packCells(r *row, end int) {
	text, runs := p.text[:0], p.runs[:0]
	var last pen
	shape, countAt, count, linkBytes := -1, 0, 0, 0
	for x := 0; x < end; {
		mark, start, cells, step := r.text[x], len(text), 1, 1
		size := 1
		switch {
		case mark < utf8.RuneSelf:
			for x+cells < end && r.text[x+cells] < utf8.RuneSelf && (!r.styled || r.pens[x+cells] == r.pens[x]) {
				cells++
			}
			text, step = append(text, r.text[x:x+cells]...), cells
		case mark&markRune != 0:
			text = utf8.AppendRune(text, r.runes[x])
			size = len(text) - start
		case mark&markCluster != 0:
			text = append(text, r.cluster(x)...)
			size = len(text) - start
		default:
			text = append(text, ' ')
		}
		head := (size - 1) << runSizeShift
		if isWideHead(mark) {
			head, step = head|runWide, 2
		}
		if restyled := r.styled && r.pens[x] != last; restyled || head != shape {
			shape, countAt, count = head, len(runs)+1, 0
			runs = append(runs, byte(head), 0, 0)
			if restyled {
				runs[countAt-1] |= runRestyled
				link := p.links.target(r.pens[x].link)
				if r.pens[x].link != last.link {
					if linkBytes += len(link); linkBytes > maxLineLinkBytes {
						link = ""
					}
				}
				runs = appendRestyle(runs, &last, &r.pens[x], link)
				last = r.pens[x]
			}
		}
		count += cells
		binary.LittleEndian.PutUint16(runs[countAt:], uint16(count))
		x += step
	}
	p.text, p.runs = text, runs
}

func appendRestyle(runs []byte, from, to *pen, link string) []byte {
	maskAt, changed := len(runs), byte(0)
	runs = append(runs, 0)
	if from.fg != to.fg {
		changed, runs = changed|changedFG, binary.LittleEndian.AppendUint32(runs, uint32(to.fg))
	}
	if from.bg != to.bg {
		changed, runs = changed|changedBG, binary.LittleEndian.AppendUint32(runs, uint32(to.bg))
	}
	if from.underlineColor != to.underlineColor {
		changed, runs = changed|changedUnderlineColor, binary.LittleEndian.AppendUint32(runs, uint32(to.underlineColor))
	}
	if from.attrs != to.attrs || from.underline() != to.underline() {
		changed, runs = changed|changedAttrs, append(runs, byte(to.attrs), byte(to.underline()))
	}
	if from.link != to.link {
		changed, runs = changed|changedLink, append(binary.LittleEndian.AppendUint16(runs, uint16(len(link))), link...)
	}
	runs[maskAt] = changed
	return runs
}

// line returns the row as a line, which the row keeps until it changes.
func (p *packer) line(r *row) Line {
	if !r.packed {
		line, data := p.pack(r)
		if line.data = r.line.data; line.data != string(data) {
			line.data = string(data)
		}
		r.line, r.packed = line, true
	}
	return r.line
}
