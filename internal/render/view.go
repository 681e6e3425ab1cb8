package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Viewed is a screen as a reader knows it from the views so far. It is immutable.
type Viewed struct {
	width int
	rows  []viewRow
}

// ViewOptions says what a view is to hold.
type ViewOptions struct {
	// Since leaves out the rows that are as they were then. Nil gives the whole screen.
	Since *Viewed
	// MaxBytes, if set, is the most that the rows may take as a JSON string. The next view since this one has the rest.
	MaxBytes int
}

// View gives a screen as text for a model: numbered rows, with highlights between guillemets, and notes on styles.
func View(snapshot *screen.Snapshot, options ViewOptions) (string, *Viewed) {
	now := &Viewed{width: snapshot.Width, rows: make([]viewRow, snapshot.Height)}
	stretches := 0
	for y, highlights := range match.Highlights(snapshot) {
		now.rows[y] = readRow(snapshot.Rows[y], y, highlights, stretches)
		stretches = len(now.rows[y].stretches)
	}
	kind, rows, notes := now.choose(options.Since)
	var text strings.Builder
	if fmt.Fprintf(&text, "%dx%d, cursor ", snapshot.Width, snapshot.Height); snapshot.Cursor.Visible {
		fmt.Fprintf(&text, "at %d,%d", snapshot.Cursor.Row, snapshot.Cursor.Col)
	} else {
		text.WriteString("hidden")
	}
	text.WriteString(", " + kind)
	var ownMarks []int
	size := 0
	for i, y := range rows {
		row := &now.rows[y]
		if size += row.size() + strings.Count(row.marked, `"`) + strings.Count(row.marked, `\`); options.MaxBytes > 0 && size > options.MaxBytes && i > 0 {
			notes = append(notes, fmt.Sprintf("Cut for room from row %d on; the next view of changes has the rest.", y))
			for _, y := range rows[i:] {
				now.rows[y] = viewRow{unseen: true}
			}
			break
		}
		text.WriteString("\n" + strconv.Itoa(y) + "|")
		text.WriteString(row.marked)
		if own := row.line.Text(); strings.Contains(own, "«") || strings.Contains(own, "»") {
			ownMarks = append(ownMarks, y)
		}
	}
	if ownMarks != nil {
		notes = append(notes, "The program's own text has guillemets in "+DescribeRows(ownMarks)+".")
	}
	for _, line := range notes {
		text.WriteString("\n" + line)
	}
	return text.String(), now
}

// LookAlike says whether two screens have the same text and styles.
func LookAlike(one, other *screen.Snapshot) bool {
	return slices.EqualFunc(one.Rows, other.Rows, func(a, b screen.Line) bool {
		rowA, rowB := readRow(a, 0, nil, 0), readRow(b, 0, nil, 0)
		return rowA.looksLike(&rowB)
	})
}

// choose picks the shorter of the whole screen and the changes.
func (v *Viewed) choose(since *Viewed) (kind string, rows []int, notes []string) {
	var filled, changed []int
	var filledSize, changedSize int
	comparable := since != nil && since.width == v.width && len(since.rows) == len(v.rows)
	for y := range v.rows {
		row := &v.rows[y]
		if row.marked != "" {
			filled, filledSize = append(filled, y), filledSize+row.size()
		}
		if comparable && !row.looksLike(&since.rows[y]) {
			changed, changedSize = append(changed, y), changedSize+row.size()
		}
	}
	switch {
	case !comparable:
		return "whole screen", filled, v.notes()
	case changed == nil:
		return "no row changed", nil, nil
	case filledSize < changedSize:
		return "whole screen", filled, v.notes()
	}
	return "changed rows", changed, v.notesSince(since, changed)
}

// DescribeRows gives ascending row numbers as "row 3" or "rows 0-2, 7".
func DescribeRows(rows []int) string {
	const most = 8
	if len(rows) == 1 {
		return "row " + strconv.Itoa(rows[0])
	}
	var parts []string
	for len(rows) > 0 && len(parts) < most {
		length := 1
		for length < len(rows) && rows[length] == rows[0]+length {
			length++
		}
		part := strconv.Itoa(rows[0])
		if length > 1 {
			part += "-" + strconv.Itoa(rows[length-1])
		}
		parts, rows = append(parts, part), rows[length:]
	}
	if len(rows) > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", len(rows)))
	}
	return "rows " + strings.Join(parts, ", ")
}
