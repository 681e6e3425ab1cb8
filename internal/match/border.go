package match

import "strings"

// arms is the directions in which a cell's character can carry a border on.
type arms uint8

const (
	up arms = 1 << iota
	down
	left
	right

	upright, level = up | down, left | right
)

func (a arms) has(all arms) bool { return a&all == all }

var lineArms = func() (table ['╿' - '─' + 1]arms) {
	for directions, chars := range map[arms]string{
		level: "─━┄┅┈┉╌╍═╼╾╴╶╸╺", upright: "│┃┆┇┊┋╎╏║╽╿╵╷╹╻",
		down | right: "┌┍┎┏╒╓╔╭", down | left: "┐┑┒┓╕╖╗╮", up | right: "└┕┖┗╘╙╚╰", up | left: "┘┙┚┛╛╜╝╯",
		upright | right: "├┝┞┟┠┡┢┣╞╟╠", upright | left: "┤┥┦┧┨┩┪┫╡╢╣", level | down: "┬┭┮┯┰┱┲┳╤╥╦", level | up: "┴┵┶┷┸┹┺┻╧╨╩",
		upright | level: "┼┽┾┿╀╁╂╃╄╅╆╇╈╉╊╋╪╫╬",
	} {
		for _, char := range chars {
			table[char-'─'] = directions
		}
	}
	return table
}()

func isBlock(char rune) bool { return '▀' <= char && char <= '▟' }

// isLevel says whether the top or bottom of a box can be drawn with a character.
func isLevel(char rune) bool {
	switch {
	case isBlock(char):
		return char <= '█' || char == '▔'
	case IsLine(char):
		return lineArms[char-'─'].has(level)
	}
	return char == '-' || char == '='
}

func (g *grid) armsAt(y, x int) arms {
	char := g.charAt(y, x)
	switch {
	case x < 0 || x >= g.width:
		return 0
	case char == ' ':
		// A scroll bar's thumb can be a blank in another colour.
		if row := g.row(y); x > 0 && row[x-1].bg != row[x].bg && (x+1 == g.width || row[x+1].bg != row[x].bg) {
			return upright
		}
		return 0
	case IsLine(char) && !isBlock(char) && isLevel(char) && g.endsBottom(y, x):
		return up | lineArms[char-'─']
	case IsLine(char) && !isBlock(char):
		return lineArms[char-'─']
	case char == '+':
		return upright | level
	case char == '|' || char == '#' || char == '*' || char == '■' || char == '◆' || char == '●':
		return upright
	case char != 'v' && ('a' <= char && char <= 'z' || '0' <= char && char <= '9'):
		return 0
	}
	// The rest are corners only beside a top or bottom. Blocks and arrows are also sides, and parts of scroll bars.
	var sideways arms
	isBarEnd := char > '~' && strings.ContainsRune("◄►◀▶←→", char)
	for i, direction := range [...]arms{left, right} {
		if beside := g.charAt(y, x-1+2*i); isLevel(beside) && (isBlock(char) || isBarEnd || !isBlock(beside)) {
			sideways |= direction
		}
	}
	switch {
	case sideways != 0 && isBlock(char) && isLevel(char) && g.charAt(y+1, x) == ' ':
		// No side goes down from such an edge as a blank, whatever its colour.
		return up | sideways
	case isBlock(char) || char == '^' || char == 'v' || char > '~' && strings.ContainsRune("▲▼△▽▴▾↑↓", char):
		return upright | sideways
	case sideways == 0:
		return 0
	case isBarEnd:
		return upright | sideways
	case char == '.' || char == ',':
		return down | sideways
	case char == '\'' || char == '`':
		return up | sideways
	case char == '/' || char == '\\':
		return upright | sideways
	}
	return 0
}

// endsBottom says whether a level line ends under a side, as the track of a scroll bar does that covers a corner.
func (g *grid) endsBottom(y, x int) bool {
	return isSide(g.charAt(y-1, x)) && isLevel(g.charAt(y, x-1)) != isLevel(g.charAt(y, x+1))
}

// isSide says whether a character is a line that goes only up and down.
func isSide(char rune) bool { return IsLine(char) && !isBlock(char) && lineArms[char-'─'] == upright }

// uncoverCorners turns a side into a corner where the edge from a true corner runs into it. It is part of a scroll
// bar, which Ratatui draws over the corners too.
func (g *grid) uncoverCorners(y int, row []arms) {
	for _, way := range [...]struct {
		first, step      int
		onward, backward arms
	}{{0, 1, right, left}, {g.width - 1, -1, left, right}} {
		inEdge := false
		for x := way.first; x >= 0 && x < g.width; x += way.step {
			switch char := g.charAt(y, x); {
			case inEdge && char == '█':
				row[x] |= way.backward
			case inEdge && (char == '║' || isSide(char) && isLevel(g.charAt(y, x-way.step))):
				row[x], inEdge = row[x]|way.backward, false
			case IsLine(char) && !isBlock(char) && row[x]&upright != 0:
				inEdge = row[x].has(way.onward) && !row[x].has(upright)
			}
		}
	}
}

