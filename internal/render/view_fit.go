package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// rowRun is rows that follow one another, with both ends included. A view writes equal rows once, as a run.
type rowRun struct{ first, last int }

func (r rowRun) label() string {
	if r.first == r.last {
		return strconv.Itoa(r.first)
	}
	return strconv.Itoa(r.first) + "-" + strconv.Itoa(r.last)
}

func (r rowRun) appendRows(rows []int) []int {
	for y := r.first; y <= r.last; y++ {
		rows = append(rows, y)
	}
	return rows
}

// holdsAny takes ascending rows.
func (r rowRun) holdsAny(rows []int) bool {
	i, _ := slices.BinarySearch(rows, r.first)
	return i < len(rows) && rows[i] <= r.last
}

// fold joins the neighbours among ascending rows that read the same.
func (v *Viewed) fold(rows []int) (runs []rowRun) {
	for _, y := range rows {
		if n := len(runs); n > 0 && runs[n-1].last == y-1 && v.rows[y-1].marked == v.rows[y].marked {
			runs[n-1].last = y
		} else {
			runs = append(runs, rowRun{y, y})
		}
	}
	return runs
}

// runSize is what a run takes in a view that is a JSON string.
func (v *Viewed) runSize(run rowRun) int {
	text := v.rows[run.first].marked
	return len(`\n|`) + len(run.label()) + len(text) + strings.Count(text, `"`) + strings.Count(text, `\`)
}

func (v *Viewed) sizeOf(rows []int) (size int) {
	for _, run := range v.fold(rows) {
		size += v.runSize(run)
	}
	return size
}

// fit gives the runs that a view has room for, from the top down, and the rows that it leaves out.
func (v *Viewed) fit(
	rows []int, options ViewOptions, cursor screen.Cursor, changed []int,
) (runs []rowRun, leftOut []int) {
	if options.FromRow != nil {
		above, _ := slices.BinarySearch(rows, *options.FromRow)
		leftOut, rows = append(leftOut, rows[:above]...), rows[above:]
	}
	runs = v.fold(rows)
	if options.MaxBytes == 0 || v.sizeOf(rows) <= options.MaxBytes {
		return runs, leftOut
	}
	if options.FromRow == nil {
		v.sortByInterest(runs, cursor, changed)
	}
	// The first run stays whatever its size, so that a reader always gets on.
	kept, size := 1, v.runSize(runs[0])
	for ; kept < len(runs) && size+v.runSize(runs[kept]) <= options.MaxBytes; kept++ {
		size += v.runSize(runs[kept])
	}
	for _, run := range runs[kept:] {
		leftOut = run.appendRows(leftOut)
	}
	slices.Sort(leftOut)
	runs = runs[:kept]
	slices.SortFunc(runs, func(a, b rowRun) int { return cmp.Compare(a.first, b.first) })
	return runs, leftOut
}

// sortByInterest puts first the cursor's row, then what the last input changed, and then highlights. Among equals the
// top and the bottom come before the middle, since titles, prompts and errors stand there.
func (v *Viewed) sortByInterest(runs []rowRun, cursor screen.Cursor, changed []int) {
	rank := func(run rowRun) int {
		switch {
		case cursor.Visible && run.holdsAny([]int{cursor.Row}):
			return 0
		case run.holdsAny(changed):
			return 1
		case len(v.rows[run.first].highlights) > 0:
			return 2
		}
		return 3
	}
	top, bottom := runs[0].first, runs[len(runs)-1].last
	fromEdge := func(run rowRun) int { return min(run.first-top, bottom-run.last) }
	slices.SortStableFunc(runs, func(a, b rowRun) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(fromEdge(a), fromEdge(b)))
	})
}
