package screen

import "unicode/utf8"

// pen is a cell's style as the screen keeps it: 16 bytes without pointers or padding.
type pen struct {
	fg, bg, underlineColor Color
	attrs                  Attrs
	flags                  uint8 // the Underline, and penProtected
	link                   linkID
}

const (
	penUnderline = 0b111
	penProtected = 1 << 3 // set by DECSCA or SPA
)

func (p *pen) underline() Underline        { return Underline(p.flags & penUnderline) }
func (p *pen) setUnderline(kind Underline) { p.flags = p.flags&^penUnderline | uint8(kind) }

// A byte of row.text is an ASCII character, or has its top bit set and says what else is in the cell.
const (
	markRune    = 1 << 0 // the character is in row.runes
	markCluster = 1 << 1 // row.runes has the offset and size of the text in row.clusters
	markWide    = 1 << 2 // the next cell is its tail

	cellRune    = 0x80 | markRune
	cellCluster = 0x80 | markCluster
	cellTail    = 0x80 | 1<<3 // the right half of a wide character
	cellGap     = 0x80 | 1<<4 // left blank because a wide character did not fit

	// maxClusterBytes keeps the text of the widest row under 64 KiB. The longest emoji has 35 bytes.
	maxClusterBytes = 64
)

func isWideHead(mark byte) bool { return mark&(0x80|markWide) == 0x80|markWide }

// row is a line of the screen while it can change. Plain ASCII touches only text, so that printing it and moving it
// to history are both a copy. The other arrays are made when first needed.
type row struct {
	text     []byte
	runes    []rune
	pens     []pen // all zero from used on, and everywhere unless styled
	clusters []byte
	used     int // the cells from here on are blank and in the default style
	id       uint64
	styled   bool
	unicode  bool // text may hold marks
	wrapped  bool
	doubled  bool // DECDWL or DECDHL: only the left half is usable
	packed   bool // line is current
	line     Line
}

func newRow(width int, id uint64) *row {
	r := &row{text: make([]byte, width), id: id}
	fill(r.text, ' ')
	return r
}

// fill doubles what is already filled, because copy is far faster than a loop.
func fill[T byte | rune | pen](s []T, value T) {
	done := min(len(s), 8)
	for i := range done {
		s[i] = value
	}
	for ; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}

func penOf(style *Style, link linkID) pen {
	return pen{style.FG, style.BG, style.UnderlineColor, style.Attrs, uint8(style.Underline), link}
}

func (r *row) isBlank(x int) bool { return r.text[x] == ' ' || r.text[x] == cellGap }

func (r *row) pen(x int) pen {
	if r.styled {
		return r.pens[x]
	}
	return pen{}
}

func (r *row) cluster(x int) []byte {
	at := r.runes[x] >> 8
	return r.clusters[at : at+r.runes[x]&0xff]
}

// appendCell appends the text of a cell that is not a tail.
func (r *row) appendCell(dst []byte, x int) []byte {
	switch mark := r.text[x]; {
	case mark < utf8.RuneSelf:
		return append(dst, mark)
	case mark&markRune != 0:
		return utf8.AppendRune(dst, r.runes[x])
	case mark&markCluster != 0:
		return append(dst, r.cluster(x)...)
	}
	return append(dst, ' ')
}

// contentEnd is the number of cells that the row's line holds.
func (r *row) contentEnd() int {
	if r.wrapped {
		if r.text[len(r.text)-1] == cellGap {
			return len(r.text) - 1
		}
		return len(r.text)
	}
	end := r.used
	for end > 0 && r.isBlank(end-1) && (!r.styled || r.pens[end-1].looksDefault()) {
		end--
	}
	return end
}

func (p pen) looksDefault() bool {
	p.flags &= penUnderline
	return p == pen{}
}

func (r *row) setWrapped(wrapped bool) {
	if r.wrapped != wrapped {
		r.wrapped, r.packed = wrapped, false
	}
}

// wrapAt marks the row as wrapped after end cells, which is one short if a wide character did not fit.
func (r *row) wrapAt(end int) {
	if r.setWrapped(true); end == len(r.text)-1 {
		r.needRunes()
		r.text[end], r.used, r.packed = cellGap, len(r.text), false
	}
}

// reset makes the row a fresh line with a background colour.
func (r *row) reset(id uint64, background Color) {
	fill(r.text[:r.used], ' ')
	if r.styled && background == 0 {
		clear(r.pens[:r.used])
	}
	r.id, r.used, r.clusters = id, 0, r.clusters[:0]
	r.styled, r.unicode, r.wrapped, r.doubled, r.packed = false, false, false, false, false
	if background != 0 {
		r.needPens()
		r.used = len(r.text)
		fill(r.pens, pen{bg: background})
	}
}

// split blanks a wide character that straddles the left edge of cell x, before something changes only one side.
func (r *row) split(x int) {
	if x < len(r.text) && r.text[x] == cellTail {
		r.text[x-1], r.text[x] = ' ', ' '
	}
}

// claim readies cells to be overwritten, and gives them a pen.
func (r *row) claim(from, to int, p *pen) {
	if r.unicode {
		r.split(from)
		r.split(to)
	}
	r.paint(from, to, p)
}

