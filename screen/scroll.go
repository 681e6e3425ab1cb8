package screen

import "slices"

// scrollUp moves all that is within the margins up.
func (t *terminal) scrollUp(n int) {
	if t.moveRowsUp(t.margins.top, n); len(t.active.placements) > 0 {
		t.scrollPlacements(-n)
	}
}

// scrollDown moves all that is within the margins down.
func (t *terminal) scrollDown(n int) {
	if t.moveRowsDown(t.margins.top, n); len(t.active.placements) > 0 {
		t.scrollPlacements(n)
	}
}

// moveRowsUp moves the rows from top to the bottom margin. Whole rows that leave the top of the main screen go to history.
func (t *terminal) moveRowsUp(top, n int) {
	b, bottom := t.active, t.margins.bottom
	n = min(n, bottom-top+1)
	if t.hasSideMargins() {
		for y := top; y <= bottom; y++ {
			t.pullColumns(y, y+n, y+n <= bottom)
		}
		return
	}
	for _, r := range b.rows[top : top+n] {
		if top == 0 && b == &t.main {
			t.history.push(t.packer.pack(r))
		}
		r.reset(t.newID(), t.pen.bg)
	}
	if top > 0 {
		b.rows[top-1].setWrapped(false)
	}
	if n == 1 && top == 0 && bottom == t.height-1 {
		b.slide()
	} else {
		rotate(b.rows[top:bottom+1], n)
	}
}

// slide moves the first row to the end, in a time that does not depend on the height.
func (b *buffer) slide() {
	if len(b.rows) == cap(b.rows) {
		b.rows = b.store[:copy(b.store, b.rows)]
	}
	b.rows = append(b.rows, b.rows[0])[1:]
}

// rotate moves the first n rows to the end.
func rotate(rows []*row, n int) {
	if n == 1 {
		first := rows[0]
		rows[copy(rows, rows[1:])] = first
		return
	}
	slices.Reverse(rows[:n])
	slices.Reverse(rows[n:])
	slices.Reverse(rows)
}

// moveRowsDown moves the rows from top to the bottom margin.
func (t *terminal) moveRowsDown(top, n int) {
	rows, bottom := t.active.rows, t.margins.bottom
	n = min(n, bottom-top+1)
	if t.hasSideMargins() {
		for y := bottom; y >= top; y-- {
			t.pullColumns(y, y-n, y-n >= top)
		}
		return
	}
	for _, r := range rows[bottom+1-n : bottom+1] {
		r.reset(t.newID(), t.pen.bg)
	}
	rotate(rows[top:bottom+1], bottom-top+1-n)
	rows[bottom].setWrapped(false)
	t.endWrapInto(top)
}

// endWrapInto parts a row from the line above it.
func (t *terminal) endWrapInto(y int) {
	if y > 0 {
		t.active.rows[y-1].setWrapped(false)
	} else if t.active == &t.main {
		t.history.endWrap()
	}
}

// pullColumns fills a row between the side margins: from another row if that is in the region, else with blanks.
func (t *terminal) pullColumns(y, from int, inRegion bool) {
	r, left, end := t.active.rows[y], t.margins.left, t.margins.right+1
	r.setWrapped(false)
	if inRegion {
		r.copyFrom(left, t.active.rows[from], left, end-left)
	} else {
		r.erase(left, end, t.pen.bg)
	}
}

// insertLines is IL.
func (t *terminal) insertLines(n int) {
	if t.withinRows() && t.withinColumns() {
		t.moveRowsDown(t.row, n)
		t.carriageReturn()
	}
}

// deleteLines is DL.
func (t *terminal) deleteLines(n int) {
	if t.withinRows() && t.withinColumns() {
		t.moveRowsUp(t.row, n)
		t.carriageReturn()
	}
}

// shiftCells moves a row's cells from a column to the right margin: to the right, or to the left if n is negative.
func (t *terminal) shiftCells(r *row, from, n int) {
	end := t.margins.right + 1
	if end == t.width && r.text[end-1] == cellGap {
		r.text[end-1], r.packed = ' ', false
	}
	if n > 0 {
		n = min(n, end-from)
		r.copyFrom(from+n, r, from, end-from-n)
		r.erase(from, from+n, t.pen.bg)
		return
	}
	n = min(-n, end-from)
	r.copyFrom(from, r, from+n, end-from-n)
	r.erase(end-n, end, t.pen.bg)
	r.setWrapped(false)
}

// insertCells is ICH.
func (t *terminal) insertCells(n int) {
	if t.withinColumns() {
		t.shiftCells(t.currentRow(), t.col, n)
	}
	t.moved()
}

// deleteCells is DCH.
func (t *terminal) deleteCells(n int) {
	if t.withinColumns() {
		t.shiftCells(t.currentRow(), t.col, -n)
		t.moved()
	}
}

// shiftColumns is shiftCells for every row within the margins, if the cursor is within them too.
func (t *terminal) shiftColumns(from, n int) {
	if !t.withinRows() || !t.withinColumns() {
		return
	}
	for _, r := range t.active.rows[t.margins.top : t.margins.bottom+1] {
		t.shiftCells(r, from, n)
	}
	t.lastCol = -1
}
