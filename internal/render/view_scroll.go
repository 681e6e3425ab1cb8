package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// scroll is rows that have moved together, by a distance that is negative if they went up.
type scroll struct {
	to       rowRun
	distance int
}

func (s scroll) String() string {
	from := rowRun{s.to.first - s.distance, s.to.last - s.distance}
	return fmt.Sprintf("rows %s moved to %s", from.label(), s.to.label())
}

// findScroll gives the move that accounts for most of the changed text. It goes by what the rows show, since many
// programs scroll by drawing every row again.
func (v *Viewed) findScroll(since *Viewed, changed []int) (best scroll, found bool) {
	// A text that is in many rows says little about where any of them went.
	const mostPlaces = 4
	places := map[string][]int{}
	for y := range since.rows {
		if text := since.rows[y].marked; text != "" && len(places[text]) < mostPlaces {
			places[text] = append(places[text], y)
		}
	}
	type candidate struct {
		to    rowRun
		saved int
	}
	byDistance, mostSaved := map[int]*candidate{}, 0
	for _, y := range changed {
		row := &v.rows[y]
		for _, from := range places[row.marked] {
			if !row.looksLike(&since.rows[from]) {
				continue
			}
			c := byDistance[y-from]
			if c == nil {
				c = &candidate{to: rowRun{first: y}}
				byDistance[y-from] = c
			}
			c.to.last, c.saved = y, c.saved+v.runSize(rowRun{y, y})
			if c.saved > mostSaved {
				best, mostSaved = scroll{c.to, y - from}, c.saved
			}
		}
	}
	return best, best.to.last > best.to.first
}

// after gives what a reader knows who has followed a scroll. The rows that nothing moved to stay as they were.
func (v *Viewed) after(s scroll) *Viewed {
	rows := slices.Clone(v.rows)
	copy(rows[s.to.first:s.to.last+1], v.rows[s.to.first-s.distance:])
	return &Viewed{width: v.width, rows: rows}
}

// inputEffect is what has happened to the screen since the last input. It needs no memory of the reader.
type inputEffect struct {
	// afterInput is false if there has been none. The lines that scrolled off then count from the launch.
	afterInput  bool
	scrolledOff int
	// changed has the rows that have neither stayed, nor only moved up with the scrolling.
	changed []int
}

func effectOfInput(before, now *screen.Snapshot) inputEffect {
	if before == nil || len(before.Rows) != len(now.Rows) {
		return inputEffect{scrolledOff: int(now.HistoryEnd)}
	}
	effect := inputEffect{afterInput: true, scrolledOff: int(now.HistoryEnd - min(before.HistoryEnd, now.HistoryEnd))}
	for y, line := range now.Rows {
		from := y + effect.scrolledOff
		movedUp := from > y && from < len(before.Rows) && linesLookAlike(line, before.Rows[from])
		otherPicture := effect.scrolledOff == 0 && imagesDifferIn(y, before, now)
		if otherPicture || !movedUp && !linesLookAlike(line, before.Rows[y]) {
			effect.changed = append(effect.changed, y)
		}
	}
	return effect
}

// describe gives the end of a view's first line. A view of changes needs no list of them.
func (e inputEffect) describe(withRows bool) string {
	var facts []string
	switch {
	case e.scrolledOff == 1:
		facts = append(facts, "1 line scrolled off")
	case e.scrolledOff > 1:
		facts = append(facts, fmt.Sprintf("%d lines scrolled off", e.scrolledOff))
	}
	switch {
	case !withRows || !e.afterInput:
	case e.changed != nil:
		facts = append(facts, DescribeRows(e.changed)+" changed")
	case e.scrolledOff == 0:
		facts = append(facts, "no row changed")
	}
	switch {
	case facts == nil:
		return ""
	case !e.afterInput:
		return "; " + facts[0]
	}
	return "; " + strings.Join(facts, " and ") + " since the last input"
}