func (r *row) paint(from, to int, p *pen) {
	r.packed, r.used = false, max(r.used, to)
	if !r.styled {
		if *p == (pen{}) {
			return
		}
		r.needPens()
	}
	pens := r.pens[from:to]
	for i := range pens {
		pens[i] = *p
	}
}

func (r *row) needPens() {
	if r.styled = true; r.pens == nil {
		r.pens = make([]pen, len(r.text))
	}
}

func (r *row) needRunes() {
	if r.unicode = true; r.runes == nil {
		r.runes = make([]rune, len(r.text))
	}
}

func (r *row) putASCII(x int, text []byte, p *pen) {
	r.claim(x, x+len(text), p)
	copy(r.text[x:], text)
}

func (r *row) putRune(x int, char rune, width int, p *pen) {
	r.claim(x, x+width, p)
	if char < utf8.RuneSelf {
		r.text[x] = byte(char)
		return
	}
	r.needRunes()
	r.runes[x] = char
	r.mark(x, cellRune, width)
}

// putRun writes a character count times.
func (r *row) putRun(x, count int, char rune, width int, p *pen) {
	end := x + count*width
	r.claim(x, end, p)
	if char < utf8.RuneSelf {
		fill(r.text[x:end], byte(char))
		return
	}
	r.needRunes()
	fill(r.runes[x:end], char)
	for ; x < end; x += width {
		r.mark(x, cellRune, width)
	}
}

// putCluster writes a cell of several characters. The text must not be part of the row.
func (r *row) putCluster(x int, text []byte, width int, p *pen) {
	r.claim(x, x+width, p)
	r.needRunes()
	r.text[x] = ' '
	r.runes[x] = r.store(text)
	r.mark(x, cellCluster, width)
}

func (r *row) mark(x int, mark byte, width int) {
	if r.text[x] = mark; width == 2 {
		r.text[x], r.text[x+1] = mark|markWide, cellTail
	}
}

func holdsCluster(mark byte) bool { return mark&(0x80|markCluster) == cellCluster }

// store keeps a cluster's text, first dropping that of overwritten cells if there is much of it.
func (r *row) store(text []byte) rune {
	if len(r.clusters) > 2*maxClusterBytes*len(r.text) {
		var live []byte
		for x, mark := range r.text {
			if holdsCluster(mark) {
				cluster := r.cluster(x)
				r.runes[x] = rune(len(live)<<8 | len(cluster))
				live = append(live, cluster...)
			}
		}
		r.clusters = append(r.clusters[:0], live...)
	}
	r.clusters = append(r.clusters, text...)
	return rune((len(r.clusters)-len(text))<<8 | len(text))
}

// erase blanks cells with a background colour.
func (r *row) erase(from, to int, background Color) {
	toEnd := background == 0 && to >= r.used
	if toEnd {
		to = r.used
	}
	if from >= to {
		return
	}
	r.claim(from, to, &pen{bg: background})
	fill(r.text[from:to], ' ')
	if toEnd {
		r.used = from
	}
}

// wipe blanks cells and leaves their pens.
func (r *row) wipe(from, to int) {
	if from >= to {
		return
	}
	r.split(from)
	r.split(to)
	fill(r.text[from:to], ' ')
	r.packed, r.wrapped = false, r.wrapped && to < len(r.text)
}

// copyFrom copies count cells of a row, which may be this one. A wide character cut by either edge becomes a blank.
func (r *row) copyFrom(x int, src *row, srcX, count int) {
	if count <= 0 {
		return
	}
	end := x + count
	cutLeft, cutRight := r.text[x] == cellTail, isWideHead(r.text[end-1])
	copy(r.text[x:end], src.text[srcX:])
	if src.styled {
		r.needPens()
		copy(r.pens[x:end], src.pens[srcX:])
	} else if r.styled {
		clear(r.pens[x:end])
	}
	if src.unicode {
		r.needRunes()
		copy(r.runes[x:end], src.runes[srcX:])
		if src != r && len(src.clusters) > 0 {
			r.adoptClusters(x, src, srcX, count)
		}
	}
	if cutLeft {
		r.text[x-1] = ' '
	}
	if cutRight {
		r.text[end] = ' '
	}
	if r.text[x] == cellTail {
		r.text[x] = ' '
	}
	if isWideHead(r.text[end-1]) {
		r.text[end-1] = ' '
	}
	r.packed, r.used = false, max(r.used, end)
}

func (r *row) adoptClusters(x int, src *row, srcX, count int) {
	// Storing may walk the row, which must not meet offsets into the other row's clusters.
	for i := range count {
		if holdsCluster(r.text[x+i]) {
			r.runes[x+i] = 0
		}
	}
	for i := range count {
		if holdsCluster(r.text[x+i]) {
			r.runes[x+i] = r.store(src.cluster(srcX + i))
		}
	}
}

// putCell writes a cell that came from a line.
func (r *row) putCell(x int, text string, width int, p *pen) {
	if char, size := utf8.DecodeRuneInString(text); size == len(text) {
		r.putRune(x, char, width, p)
		return
	}
	r.putCluster(x, []byte(text), width, p)
}

// cropped returns the row cut or padded to another width.
func (r *row) cropped(width int) *row {
	if width == len(r.text) {
		return r
	}
	out := newRow(width, r.id)
	out.copyFrom(0, r, 0, min(width, r.used))
	return out
}
