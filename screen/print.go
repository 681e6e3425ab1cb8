package screen

import "unicode/utf8"

func (t *terminal) printASCII(text []byte) {
	if t.vt52.wanted > 0 {
		text = t.readVT52Address(text)
	}
	for len(text) > 0 && !t.charsets.isPlain() {
		t.printRune(t.charsets.translate(text[0]))
		text = text[1:]
	}
	t.writeASCII(text)
}

func (t *terminal) writeASCII(text []byte) {
	for len(text) > 0 {
		t.resolveWrap()
		right := t.rightEdge()
		n := min(len(text), right+1-t.col)
		if t.modes.has(modeInsert) {
			n = t.insertRun(n, 1)
		}
		t.currentRow().putASCII(t.col, text[:n], &t.pen)
		t.lastChar, t.lastCol = rune(text[n-1]), t.col+n-1
		t.advance(n, right)
		if text = text[n:]; len(text) > 1 && !t.modes.has(modeAutowrap|modeInsert) {
			text = text[len(text)-1:]
		}
	}
}

// insertRun makes room for up to n characters in insert mode, and returns how many to write. Left of the margin they
// overwrite, so those go one at a time.
func (t *terminal) insertRun(n, width int) int {
	if t.col < t.margins.left {
		n = 1
	}
	t.insertCells(n * width)
	return n
}

func (t *terminal) printRunes(text []rune) {
	for len(text) > 0 {
		t.charsets.single = 0
		t.printRune(text[0])
		if awaitsPartner(text[0]) {
			text = text[1:]
		} else {
			text = t.writeSimple(text[1:])
		}
	}
}

// writeSimple is the fast path: it writes characters for as long as each makes a cell of its own short of the right
// edge, and returns the rest.
func (t *terminal) writeSimple(text []rune) []rune {
	if len(text) == 0 || t.pendingWrap || t.modes.has(modeInsert) {
		return text
	}
	r, x, right, widths := t.currentRow(), t.col, t.rightEdge(), basicWidths()
	if t.modes.has(modeGraphemes) {
		widths = loneWidths()
	}
	r.needRunes()
	if r.text[x] == cellTail {
		return text
	}
	n, last, marks, runes := 0, x, r.text[:right+1], r.runes
	for ; n < len(text); n++ {
		char := text[n]
		if char > 0xffff {
			break
		}
		width := int(widths[uint16(char)])
		if width == 0 || x+width >= len(marks) {
			break
		}
		// For a narrow character the second of these overwrites the first.
		marks[x+width-1] = cellTail
		marks[x], runes[x] = cellRune|byte(width-1)*markWide, char
		last, x = x, x+width
	}
	if n > 0 {
		if r.text[x] == cellTail {
			r.text[x] = ' '
		}
		r.paint(t.col, x, &t.pen)
		t.col, t.lastCol, t.lastChar = x, last, text[n-1]
	}
	return text[n:]
}

func (t *terminal) printRune(char rune) {
	width := runeWidth(char)
	if isHalfFlag(char) && t.modes.has(modeGraphemes) {
		width = 2
	}
	if char == Placeholder && t.has(pictures) {
		t.images.inCells = true
	}
	if !t.joinCluster(char, width) {
		t.putRune(char, width)
	}
}

func (t *terminal) putRune(char rune, width int) {
	t.lastChar = char
	if width, right := t.makeRoom(width); width > 0 {
		t.currentRow().putRune(t.col, char, width, &t.pen)
		t.lastCol = t.col
		t.advance(width, right)
	}
}

// makeRoom takes the cursor to where a character goes. It returns the width that the character gets there, which is 0
// if it does not fit, and the right edge.
func (t *terminal) makeRoom(width int) (fitted, right int) {
	t.resolveWrap()
	if right = t.rightEdge(); t.col+width-1 > right {
		switch {
		case t.width == 1:
			width = 1
		case !t.modes.has(modeAutowrap) && t.currentRow().text[t.col] == cellTail:
			t.col--
		case !t.modes.has(modeAutowrap):
			t.lastCol = -1
			return 0, right
		default:
			if r := t.currentRow(); t.wrapJoinsRows() && r.isBlank(t.col) {
				r.wrapAt(t.col)
			}
			t.wrap()
			right = t.rightEdge()
			width = min(width, right+1-t.col)
		}
	}
	if t.modes.has(modeInsert) {
		t.insertCells(width)
	}
	return width, right
}

// advance moves past cells that were just written.
func (t *terminal) advance(n, right int) {
	if t.col += n; t.col > right {
		t.col, t.pendingWrap = right, true
		if right == t.width-1 {
			// The row's end is new, so it goes on in the next row only if it wraps again.
			t.currentRow().setWrapped(false)
		}
	}
}

