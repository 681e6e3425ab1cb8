package match

// rule is a line across a row that is no part of a box. It may have a title in it.
type rule struct{ row, start, end int }

func (r rule) width() int { return r.end - r.start }

const (
	shortestRule = 6
	longestTitle = 60
)

// ruledBoxes finds the panels that are only a rule above and one below. Each has a column more on both sides, where a
// box has its border.
func (g *grid) ruledBoxes() (boxes []Rect) {
	// lastAt has the lowest rule so far that covers each column.
	lastAt := make([]rule, g.width)
	for y := range g.height {
		for _, lower := range g.rulesIn(y) {
			// A title at one end makes a rule shorter, but the other ends are then in line.
			for _, upper := range [...]rule{lastAt[lower.end-1], lastAt[lower.start]} {
				inLine := upper.end == lower.end || upper.start == lower.start
				if inLine && upper.width() > 0 && upper.row < y-1 {
					start, end := min(upper.start, lower.start), max(upper.end, lower.end)
					boxes = append(boxes, Rect{upper.row, start - 1, y + 1, end + 1})
					break
				}
			}
			for x := lower.start; x < lower.end; x++ {
				lastAt[x] = lower
			}
		}
	}
	return boxes
}

func (g *grid) rulesIn(y int) (rules []rule) {
	for x := 0; x < g.width; x++ {
		if !g.drawsRule(y, x) {
			continue
		}
		r := rule{y, x, g.endOfRule(y, x)}
		inBox := g.armsAt(y, r.start-1).has(right) || g.armsAt(y, r.end).has(left)
		if x = r.end; !inBox && r.width() >= shortestRule {
			rules = append(rules, r)
		}
	}
	return rules
}

// drawsRule leaves out blocks, which are bars and buttons, and the dashes of ordinary text.
func (g *grid) drawsRule(y, x int) bool {
	char := g.charAt(y, x)
	if char == '-' || char == '=' {
		same := func(step int) bool { return g.charAt(y, x+step) == char }
		return same(-1) && (same(-2) || same(1)) || same(1) && same(2)
	}
	return isLevel(char) && !isBlock(char)
}

// endOfRule follows a rule through its titles. Blanks alone part it from the next, and so does a side.
func (g *grid) endOfRule(y, start int) (end int) {
	hasTitle := false
	for x := start; x < g.width && (x == start || x <= end+longestTitle); x++ {
		switch char := g.charAt(y, x); {
		case g.drawsRule(y, x) && (x == start || x == end || hasTitle):
			end, hasTitle = x+1, false
		case g.drawsRule(y, x), IsLine(char):
			return end
		case char != ' ':
			hasTitle = true
		}
	}
	return end
}
