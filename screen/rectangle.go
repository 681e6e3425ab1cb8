package screen

import "unicode/utf8"

// rectangularExtent is the DECSACE value under which DECCARA and DECRARA change a rectangle, and not a run of text.
const rectangularExtent = 2

// area reads top, left, bottom and right from the parameters that start at first, as positions on the page.
func (t *terminal) area(s *sequence, first int) (area rectangle, ok bool) {
	page := t.page()
	area = rectangle{
		top:    page.top + s.arg(first, 1) - 1,
		left:   page.left + s.arg(first+1, 1) - 1,
		bottom: min(page.top+s.arg(first+2, t.height)-1, page.bottom),
		right:  min(page.left+s.arg(first+3, t.width)-1, page.right),
	}
	return area, area.top <= area.bottom && area.left <= area.right
}

// areaRows returns the rows of an area, which are none if it is not valid.
func (t *terminal) areaRows(s *sequence, first int) ([]*row, rectangle) {
	area, ok := t.area(s, first)
	if !ok {
		return nil, area
	}
	return t.active.rows[area.top : area.bottom+1], area
}

// fillArea is DECFRA.
func (t *terminal) fillArea(s *sequence) {
	char := rune(s.arg(0, 0))
	if char < ' ' || char >= del && char <= lastC1 || !utf8.ValidRune(char) || runeWidth(char) != 1 {
		return
	}
	if sets := t.charsets; char < del {
		char = sets.translate(byte(char))
	}
	rows, area := t.areaRows(s, 1)
	for _, r := range rows {
		r.putRun(area.left, area.right+1-area.left, char, 1, &t.pen)
	}
}

// eraseArea is DECERA.
func (t *terminal) eraseArea(s *sequence) {
	rows, area := t.areaRows(s, 0)
	for _, r := range rows {
		t.eraseCells(r, area.left, area.right+1, false)
	}
}

// wipeArea is DECSERA. Unlike the other erasures, it takes only the characters and leaves their style.
func (t *terminal) wipeArea(s *sequence) {
	rows, area := t.areaRows(s, 0)
	for _, r := range rows {
		for from, to := area.left, area.right+1; from < to; {
			start, end := r.sparedRun(from, to, t.protection == decProtected)
			r.wipe(from, start)
			from = end
		}
	}
}

// copyArea is DECCRA. There is one page.
func (t *terminal) copyArea(s *sequence) {
	from, area := t.areaRows(s, 0)
	page := t.page()
	top, left := page.top+s.arg(5, 1)-1, page.left+s.arg(6, 1)-1
	height, width := min(len(from), page.bottom+1-top), min(area.right-area.left+1, page.right+1-left)
	for i := range height {
		if top > area.top {
			i = height - 1 - i
		}
		t.active.rows[top+i].copyFrom(left, from[i], area.left, width)
	}
}

// restyleArea is DECCARA or, with toggle, DECRARA.
func (t *terminal) restyleArea(s *sequence, toggle bool) {
	rows, area := t.areaRows(s, 0)
	change := readAttrChange(s, toggle)
	for i, r := range rows {
		from, to := area.left, area.right+1
		if t.attrExtent != rectangularExtent {
			if i > 0 {
				from = t.page().left
			}
			if i < len(rows)-1 {
				to = t.page().right + 1
			}
		}
		r.needPens()
		r.used, r.packed = max(r.used, to), false
		for x := from; x < to; x++ {
			change.apply(&r.pens[x])
		}
	}
}

// attrChange clears and then flips attributes, with a bit above them for the underline.
type attrChange struct{ clear, flip uint16 }

const underlineBit = 1 << 8

func readAttrChange(s *sequence, toggle bool) (change attrChange) {
	const all = uint16(Bold|Blink|Reverse) | underlineBit
	bits := [...]uint16{0: all, 1: uint16(Bold), 4: underlineBit, 5: uint16(Blink), 7: uint16(Reverse), 8: uint16(Hidden)}
	for i := 4; i < max(s.count, 5); i++ {
		code := s.arg(i, 0)
		on := code > 0 && code < len(bits)
		switch {
		case toggle && code < len(bits):
			change.flip ^= bits[code]
			continue
		case toggle:
			continue
		case code == 22:
			code = 1
		case code >= 24 && code <= 28:
			code -= 20
		case code >= len(bits):
			continue
		}
		change.clear |= bits[code]
		if change.flip &^= bits[code]; on {
			change.flip |= bits[code]
		}
	}
	return change
}

func (c attrChange) apply(p *pen) {
	p.attrs = p.attrs&^Attrs(c.clear) ^ Attrs(c.flip)
	if c.clear&underlineBit != 0 {
		p.setUnderline(NoUnderline)
	}
	if c.flip&underlineBit != 0 {
		p.setUnderline(SingleUnderline - min(p.underline(), SingleUnderline))
	}
}

// reportChecksum is DECRQCRA: the negated sum of the characters and of DEC's weights for their attributes.
func (t *terminal) reportChecksum(s *sequence) {
	if !t.canReply() {
		return
	}
	var sum uint16
	rows, area := t.areaRows(s, 2)
	for _, r := range rows {
		for from := area.left; from <= area.right; {
			to := r.penEnd(from, area.right+1)
			chars, cells := r.sumChars(from, to)
			sum += chars + cells*checksumWeight(r.pen(from))
			from = to
		}
	}
	t.reply("\x1bP%d!~%04X"+stringEnd, s.arg(0, 0), -sum)
}

// sumChars adds up the characters of some columns, and counts the cells that start in them.
func (r *row) sumChars(from, to int) (sum, cells uint16) {
	cells = uint16(to - from)
	for i, mark := range r.text[from:to] {
		switch {
		case mark < utf8.RuneSelf:
			sum += uint16(mark)
		case mark&markRune != 0:
			sum += uint16(r.runes[from+i])
		case mark&markCluster != 0:
			for _, char := range string(r.cluster(from + i)) {
				sum += uint16(char)
			}
		case mark == cellTail:
			cells--
		default:
			sum += ' '
		}
	}
	return sum, cells
}

func checksumWeight(p pen) (weight uint16) {
	for i, on := range [...]bool{p.underline() != NoUnderline, p.attrs&Reverse != 0, p.attrs&Blink != 0, p.attrs&Bold != 0} {
		if on {
			weight += 0x10 << i
		}
	}
	return weight
}
