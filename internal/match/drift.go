package match

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Most programs count an emoji sequence such as ⚠️ as two columns, where xterm gives it one, or four, or six. All that
// follows in the row then drifts, borders included.

// drift has, for each row that has drifted, the column at which each of the program's columns came to stand.
type drift map[int][]int

// region is a rectangle in the program's columns.
type region struct {
	Rect
	drift drift
}

// columns gives where a row of the region stands on the screen.
func (r region) columns(row int) (left, right int) {
	if actual := r.drift[row]; actual != nil {
		return actual[r.Left], actual[r.Right]
	}
	return r.Left, r.Right
}

// straighten puts the cells of drifted rows where the program meant them. A program that places its borders by moving
// the cursor has no drift, so a row is changed only if its sides then meet more of those above and below it.
func (g *grid) straighten(snapshot *screen.Snapshot) drift {
	drifted := drift{}
	for y, line := range snapshot.Rows {
		if !strings.ContainsAny(line.Text(), "\ufe0f\u200d🏻🏼🏽🏾🏿") {
			continue
		}
		actual, row := actualColumns(line, g.width), g.row(y)
		asDrawn, before := slices.Clone(row), g.sidesMet(y)
		for x := range row {
			row[x] = asDrawn[min(actual[x], g.width-1)]
		}
		if g.sidesMet(y) > before {
			drifted[y] = actual
		} else {
			copy(row, asDrawn)
		}
	}
	return drifted
}

// actualColumns gives the screen's column for each of the program's, up to and including width.
func actualColumns(line screen.Line, width int) (actual []int) {
	cells := slices.Collect(line.Cells())
	end := 0
	for clusters := displaywidth.StringGraphemes(line.Text()); clusters.Next() && len(cells) > 0; {
		start, size := cells[0].Col, 0
		for ; size < len(clusters.Value()) && len(cells) > 0; cells = cells[1:] {
			size, end = size+len(cells[0].Text), cells[0].Col+cells[0].Width
		}
		for i := range clusters.Width() {
			actual = append(actual, min(start+i, end-1))
		}
	}
	for ; len(actual) <= width; end++ {
		actual = append(actual, min(end, width))
	}
	return actual
}

// sidesMet scores a row by the sides that go on from it. The row above counts for more, since it is already straight.
func (g *grid) sidesMet(y int) (score int) {
	for x := range g.width {
		own := g.armsAt(y, x)
		if own.has(up) && y > 0 && g.armsAt(y-1, x).has(down) {
			score += 2
		}
		if own.has(down) && y+1 < g.height && g.armsAt(y+1, x).has(up) {
			score++
		}
	}
	return score
}
