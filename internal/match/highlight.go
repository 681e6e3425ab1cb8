package match

import (
	"cmp"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Highlight is the columns from Start up to End of a row, whose background stands out from the area around them.
type Highlight struct{ Start, End int }

const (
	// A background that is this many rows high is ground: that of the screen, a panel or a dialog. But see isItem.
	groundRows = 3
	// Colours whose channels all differ by less than sameColor look the same, and by less than faintColor nearly so.
	sameColor, faintColor = 8, 24
)

// run is a longest part of a row with one background.
type run struct {
	start, end int
	bg         background
	// textEnd is where its text ends, or 0 if it has none. Lines and blocks are not text.
	textEnd  int
	hasLines bool
	// hasEdge says that it has a line such as the top or bottom of a box is drawn with.
	hasEdge bool
	ground  bool
	// stacked says that the row above has a run of the same columns.
	stacked bool
	// listGround is the background of most in such a stack, if it is not this one's.
	listGround *background
	patch      *patch
}

func (r *run) width() int { return r.end - r.start }

// patch is the runs of one background that touch.
type patch struct {
	mergedInto            *patch
	bounds                Rect
	runs, cells           int
	widestGround          int
	padded, ragged, lined bool
	edged                 bool
	lastTextRunEnd        int
	// listsOthers says that it is the ground of a list in which something else is selected.
	listsOthers bool
}

func (p *patch) root() *patch {
	for p.mergedInto != nil {
		if next := p.mergedInto.mergedInto; next != nil {
			p.mergedInto = next
		}
		p = p.mergedInto
	}
	return p
}

// followsText says whether the patch ends where the text of each row does, as a selection in an editor does.
func (p *patch) followsText() bool {
	return p.ragged && !p.padded && !p.lined && p.runs == p.bounds.Height()
}

// isItem says whether the patch is as a selected item of three rows is: a full rectangle with text and without a frame.
// A dialog or a menu as low as that has a frame, or holds a highlight.
func (p *patch) isItem() bool {
	isRectangle := p.cells == p.bounds.Width()*p.bounds.Height()
	return isRectangle && p.bounds.Height() == groundRows && p.lastTextRunEnd > 0 && !p.edged && !p.listsOthers
}

// backgrounds is a screen as rows of runs.
type backgrounds struct {
	*grid
	lines []screen.Line
	rows  [][]run
}

// Highlights gives those of each row, from left to right.
func Highlights(snapshot *screen.Snapshot) [][]Highlight {
	b := backgroundsOf(snapshot)
	b.findPatches()
	b.groundStacks()
	highlights := make([][]Highlight, b.height)
	for y, runs := range b.rows {
		for i := range runs {
			r := &runs[i]
			r.ground = (r.ground || r.patch.widestGround >= r.width()) && (r.bg == b.usual || !r.patch.followsText() && !b.isSelectedItem(r.patch))
		}
		b.groundBar(y)
	}
	for y, runs := range b.rows {
		for i, r := range runs {
			if !r.ground && b.standsOut(y, i) {
				highlights[y] = append(highlights[y], Highlight{r.start, r.end})
			}
		}
	}
	return highlights
}

func backgroundsOf(snapshot *screen.Snapshot) backgrounds {
	g := gridOf(snapshot)
	b := backgrounds{g, snapshot.Rows, make([][]run, g.height)}
	var runs []run
	for y := range g.height {
		runs = runs[:0]
		row := g.row(y)
		for x := 0; x < g.width; {
			r, high := run{start: x, bg: row[x].bg}, 0
			for ; x < g.width && row[x].bg == r.bg; x++ {
				if char := row[x].char; IsLine(char) {
					r.hasLines, r.hasEdge = true, r.hasEdge || isLevel(char)
				} else if char != ' ' {
					r.textEnd = x + 1
				}
				if g.isHigh(y, x) {
					high++
				}
			}
			// The top of a frame around a highlight is high only at its ends.
			r.end, r.ground = x, 2*high > x-r.start || g.isHigh(y, r.start) && g.isHigh(y, x-1)
			runs = append(runs, r)
		}
		if IsPicture(len(runs), g.width) {
			runs = append(runs[:0], run{end: g.width, bg: g.usual, ground: true})
		}
		b.rows[y] = slices.Clone(runs)
	}
	return b
}

// IsPicture says whether a row changes colour so often that nothing in it stands out.
func IsPicture(changes, width int) bool { return changes > max(64, width/2) }

// isHigh says whether a cell's background goes on for groundRows in its column.
func (g *grid) isHigh(y, x int) bool {
	at := y*g.width + x
	bg, rows := g.cells[at].bg, 1
	for above := at - g.width; above >= 0 && rows < groundRows && g.cells[above].bg == bg; above -= g.width {
		rows++
	}
	for below := at + g.width; below < len(g.cells) && rows < groundRows && g.cells[below].bg == bg; below += g.width {
		rows++
	}
	return rows == groundRows
}

func (b backgrounds) findPatches() {
	var above []run
	for _, runs := range b.rows {
		patches := make([]patch, len(runs))
		for i := range runs {
			r := &runs[i]
			r.patch = &patches[i]
			for len(above) > 0 && above[0].end <= r.start {
				above = above[1:]
			}
			for j := 0; j < len(above) && above[j].start < r.end; j++ {
				r.stacked = above[j].start == r.start && above[j].end == r.end
				if above[j].bg != r.bg {
					continue
				}
				if own, other := r.patch.root(), above[j].patch.root(); own != other {
					own.mergedInto = other
				}
			}
		}
		above = runs
	}
	for y, runs := range b.rows {
		for i := range runs {
			runs[i].patch = runs[i].patch.root()
			runs[i].patch.add(y, &runs[i])
		}
	}
}

func (p *patch) add(y int, r *run) {
	p.bounds = p.bounds.Union(Rect{y, r.start, y + 1, r.end})
	p.runs, p.cells = p.runs+1, p.cells+r.width()
	p.lined, p.edged = p.lined || r.hasLines, p.edged || r.hasEdge
	// An editor shows the line's end as one more cell.
	p.padded = p.padded || r.end-max(r.textEnd, r.start) > 1
	if r.textEnd > 0 {
		p.ragged = p.ragged || p.lastTextRunEnd != 0 && p.lastTextRunEnd != r.end
		p.lastTextRunEnd = r.end
	}
	if r.ground {
		p.widestGround = max(p.widestGround, r.width())
	}
}

// runAt gives the run that holds a cell, or nil for a row off the screen.
func (b backgrounds) runAt(y, x int) *run {
	if y < 0 || y >= b.height {
		return nil
	}
	i, _ := slices.BinarySearchFunc(b.rows[y], x, func(r run, x int) int { return r.end - 1 - x })
	return &b.rows[y][i]
}

// groundStacks finds the ground of a list without a frame, which its highlight cuts into parts that are not high.
func (b backgrounds) groundStacks() {
	var stack []*run
	counts := map[background]int{}
	for y, runs := range b.rows {
		for i := range runs {
			if runs[i].stacked {
				continue
			}
			stack = append(stack[:0], &runs[i])
			for next := b.runAt(y+1, runs[i].start); next != nil && next.stacked && next.start == runs[i].start; next = b.runAt(y+len(stack), next.start) {
				stack = append(stack, next)
			}
			if len(stack) < groundRows {
				continue
			}
			clear(counts)
			for _, r := range stack {
				counts[r.bg]++
			}
			if most := slices.IndexFunc(stack, func(r *run) bool { return 2*counts[r.bg] > len(stack) }); most >= 0 {
				for _, r := range stack {
					if r.bg == stack[most].bg {
						r.ground, r.patch.listsOthers = true, r.patch.listsOthers || counts[r.bg] < len(stack)
					} else {
						r.listGround = &stack[most].bg
					}
				}
			}
		}
	}
}

// isSelectedItem tells such an item from the ground that is left between two highlights, or beside one at the screen's edge.
func (b backgrounds) isSelectedItem(p *patch) bool {
	if !p.isItem() {
		return false
	}
	isHigh := func(y int) bool { return y >= 0 && y < b.height && b.isHigh(y, p.bounds.Left) }
	isUsual := func(y int) bool { r := b.runAt(y, p.bounds.Left); return r != nil && r.bg == b.usual }
	above, below := p.bounds.Top-1, p.bounds.Bottom
	return isHigh(above) || isHigh(below) || isUsual(above) || isUsual(below)
}

// groundBar makes a bar across the screen the ground of the one item in it that has another background.
func (b backgrounds) groundBar(y int) {
	runs := b.rows[y]
	if len(runs) != 3 || runs[0].bg != runs[2].bg || runs[0].bg == b.usual || runs[1].ground {
		return
	}
	if runs[1].textEnd > 0 && 2*runs[1].width() < b.width {
		runs[0].ground, runs[2].ground = true, true
	}
}

func (b backgrounds) standsOut(y, i int) bool {
	runs := b.rows[y]
	r := &runs[i]
	// Shadows, gutters and the edges of a button have no text. A cursor or an empty field is blank, but a rectangle.
	if p := r.patch; r.textEnd == 0 && (r.hasLines || p.cells != p.bounds.Height()*p.bounds.Width() && !p.followsText()) {
		return false
	}
	if b.isShadow(y, r) {
		return false
	}
	var left, right *run
	if i > 0 {
		left = &runs[i-1]
	}
	if i+1 < len(runs) {
		right = &runs[i+1]
	}
	// The blank rest of a table's header is nearly the same colour, and no highlight of its own.
	if r.textEnd == 0 && left != nil && !left.ground && distance(left.bg, r.bg) < sameColor {
		return false
	}
	// The middle of the text, unlike that of a bar, stays where it is when the screen gets wider.
	middle := (r.start + cmp.Or(r.textEnd, r.end)) / 2
	above, below := b.runAt(y-1, middle), b.runAt(y+1, middle)
	if distance(r.bg, b.usual) < sameColor {
		// The screen's own background also shows between things, so it counts only in the middle of one.
		if !r.bg.painted {
			return r.textEnd > 0 && r.patch.runs == 1 && encloses(above, below, r) && (encloses(left, right, r) || r.stacked && below.stacked)
		}
		return r.textEnd > 0 && (encloses(left, right, r) || r.listGround != nil && distance(*r.listGround, r.bg) >= sameColor && r.width() < b.width)
	}
	nearest := 0xff
	for _, beside := range [...]*run{left, right, above, below} {
		if beside != nil && beside.ground && beside.bg != r.bg {
			nearest = min(nearest, distance(beside.bg, r.bg))
		}
	}
	faint := nearest < faintColor
	for _, beside := range [...]*run{above, below} {
		faint = faint || beside != nil && beside.bg != r.bg && distance(beside.bg, r.bg) < faintColor
	}
	return nearest >= sameColor && (!faint || !b.isStripe(y, r))
}

// encloses says whether two runs are the same ground, which the one between them differs from.
func encloses(one, other, between *run) bool {
	return one != nil && other != nil && one.ground && other.ground && one.bg == other.bg && distance(one.bg, between.bg) >= sameColor
}

// isShadow says whether a run is the bottom of a shadow, which goes up at its right end.
func (b backgrounds) isShadow(y int, r *run) bool {
	const sideWidth = 2
	bounds := r.patch.bounds
	return y == bounds.Bottom-1 && r.end == bounds.Right && b.isHigh(y, r.end-1) && r.patch.cells-r.width() <= sideWidth*(bounds.Height()-1)
}

// isStripe says whether a faint run is one of a table's stripes: it repeats, or a far stronger row is the selection.
func (b backgrounds) isStripe(y int, r *run) bool {
	const reach = 4
	// A table's header is as faint as a stripe, but bold.
	canBeHeader := b.isBold(y, r)
	for _, direction := range [...]int{-1, 1} {
		for steps := 1; steps <= reach; steps++ {
			other := b.runAt(y+direction*steps, r.start)
			if other == nil || other.start != r.start {
				continue
			}
			repeats := steps%2 == 0 && other.bg == r.bg
			isSelection := !other.ground && other.stacked && r.width() < b.width && distance(other.bg, r.bg) >= 2*faintColor
			if repeats && (!canBeHeader || b.isBold(y+direction*steps, other)) || isSelection && !canBeHeader {
				return true
			}
		}
	}
	return false
}

// isBold says whether a run has text, and all of it is bold.
func (b backgrounds) isBold(y int, r *run) bool {
	for cell := range CellsFrom(b.lines[y], r.start, 0) {
		if cell.Col >= r.textEnd {
			break
		}
		if !IsBlank(cell.Text) && cell.Style.Attrs&screen.Bold == 0 {
			return false
		}
	}
	return r.textEnd > 0
}

func distance(a, b background) int {
	apart := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B))
}