// A corner tries this many others to its right and below it, which keeps the search linear.
const maxCornersTried = 24

// borders is a screen's cells as parts of boxes.
type borders struct {
	*grid
	arms []arms
	// sideEnd is the last row that a side reaches from each cell, and nextBranch the next at which it has an arm to the right.
	sideEnd, nextBranch []int16
	// levelBefore counts the cells before each, in reading order, that a top or bottom can be drawn with.
	levelBefore []int32
}

// boxes finds the drawn boxes, each with its border. Only the sides must be whole: a top or bottom may hold any text.
func (g *grid) boxes() (boxes []Rect) {
	b := g.borders()
	var corners []int
	for y := range g.height {
		corners = corners[:0]
		for x := range g.width {
			if at := y*g.width + x; int(b.sideEnd[at]) >= y+2 && b.arms[at]&level != 0 {
				corners = append(corners, x)
			}
		}
		for i, x := range corners {
			if b.arms[y*g.width+x].has(right) {
				boxes = b.appendBoxes(boxes, y, x, corners[i+1:])
			}
		}
	}
	return boxes
}

func (g *grid) borders() borders {
	count := len(g.cells)
	b := borders{g, make([]arms, count), make([]int16, count), make([]int16, count), make([]int32, count+1)}
	for y := g.height - 1; y >= 0; y-- {
		row := b.arms[y*g.width:][:g.width]
		for x := range row {
			row[x] = g.armsAt(y, x)
		}
		g.uncoverCorners(y, row)
		for x := range g.width {
			at := y*g.width + x
			b.sideEnd[at], b.nextBranch[at] = int16(y), int16(g.height)
			if below := at + g.width; below < count && b.arms[at].has(down) && b.arms[below].has(up) {
				if b.sideEnd[at], b.nextBranch[at] = b.sideEnd[below], b.nextBranch[below]; b.arms[below].has(right) {
					b.nextBranch[at] = int16(y + 1)
				}
			}
		}
	}
	for at, cell := range g.cells {
		if b.levelBefore[at+1] = b.levelBefore[at]; isLevel(cell.char) {
			b.levelBefore[at+1]++
		}
	}
	return b
}

// appendBoxes adds the smallest box that has a top left corner, and the largest, which is the frame of a divided box.
func (b borders) appendBoxes(boxes []Rect, top, x int, corners []int) []Rect {
	var smallest, largest Rect
	for _, other := range corners[:min(len(corners), maxCornersTried)] {
		turn := b.arms[top*b.width+other]
		// Two sides that touch belong to different boxes, unless they are one thick side.
		if !turn.has(left) || other == x+1 && !isBlock(b.charAt(top, x)) {
			break
		}
		reach := int(min(b.sideEnd[top*b.width+x], b.sideEnd[top*b.width+other]))
		for y, tried := int(b.nextBranch[top*b.width+x]), 0; y <= reach && tried < maxCornersTried; y, tried = int(b.nextBranch[y*b.width+x]), tried+1 {
			box := Rect{top, x, y + 1, other + 1}
			if !b.closes(box) {
				continue
			}
			if largest = box; smallest.Empty() {
				smallest = box
				if x > 0 && isLevel(b.charAt(top, x-1)) || top > 0 && int(b.sideEnd[(top-1)*b.width+x]) >= top {
					// This corner is in the middle of a frame.
					return append(boxes, box)
				}
			}
		}
		if !turn.has(right) || !smallest.Empty() && !b.leadsRight(top, smallest.Bottom-1, other) {
			break
		}
	}
	if !smallest.Empty() {
		boxes = append(boxes, smallest)
	}
	if largest != smallest {
		boxes = append(boxes, largest)
	}
	return boxes
}

// closes judges a box whose sides are whole, and whose other three corners are there.
func (b borders) closes(box Rect) bool {
	drawn := func(y int) bool { return b.levelBefore[y*b.width+box.Right-1] > b.levelBefore[y*b.width+box.Left+1] }
	return box.Height() > 2 && box.Width() > 2 && b.arms[(box.Bottom-1)*b.width+box.Right-1].has(left) &&
		(drawn(box.Top) || drawn(box.Bottom-1)) && b.leadsRight(box.Top, box.Bottom-1, box.Left)
}

// leadsRight tells a side that a box starts at from one that a gap does, which a + alone does not show.
func (b borders) leadsRight(top, bottom, x int) bool {
	if b.charAt(top, x) != '+' {
		return true
	}
	for next := x + 1; next < min(x+longestTitle, b.width) && b.charAt(bottom, next) != '+'; next++ {
		if isLevel(b.charAt(top, next)) || isLevel(b.charAt(bottom, next)) {
			return true
		}
	}
	return false
}
