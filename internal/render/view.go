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
	width  int
	rows   []viewRow
	images []viewedImage
	// placeholders has the rows in which some were left blank.
	placeholders []int
}

// ViewOptions says what a view is to hold.
type ViewOptions struct {
	// Since leaves out the rows that are as they were then. Nil gives the whole screen.
	Since *Viewed
	// BeforeInput is the screen from just before the last input, or nil if there has been none.
	BeforeInput *screen.Snapshot
	// FromRow leaves out the rows above it, for a reader who takes a large screen in parts.
	FromRow *int
	// MaxBytes, if set, is the most that the rows may take as a JSON string. The next view since this one has the rest.
	MaxBytes int
}

// View gives a screen as text for a model: numbered rows, with highlights between guillemets, and notes on styles.
func View(snapshot *screen.Snapshot, options ViewOptions) (string, *Viewed) {
	effect := effectOfInput(options.BeforeInput, snapshot)
	now := &Viewed{width: snapshot.Width, rows: make([]viewRow, snapshot.Height), images: viewImages(snapshot)}
	snapshot, now.placeholders = withoutPlaceholders(snapshot)
	stretches := 0
	for y, highlights := range match.Highlights(snapshot) {
		now.rows[y] = readRow(snapshot.Rows[y], y, highlights, stretches)
		stretches = len(now.rows[y].stretches)
	}
	chosen := now.choose(options.Since)
	runs, leftOut := now.fit(chosen.rows, options, snapshot.Cursor, effect.changed)

	var text strings.Builder
	text.WriteString(heading(snapshot, chosen, effect, leftOut != nil))
	var ownMarks []int
	for _, run := range runs {
		row := &now.rows[run.first]
		text.WriteString("\n" + run.label() + "|")
		text.WriteString(row.marked)
		if own := row.line.Text(); strings.Contains(own, "«") || strings.Contains(own, "»") {
			ownMarks = run.appendRows(ownMarks)
		}
	}
	notes := append(chosen.notes, imageNotes(now.images, options.Since, chosen.whole)...)
	if chosen.whole || !slices.Equal(now.placeholders, options.Since.placeholders) {
		notes = append(notes, placeholderNotes(now.placeholders)...)
	}
	if ownMarks != nil {
		notes = append(notes, "The program's own text has guillemets in "+DescribeRows(ownMarks)+".")
	}
	if leftOut != nil {
		notes = append(notes, "Left out for room: "+DescribeRows(leftOut)+". capture_screen with from_row gives them.")
	}
	for _, line := range notes {
		text.WriteString("\n" + line)
	}
	for _, y := range leftOut {
		now.rows[y] = viewRow{unseen: true}
	}
	return text.String(), now
}

func heading(snapshot *screen.Snapshot, chosen choice, effect inputEffect, partial bool) string {
	cursor := "hidden"
	if snapshot.Cursor.Visible {
		cursor = fmt.Sprintf("at %d,%d", snapshot.Cursor.Row, snapshot.Cursor.Col)
	}
	kind := "changed rows"
	switch {
	case chosen.whole && partial:
		kind = "part of the screen"
	case chosen.whole:
		kind = "whole screen"
	case chosen.scroll != scroll{}:
		kind = chosen.scroll.String() + ", then changed rows"
	case chosen.rows == nil:
		kind = "no row changed"
	}
	return fmt.Sprintf("%dx%d, cursor %s, %s", snapshot.Width, snapshot.Height, cursor, kind) +
		effect.describe(chosen.whole)
}

// choice is what a view tells of.
type choice struct {
	// whole says that rows are all that are not empty. Otherwise they are those that differ after the scroll.
	whole  bool
	scroll scroll
	rows   []int
	notes  []string
}

// choose picks the shortest of the whole screen, the changes, and the changes after a scroll.
func (v *Viewed) choose(since *Viewed) choice {
	var filled []int
	for y := range v.rows {
		if v.rows[y].marked != "" {
			filled = append(filled, y)
		}
	}
	if since == nil || since.width != v.width || len(since.rows) != len(v.rows) {
		return choice{whole: true, rows: filled, notes: v.notes()}
	}
	changes := choice{rows: v.changedSince(since)}
	if changes.rows == nil {
		return changes
	}
	size := v.sizeOf(changes.rows)
	if moved, found := v.findScroll(since, changes.rows); found {
		scrolled := since.after(moved)
		rows := v.changedSince(scrolled)
		if sizeAfter := len(moved.String()) + v.sizeOf(rows); sizeAfter < size {
			changes, since, size = choice{scroll: moved, rows: rows}, scrolled, sizeAfter
		}
	}
	if v.sizeOf(filled) < size {
		return choice{whole: true, rows: filled, notes: v.notes()}
	}
	changes.notes = v.notesSince(since, changes.rows)
	return changes
}

func (v *Viewed) changedSince(since *Viewed) (changed []int) {
	for y := range v.rows {
		if !v.rows[y].looksLike(&since.rows[y]) {
			changed = append(changed, y)
		}
	}
	return changed
}

// LookAlike says whether two screens have the same text, styles and pictures.
func LookAlike(one, other *screen.Snapshot) bool {
	return slices.EqualFunc(one.Rows, other.Rows, linesLookAlike) &&
		slices.EqualFunc(one.Images, other.Images, screen.Image.Equal)
}

func linesLookAlike(one, other screen.Line) bool {
	if one == other {
		return true
	}
	rowA, rowB := readRow(one, 0, nil, 0), readRow(other, 0, nil, 0)
	return rowA.looksLike(&rowB)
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
		parts, rows = append(parts, rowRun{rows[0], rows[length-1]}.label()), rows[length:]
	}
	if len(rows) > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", len(rows)))
	}
	return "rows " + strings.Join(parts, ", ")
}
