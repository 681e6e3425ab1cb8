package screen

const tabWidth = 8

func (t *terminal) wholeScreen() rectangle { return rectangle{0, 0, t.height - 1, t.width - 1} }

func (t *terminal) resetMargins() { t.margins = t.wholeScreen() }

// page is the area that positions count from and stay within: the margins in origin mode, else the screen.
func (t *terminal) page() rectangle {
	if t.modes.has(modeOrigin) {
		return t.margins
	}
	return t.wholeScreen()
}

func (t *terminal) hasSideMargins() bool { return t.margins.left > 0 || t.margins.right < t.width-1 }

func (t *terminal) withinColumns() bool { return t.col >= t.margins.left && t.col <= t.margins.right }

func (t *terminal) withinRows() bool { return t.row >= t.margins.top && t.row <= t.margins.bottom }

// moved notes that the next character does not go on from the last.
func (t *terminal) moved() { t.pendingWrap, t.lastCol = false, -1 }

// pagePosition is where the cursor is on the page.
func (t *terminal) pagePosition() (row, col int) {
	page := t.page()
	return max(t.row-page.top, 0), max(t.col-page.left, 0)
}

// moveTo goes to a position on the page.
func (t *terminal) moveTo(row, col int) {
	page := t.page()
	t.row, t.col = clamp(page.top+row, 0, page.bottom), clamp(page.left+col, 0, page.right)
	t.moved()
}

func (t *terminal) moveUp(n int) {
	limit := t.margins.top
	if t.row < limit {
		limit = 0
	}
	t.row = max(t.row-n, limit)
	t.moved()
}

func (t *terminal) moveDown(n int) {
	limit := t.margins.bottom
	if t.row > limit {
		limit = t.height - 1
	}
	t.row = min(t.row+n, limit)
	t.moved()
}

// rightEdge is the last column that the cursor can reach by moving right.
func (t *terminal) rightEdge() int {
	if t.currentRow().doubled {
		return max(t.col, (t.width-1)/2)
	}
	if t.col > t.margins.right {
		return t.width - 1
	}
	return t.margins.right
}

func (t *terminal) moveRight(n int) {
	t.col = min(t.col+n, t.rightEdge())
	t.moved()
}

func (t *terminal) moveLeft(n int) {
	left := t.margins.left
	if t.col < left {
		left = 0
	}
	wraps := t.modes.has(modeAutowrap) && t.modes.has(modeReverseWrap|modeReverseWrapAll)
	if wraps && t.pendingWrap {
		n--
	}
	switch t.col -= n; {
	case t.col >= left:
	case wraps:
		t.wrapBack(left)
	default:
		t.col = left
	}
	t.moved()
}

// wrapBack carries a cursor that has passed the left edge into the rows above, and from the top margin to the bottom.
func (t *terminal) wrapBack(left int) {
	span := t.margins.right - left + 1
	rows := (left - t.col + span - 1) / span
	t.col += rows * span
	top, bottom := t.margins.top, t.margins.bottom
	if t.row < top {
		top, bottom = 0, t.height-1
	}
	if t.row -= rows; t.row < top {
		t.row = bottom - (top-t.row-1)%(bottom-top+1)
	}
}

func (t *terminal) carriageReturn() {
	if t.col >= t.margins.left || t.modes.has(modeOrigin) {
		t.col = t.margins.left
	} else {
		t.col = 0
	}
	t.moved()
}

// index is IND: down a row, scrolling at the bottom margin.
func (t *terminal) index() {
	if t.row == t.margins.bottom && t.withinColumns() {
		t.scrollUp(1)
		t.moved()
		return
	}
	t.moveDown(1)
}

// reverseIndex is RI: up a row, scrolling at the top margin.
func (t *terminal) reverseIndex() {
	if t.row == t.margins.top && t.withinColumns() {
		t.scrollDown(1)
	}
	t.moveUp(1)
}

// forwardIndex is DECFI: right a column, scrolling at the right margin.
func (t *terminal) forwardIndex() {
	if t.col != t.margins.right {
		t.moveRight(1)
	} else if t.withinRows() {
		t.shiftColumns(t.margins.left, -1)
	}
}

// backIndex is DECBI: left a column, scrolling at the left margin.
func (t *terminal) backIndex() {
	if t.col != t.margins.left {
		t.moveLeft(1)
	} else if t.withinRows() {
		t.shiftColumns(t.margins.left, 1)
	}
}

func (t *terminal) resetTabs() {
	t.tabs = t.tabs[:0]
	t.extendTabs()
}

// extendTabs gives columns that are new their default stops.
func (t *terminal) extendTabs() {
	for x := len(t.tabs); x < t.width; x++ {
		t.tabs = append(t.tabs, x%tabWidth == 0)
	}
}

// tabForward, like tabBack, leaves a pending wrap as it is.
func (t *terminal) tabForward(n int) {
	if t.pendingWrap && t.modes.has(modeTabWraps) && t.modes.has(modeAutowrap) {
		t.index()
		t.col = 0
	}
	last := min(t.rightEdge(), t.margins.right)
	for ; n > 0 && t.col < last; n-- {
		for t.col++; t.col < last && !t.tabs[t.col]; {
			t.col++
		}
	}
	t.col, t.lastCol = min(t.col, last), -1
}

func (t *terminal) tabBack(n int) {
	first := t.page().left
	for ; n > 0 && t.col > first; n-- {
		for t.col--; t.col > first && !t.tabs[t.col]; {
			t.col--
		}
	}
	t.col, t.lastCol = max(t.col, first), -1
}

// clearTabs is TBC.
func (t *terminal) clearTabs(which int) {
	switch which {
	case 0:
		t.tabs[t.col] = false
	case 3:
		clear(t.tabs)
	}
}

// saveCursor is DECSC.
func (t *terminal) saveCursor() {
	t.active.saved, t.active.savedOrigin = t.cursor, t.modes.has(modeOrigin)
}

// restoreCursor is DECRC. An open link is no part of what was saved.
func (t *terminal) restoreCursor() {
	saved, link := &t.active.saved, t.pen.link
	t.cursor = *saved
	t.modes.set(modeOrigin, t.active.savedOrigin)
	page := t.page()
	t.moveTo(saved.row-page.top, saved.col-page.left)
	t.pendingWrap, t.pen.link = saved.pendingWrap, link
}

// setRowMargins is DECSTBM.
func (t *terminal) setRowMargins(s *sequence) {
	if top, bottom := s.arg(0, 1)-1, min(s.arg(1, t.height), t.height)-1; top < bottom {
		t.margins.top, t.margins.bottom = top, bottom
		t.moveTo(0, 0)
	}
}

// setColumnMargins is DECSLRM.
func (t *terminal) setColumnMargins(s *sequence) {
	if left, right := s.arg(0, 1)-1, min(s.arg(1, t.width), t.width)-1; left < right {
		t.margins.left, t.margins.right = left, right
		t.moveTo(0, 0)
	}
}

// setCursorStyle is DECSCUSR. Each shape has two numbers, of which the first blinks.
func (t *terminal) setCursorStyle(style int) {
	if style <= 2*int(CursorBar)+2 {
		t.cursorShape = CursorShape((style - 1) / 2)
		t.modes.set(modeCursorBlinks, style%2 == 1)
	}
}

func (t *terminal) cursorStyle() int {
	if t.modes.has(modeCursorBlinks) {
		return 2*int(t.cursorShape) + 1
	}
	return 2*int(t.cursorShape) + 2
}
