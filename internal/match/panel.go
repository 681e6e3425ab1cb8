package match

import (
	"cmp"
	"slices"
	"sort"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// panels is the boxes of a screen, the smallest first. They are found on first use.
type panels struct {
	snapshot *screen.Snapshot
	boxes    []Rect
	found    bool
}

func (p *panels) all() []Rect {
	if !p.found {
		p.boxes, p.found = gridOf(p.snapshot).boxes(), true
		slices.SortStableFunc(p.boxes, func(a, b Rect) int { return cmp.Compare(a.Width()*a.Height(), b.Width()*b.Height()) })
	}
	return p.boxes
}

// holding gives the inside of the smallest box whose border or inside holds the text.
func (p *panels) holding(text *Pattern) (inside Rect, found bool) {
	places := placesOf(text, p.snapshot)
	inRow := func(box Rect, y int) bool {
		i := sort.Search(len(places[y]), func(i int) bool { return places[y][i].Start >= box.Left })
		return i < len(places[y]) && places[y][i].End <= box.Right
	}
	for _, box := range p.all() {
		y := box.Top
		for y < box.Bottom && !inRow(box, y) {
			y++
		}
		if y == box.Bottom-1 {
			// Text in an edge that two boxes share is the title of the lower.
			for _, lower := range p.all() {
				if lower.Top == y && inRow(lower.Intersect(box), y) {
					return lower.inset(), true
				}
			}
		}
		if y < box.Bottom {
			return box.inset(), true
		}
	}
	return p.wrapping(text)
}

// wrapping is holding for text that goes over several rows.
func (p *panels) wrapping(text *Pattern) (inside Rect, found bool) {
	// Boxes in boxes are read again for each, so there is a limit to how deep this looks.
	cellsLeft := 4 * p.snapshot.Width * p.snapshot.Height
	var within Text
	for _, box := range p.all() {
		// A row is read from its start.
		if cellsLeft -= box.Right * box.Height(); cellsLeft < 0 {
			break
		}
		if within.buildWithin(p.snapshot, box.inset()); text.overRows().Matches(within.Bytes) {
			return box.inset(), true
		}
	}
	return Rect{}, false
}

// placesOf gives the matches in each row, from left to right.
func placesOf(text *Pattern, snapshot *screen.Snapshot) [][]Segment {
	places := make([][]Segment, snapshot.Height)
	var index cellIndex
	for y, line := range snapshot.Rows {
		text.Find([]byte(line.Text()), 0, func(from, to int) (enough bool) {
			start, end := index.columns(line, from, to)
			places[y] = append(places[y], Segment{Start: start, End: end})
			return false
		})
	}
	return places
}