func (t *terminal) resolveWrap() {
	if t.pendingWrap {
		if t.pendingWrap = false; t.modes.has(modeAutowrap) {
			t.wrap()
		}
	}
}

// wrapJoinsRows reports whether a wrap from here makes one line of two whole rows.
func (t *terminal) wrapJoinsRows() bool {
	return !t.hasSideMargins() && !t.currentRow().doubled && (t.row < t.height-1 || t.row == t.margins.bottom)
}

func (t *terminal) wrap() {
	t.currentRow().setWrapped(t.wrapJoinsRows())
	t.index()
	t.col = t.margins.left
}

// lastRune is the last character of a cell's text.
func (r *row) lastRune(x int) rune {
	switch mark := r.text[x]; {
	case holdsCluster(mark):
		char, _ := utf8.DecodeLastRune(r.cluster(x))
		return char
	case mark&(0x80|markRune) == cellRune:
		return r.runes[x]
	default:
		return rune(mark)
	}
}

// joinCluster adds a character to the cell before it, if that is where it belongs. As in xterm, those are the
// characters without width. In mode 2027 it is any that goes on with the cell's grapheme cluster.
func (t *terminal) joinCluster(char rune, width int) bool {
	clusters := t.modes.has(modeGraphemes)
	if width > 0 && (!clusters || t.lastCol < 0) {
		return false
	}
	r, x := t.currentRow(), t.lastCol
	if width > 0 && !mayFollow(r.lastRune(x), char) {
		return false
	}
	if x < 0 {
		if x = t.col; r.isBlank(x) {
			return true
		}
	}
	if r.text[x] == cellTail {
		x--
	}
	text := utf8.AppendRune(r.appendCell(t.packer.text[:0], x), char)
	t.packer.text = text
	if width > 0 && !isSkinTone(char) && !isOneCluster(text) {
		return false
	}
	if len(text) > maxClusterBytes {
		return true
	}
	style, cells := r.pen(x), 1
	if isWideHead(r.text[x]) {
		cells = 2
	} else if clusters && x == t.lastCol && t.width > 1 && makesWideEmoji(text, char) && t.widenCluster(text, &style) {
		return true
	}
	r.putCluster(x, text, cells, &style)
	return true
}

// widenCluster rewrites the last cell as a wide one, which may take it to the next row.
func (t *terminal) widenCluster(text []byte, style *pen) bool {
	if t.pendingWrap && !t.modes.has(modeAutowrap) {
		return false
	}
	// Making room can scroll, which uses the packer's buffer.
	var kept [maxClusterBytes]byte
	text = kept[:copy(kept[:], text)]
	t.col, t.pendingWrap = t.lastCol, false
	if t.modes.has(modeInsert) {
		t.deleteCells(1)
	} else {
		t.currentRow().erase(t.col, t.col+1, style.bg)
	}
	if width, right := t.makeRoom(2); width > 0 {
		t.currentRow().putCluster(t.col, text, width, style)
		t.lastCol = t.col
		t.advance(width, right)
	}
	return true
}

// repeat is REP. Whole rows that would only scroll through the screen are left out, to bound its cost.
func (t *terminal) repeat(char rune, n int) {
	if char == 0 {
		return
	}
	width := runeWidth(char)
	perRow := max((t.margins.right-t.margins.left+1)/width, 1)
	if enough := (t.width/perRow + 2*t.height) * perRow; n > enough {
		n = enough + n%perRow
	}
	for n > 0 {
		if n -= t.repeatInRow(char, width, n); n > 0 {
			t.scrollAhead((n + perRow - 1) / perRow)
		}
	}
}

// repeatInRow writes a character up to n times, as far as the end of one row, and returns how many it wrote.
func (t *terminal) repeatInRow(char rune, width, n int) int {
	// The first takes care of wrapping.
	t.putRune(char, width)
	right := t.rightEdge()
	count := min(n-1, (right+1-t.col)/width)
	if t.pendingWrap || count == 0 {
		return 1
	}
	if t.modes.has(modeInsert) {
		count = t.insertRun(count, width)
	}
	t.currentRow().putRun(t.col, count, char, width, &t.pen)
	t.lastCol = t.col + (count-1)*width
	t.advance(count*width, right)
	return 1 + count
}

// scrollAhead makes room at once for rows that are about to wrap at the bottom margin. Between side margins a scroll
// copies the whole region, so one for each row would cost the square of its height.
func (t *terminal) scrollAhead(rows int) {
	if t.hasSideMargins() && t.row == t.margins.bottom && t.withinColumns() && t.modes.has(modeAutowrap) {
		rows = min(rows, t.margins.bottom-t.margins.top)
		t.scrollUp(rows)
		t.row -= rows
	}
}
