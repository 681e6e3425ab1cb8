package screen

import (
	"image"
	"math"
)

// scrollPlacements moves those that are wholly within the margins down, or up if rows is negative, and cuts them off
// at the margins. An edge of the screen cuts nothing off, since a larger screen may show the rest.
func (t *terminal) scrollPlacements(rows int) {
	region := image.Rect(t.margins.left, t.margins.top, t.margins.right+1, t.margins.bottom+1)
	if region.Min.Y == 0 {
		region.Min.Y = math.MinInt32
	}
	if region.Max.Y == t.height {
		region.Max.Y = math.MaxInt32
	}
	if region.Max.X == t.width {
		region.Max.X = math.MaxInt32
	}
	b, anyLost := t.active, false
	scrollbackMoves := rows < 0 && !t.hasSideMargins()
	for i := range b.placements {
		p := &b.placements[i]
		if !p.virtual && p.cells.In(region) && (p.cells.Max.Y > 0 || scrollbackMoves) {
			*p = p.movedBy(image.Pt(0, rows))
			p.cells = p.cells.Intersect(region)
			anyLost = anyLost || t.isLost(b, p)
		}
	}
	if anyLost {
		t.removeLostPlacements(b)
	}
}

// isLost reports whether a placement has gone where no resize can bring it back from.
func (t *terminal) isLost(b *buffer, p *placement) bool {
	highest := 0
	if b == &t.main {
		highest = -MaxHeight
	}
	return p.cells.Empty() || p.cells.Max.Y <= highest || p.cells.Min.Y >= t.height
}

func (t *terminal) removeLostPlacements(b *buffer) {
	t.removePlacements(b, false, func(p placement) bool { return t.isLost(b, &p) })
}

// placementMarks gives a mark for a resize to move at the first row of each placement.
func (b *buffer) placementMarks() []*cursor {
	marks := make([]*cursor, len(b.placements))
	for i, p := range b.placements {
		marks[i] = &cursor{position: position{row: p.cells.Min.Y}}
	}
	return marks
}

// followMarks moves the placements to the rows of their marks, which count from that row above the screen's first.
func (t *terminal) followMarks(b *buffer, marks []*cursor, firstRow int) {
	for i, p := range b.placements {
		if !p.virtual {
			b.placements[i] = p.movedBy(image.Pt(0, marks[i].row-firstRow-p.cells.Min.Y))
		}
	}
	t.removeLostPlacements(b)
}
