package screen

func (t *terminal) Resize(width, height int) { t.resize(width, height, t.reflowMain) }

// resize changes the size. The alternate screen is cut or padded, since its program redraws it.
func (t *terminal) resize(width, height int, fitMain func(oldWidth int, at *cursor)) {
	t.EndFrame()
	width, height = clamp(width, 1, MaxWidth), clamp(height, 1, MaxHeight)
	if width == t.width && height == t.height {
		return
	}
	oldWidth := t.width
	t.width, t.height = width, height
	onMain, onAlt := &t.cursor, &cursor{}
	if t.active == &t.alt {
		onMain, onAlt = &cursor{position: t.leftMainAt}, &t.cursor
	}
	fitMain(oldWidth, onMain)
	t.leftMainAt = onMain.position
	if t.alt.rows != nil {
		t.crop(&t.alt, oldWidth, onAlt)
	}
	t.resetMargins()
	t.extendTabs()
	t.lastCol, t.snapshot, t.covered = -1, nil, nil
}

// crop fits a screen to the size without reflow. Rows go from the bottom, or from the top to keep the cursor's.
func (t *terminal) crop(b *buffer, oldWidth int, at *cursor) {
	skip := max(at.row+1-t.height, 0)
	var rows []*row
	for _, r := range b.rows[skip:min(len(b.rows), skip+t.height)] {
		rows = append(rows, r.cropped(t.width))
	}
	b.setRows(t.blankRows(rows))
	t.followMarks(b, b.placementMarks(), skip)
	for _, c := range [...]*cursor{at, &b.saved} {
		c.row, c.col = clamp(c.row-skip, 0, t.height-1), min(c.col, t.width-1)
		c.pendingWrap = c.pendingWrap && t.width == oldWidth
	}
}

// reflowMain wraps the history and the main screen again, with the cursor on the same character. The screen's first
// character stays at its top if the text fits. A screen that was full stays full, with lines from history.
func (t *terminal) reflowMain(oldWidth int, at *cursor) {
	lines := t.history.appendTo(nil, t.history.first, t.history.end())
	above := len(lines)
	lines = append(lines, t.lines(t.main.rows)...)
	filled := len(lines)
	for filled > above+at.row+1 && lines[filled-1].width == 0 && !lines[filled-2].wrapped {
		filled--
	}

	top, saved := cursor{}, &t.main.saved
	placements := t.main.placementMarks()
	marks := append([]*cursor{&top, at, saved}, placements...)
	for _, mark := range marks {
		mark.row += above
	}
	flow := newReflow(oldWidth, t.width, t.newID, marks)
	flow.run(lines[:filled], func() bool { return flow.placed(1) && flow.count() >= at.row+t.height })

	first := max(flow.count()-t.height, 0)
	if filled < len(lines) {
		first = max(first, top.row)
	}
	first = min(first, at.row)
	at.row, saved.row = at.row-first, clamp(saved.row-first, 0, t.height-1)
	t.install(flow.lines[:first-flow.dropped], flow.lines[first-flow.dropped:])
	t.followMarks(&t.main, placements, first)
}

// install replaces the history and the main screen.
func (t *terminal) install(history, screen []Line) {
	t.history.restart(t.history.first)
	for _, line := range history {
		t.packer.text = append(t.packer.text[:0], line.data...)
		t.history.push(line, t.packer.text)
	}
	t.main.setRows(t.blankRows(nil))
	for y, line := range screen[:min(len(screen), t.height)] {
		r := t.main.rows[y]
		r.id = line.id
		for cell := range line.Cells() {
			p := penOf(&cell.Style, t.internLink(cell.Style.Link))
			r.putCell(cell.Col, cell.Text, cell.Width, &p)
		}
		if line.wrapped && y < t.height-1 {
			r.wrapAt(int(line.width))
		}
	}
}
