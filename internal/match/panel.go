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
	// drawn have a border all round, and ruled only a line above and below.
	drawn, ruled []Rect
	drift        drift
}

func (p *panels) find() {
	if p.drift != nil {
		return
	}
	g := gridOf(p.snapshot)
	p.drift = g.straighten(p.snapshot)
	p.drawn, p.ruled = g.boxes(), g.ruledBoxes()
	bySize := func(a, b Rect) int { return cmp.Compare(a.Width()*a.Height(), b.Width()*b.Height()) }
	slices.SortStableFunc(p.drawn, bySize)
	slices.SortStableFunc(p.ruled, bySize)
}

func (p *panels) all() []Rect {
	p.find()
	return slices.Concat(p.drawn, p.ruled)
}

func (p *panels) inside(box Rect) region { return region{box.inset(), p.drift} }

// holding gives the inside of the smallest box whose border or inside holds the text. Rules in a drawn box divide it
// only for text that is their title.
func (p *panels) holding(text *Pattern) (inside region, found bool) {
	all, places := p.all(), placesOf(text, p.snapshot)
	inRow := func(box Rect, y int) bool {
		box = box.Intersect(Whole(p.snapshot))
		if box.Empty() {
			return false
		}
		left, right := region{box, p.drift}.columns(y)
		i := sort.Search(len(places[y]), func(i int) bool { return places[y][i].Start >= left })
		return i < len(places[y]) && places[y][i].End <= right
	}
	if i := slices.IndexFunc(p.ruled, func(box Rect) bool { return inRow(box, box.Top) }); i >= 0 {
		// It comes before the drawn boxes that are larger.
		titled := p.ruled[i]
		size := titled.Width() * titled.Height()
		at := sort.Search(len(p.drawn), func(i int) bool { return p.drawn[i].Width()*p.drawn[i].Height() > size })
		all = slices.Insert(all, at, titled)
	}
	for _, box := range all {
		y := box.Top
		for y < box.Bottom && !inRow(box, y) {
			y++
		}
		if y == box.Bottom-1 {
			// Text in an edge that two boxes share is the title of the lower.
			for _, lower := range all {
				if lower.Top == y && inRow(lower.Intersect(box), y) {
					return p.inside(lower), true
				}
			}
		}
		if y < box.Bottom {
			return p.inside(box), true
		}
	}
	return p.wrapping(text)
}

// wrapping is holding for text that goes over several rows.
func (p *panels) wrapping(text *Pattern) (inside region, found bool) {
	// Boxes in boxes are read again for each, so there is a limit to how deep this looks.
	cellsLeft := 4 * p.snapshot.Width * p.snapshot.Height
	var within Text
	for _, box := range p.all() {
		// A row is read from its start.
		if cellsLeft -= box.Right * box.Height(); cellsLeft < 0 {
			break
		}
		if within.buildWithin(p.snapshot, p.inside(box)); text.overRows().Matches(within.Bytes) {
			return p.inside(box), true
		}
	}
	return region{}, false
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
