package screen

import (
	"encoding/binary"
	"unicode/utf8"
)

const maxLineLinkBytes = 32 << 10

// packer turns rows into lines. It keeps its buffers between rows.
type packer struct {
	text, runs []byte
	links      *linkTable
}

// pack returns a row's line and, apart from it, the line's data, which is valid until the row or the packer is used again.
func (p *packer) pack(r *row) (Line, []byte) {
	end := r.contentEnd()
	data, textBytes := r.text[:end], end
	if r.styled || r.unicode {
		data, textBytes = p.packCells(r, end)
	}
	textEnd := textBytes
	for x := end - 1; !r.wrapped && x >= 0 && r.isBlank(x); x-- {
		textEnd--
	}
	return Line{id: r.id, extent: extent{uint16(textEnd), uint16(textBytes), uint16(end), r.wrapped}}, data
}

func (p *packer) packCells(r *row, end int) (data []byte, textBytes int) {
	text, runs := p.text[:0], p.runs[:0]
	var last pen
	linkBytes := 0
	for x := 0; x < end; {
		start, next := len(text), 0
		text, next = appendAlike(text, r, x, end)
		head, count := 0, next-x
		if isWideHead(r.text[x]) {
			head, count = runWide, count/2
		}
		if size := len(text) - start; size != count {
			head |= (int(uint32(size)/uint32(count)) - 1) << runSizeShift
		}
		if !r.styled || r.pens[x] == last {
			runs = append(runs, byte(head), byte(count), byte(count>>8))
		} else {
			link := p.links.target(r.pens[x].link)
			if r.pens[x].link != last.link {
				if linkBytes += len(link); linkBytes > maxLineLinkBytes {
					link = ""
				}
			}
			runs = appendRestyle(append(runs, byte(head|runRestyled), byte(count), byte(count>>8)), &last, &r.pens[x], link)
			last = r.pens[x]
		}
		x = next
	}
	p.text, p.runs = append(text, runs...), runs
	return p.text, len(text)
}

// appendAlike appends the text of the cell at x and of those after it that have its style, width and size in bytes.
// It returns the column after them.
func appendAlike(text []byte, r *row, x, end int) ([]byte, int) {
	mark, first, step := r.text[x], x, 1
	if isWideHead(mark) {
		step = 2
	}
	samePen := func(x int) bool { return !r.styled || r.pens[x] == r.pens[first] }
	switch {
	case mark < utf8.RuneSelf:
		for x++; x < end && r.text[x] < utf8.RuneSelf && samePen(x); {
			x++
		}
		return append(text, r.text[first:x]...), x
	case mark&markRune != 0 && takesThreeBytes(r.runes[x]):
		for ; x < end && r.text[x] == mark && takesThreeBytes(r.runes[x]) && samePen(x); x += step {
			char := r.runes[x]
			text = append(text, 0xe0|byte(char>>12), 0x80|byte(char>>6)&0x3f, 0x80|byte(char)&0x3f)
		}
		return text, x
	case mark&markRune != 0:
		for size := utf8.RuneLen(r.runes[x]); x < end && r.text[x] == mark && utf8.RuneLen(r.runes[x]) == size && samePen(x); x += step {
			text = utf8.AppendRune(text, r.runes[x])
		}
		return text, x
	}
	return r.appendCell(text, x), x + step
}

// takesThreeBytes is true of CJK and box drawing, which are most of what is not ASCII.
func takesThreeBytes(char rune) bool { return uint32(char-0x800) < 0x10000-0x800 }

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
