package screen

// protection says which sequence last protected cells, and so which erasures spare them.
type protection uint8

const (
	unprotected  protection = iota
	decProtected            // DECSCA: the selective erasures
	isoProtected            // SPA: ED, EL and ECH too
)

func (t *terminal) protect(kind protection, on bool) {
	if t.protection, t.pen.flags = kind, t.pen.flags&^penProtected; on {
		t.pen.flags |= penProtected
	}
}

func (t *terminal) spares(selective bool) bool {
	return t.protection == isoProtected || selective && t.protection == decProtected
}

// eraseCells blanks part of a row, and reports whether it left no cell out.
func (t *terminal) eraseCells(r *row, from, to int, spare bool) bool {
	whole := true
	if to == t.width {
		r.setWrapped(false)
	}
	for from < to {
		start, end := r.sparedRun(from, to, spare)
		r.erase(from, start, t.pen.bg)
		from, whole = end, whole && start == end
	}
	return whole
}

// sparedRun returns the first run of cells between from and to that an erasure leaves out, or an empty one at to.
func (r *row) sparedRun(from, to int, spare bool) (start, end int) {
	if !spare || !r.styled {
		return to, to
	}
	pens := r.pens[:to]
	for start = from; start < len(pens) && pens[start].flags&penProtected == 0; {
		start++
	}
	for end = start; end < len(pens) && pens[end].flags&penProtected != 0; {
		end++
	}
	return start, end
}

// eraseInLine is EL and DECSEL.
func (t *terminal) eraseInLine(which int, selective bool) {
	from, to := 0, t.width
	switch which {
	case 0:
		from = t.col
	case 1:
		to = t.col + 1
	case 2:
	default:
		return
	}
	t.eraseCells(t.currentRow(), from, to, t.spares(selective))
	t.moved()
}

// eraseChars is ECH.
func (t *terminal) eraseChars(n int) {
	t.eraseCells(t.currentRow(), t.col, min(t.col+n, t.width), t.spares(false))
	t.moved()
}

// eraseInDisplay is ED and DECSED.
func (t *terminal) eraseInDisplay(which int, selective bool) {
	rows, spare := t.active.rows, t.spares(selective)
	if which == 2 && !selective {
		t.clearPlacements()
	}
	switch {
	case which == 2, which == 0 && t.position == position{}, which == 1 && t.position == position{t.height - 1, t.width - 1}:
		if !t.frame.open {
			t.clears++
		}
		if t.eraseRows(rows, spare, true) && spare {
			t.protection = unprotected
		}
		t.endWrapInto(0)
		t.moved()
	case which == 0:
		t.eraseInLine(0, selective)
		t.eraseRows(rows[t.row+1:], spare, false)
	case which == 1:
		t.eraseInLine(1, selective)
		t.eraseRows(rows[:t.row], spare, false)
		t.endWrapInto(0)
	case which == 3:
		t.history.restart(t.history.end())
		t.clearScrolledPlacements()
	}
}

// clearScreen blanks every cell, protected or not.
func (t *terminal) clearScreen() {
	t.clearPlacements()
	t.eraseRows(t.active.rows, false, true)
	t.endWrapInto(0)
	t.moved()
}

// eraseRows blanks whole rows, and reports whether it left no cell out. With renew they become new lines.
func (t *terminal) eraseRows(rows []*row, spare, renew bool) bool {
	whole := true
	for _, r := range rows {
		if renew {
			r.id, r.packed = t.newID(), false
		}
		if !spare || t.eraseCells(r, 0, t.width, true) {
			r.reset(r.id, t.pen.bg)
		} else {
			whole = false
		}
	}
	return whole
}

// alignmentTest is DECALN.
func (t *terminal) alignmentTest() {
	t.modes.set(modeOrigin, false)
	t.pen.attrs = 0
	t.pen.setUnderline(NoUnderline)
	t.resetMargins()
	t.moveTo(0, 0)
	t.endWrapInto(0)
	for _, r := range t.active.rows {
		r.reset(t.newID(), 0)
		r.used = t.width
		fill(r.text, 'E')
	}
}

// setDoubled is DECDWL and DECDHL, or DECSWL. The cells stay one column wide, but only half of them can be reached.
func (t *terminal) setDoubled(on bool) {
	if t.modes.has(modeSideMargins) {
		return
	}
	if t.currentRow().doubled = on; on {
		t.col, t.lastCol = min(t.col, (t.width-1)/2), -1
	}
}
