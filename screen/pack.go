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
	linkBytes, penEnd := 0, 0
	for x := 0; x < end; {
		start := len(text)
		if x >= penEnd {
			penEnd = r.penEnd(x, end)
		}
		var next int
		text, next = appendAlike(text, r, x, penEnd)
		head, count := uint32(0), uint32(next-x)
		if isWideHead(r.text[x]) {
			head, count = runWide, count/2
		}
		head |= (uint32(len(text)-start)/count - 1) << runSizeShift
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

// appendAlike appends the text of the cell at x and of those after it, up to end, that have its width and its size in
// bytes. It returns the column after them.
func appendAlike(text []byte, r *row, x, end int) ([]byte, int) {
	marks := r.text[:end]
	mark, first, step := marks[x], x, 1
	if isWideHead(mark) {
		step = 2
	}
	if mark < utf8.RuneSelf {
		x += printableRun(marks[x:])
		return append(text, marks[first:x]...), x
	}
	if mark&markRune == 0 {
		return r.appendCell(text, x), x + step
	}
	runes := r.runes[:len(marks)]
	for ; x < len(marks) && marks[x] == mark && takesThreeBytes(runes[x]); x += step {
		text = append(text, 0xe0|byte(runes[x]>>12), 0x80|byte(runes[x]>>6)&0x3f, 0x80|byte(runes[x])&0x3f)
	}
	if x > first {
		return text, x
	}
	for size := utf8.RuneLen(runes[x]); x < len(marks) && marks[x] == mark && utf8.RuneLen(runes[x]) == size; x += step {
		text = utf8.AppendRune(text, runes[x])
	}
	return text, x
}

// penEnd returns the first column after x, up to end, that has another pen.
func (r *row) penEnd(x, end int) int {
	if !r.styled {
		return end
	}
	pens, first := r.pens[:end], &r.pens[x]
	for x++; x < len(pens) && pens[x] == *first; {
		x++
	}
	return x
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
