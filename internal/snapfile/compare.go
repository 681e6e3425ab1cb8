package snapfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
)

// Limits that keep a diff short.
const (
	maxDiffRows  = 12
	maxDiffSpans = 4   // on each side of a row
	maxDiffChars = 160 // of one line
	maxDiffBytes = 4 << 10
)

// compare returns the difference between a file and the screen, or "" if there is none. It may mask want.
func compare(want, got *Picture, masks []*match.Pattern) string {
	if len(masks)+len(got.hidden) > 0 && len(differingRows(want, got)) > 0 {
		// The file may be older than a mask or a hidden area.
		want.mask(masks)
		want.hide(got.hidden)
	}
	want.hideImages(got.hidden)
	var diff strings.Builder
	if want.width != got.width || want.height != got.height {
		fmt.Fprintf(&diff, "size\n- %dx%d\n+ %dx%d\n", want.width, want.height, got.width, got.height)
	}
	if got.styled && !want.styled {
		diff.WriteString("styles\n- none stored; run with update to add them\n")
	}
	rows := differingRows(want, got)
	for i, y := range rows {
		if i == maxDiffRows || diff.Len() > maxDiffBytes {
			fmt.Fprintf(&diff, "and %d more rows\n", len(rows)-i)
			break
		}
		writeRowDiff(&diff, y, want.row(y), got.row(y), want.styled && got.styled)
	}
	if writeImageDiff(&diff, want, got); diff.Len() == 0 {
		return ""
	}
	legend := "- snapshot, + screen"
	if got.area.Top > 0 || got.area.Left > 0 {
		legend += fmt.Sprintf("; rows and columns count from the area's corner, at row %d col %d", got.area.Top, got.area.Left)
	}
	return legend + "\n" + strings.TrimSuffix(diff.String(), "\n")
}

// RowsChangedSince gives the rows of the screen in which the picture differs from an earlier one. If the area has
// moved, that is all of its rows.
func (p *Picture) RowsChangedSince(earlier *Picture) []int {
	var rows []int
	if p.area == earlier.area {
		rows = rowsWithAnyDifference(earlier, p)
	} else {
		for y := range p.height {
			rows = append(rows, y)
		}
	}
	for i := range rows {
		rows[i] += p.area.Top
	}
	return rows
}

// Shows says whether any cell of a row of the screen is in the picture and not hidden.
func (p *Picture) Shows(row int) bool {
	y := row - p.area.Top
	return y >= 0 && y < p.height && !slices.ContainsFunc(p.hidden, func(r match.Rect) bool { return r.Top <= y && y < r.Bottom && r.Width() == p.width })
}

func (p *Picture) row(y int) row {
	if y < len(p.rows) {
		return p.rows[y]
	}
	return row{}
}

func differingRows(want, got *Picture) []int {
	var rows []int
	for y := range max(want.height, got.height) {
		a, b := want.row(y), got.row(y)
		if a.wholeText() != b.wholeText() || want.styled && got.styled && !looksAlike(a, b, max(want.width, got.width)) {
			rows = append(rows, y)
		}
	}
	return rows
}

// rowsWithAnyDifference adds the rows of the pictures that differ.
func rowsWithAnyDifference(want, got *Picture) []int {
	rows := slices.AppendSeq(differingRows(want, got), maps.Keys(cellsOfDifferingImages(want, got)))
	slices.Sort(rows)
	return slices.Compact(rows)
}

// looksAlike compares the styles of rows with the same text. A cell that is masked in either has no say, because masked
// text may change in length.
func looksAlike(want, got row, width int) bool {
	if slices.Equal(want.spans, got.spans) {
		return true
	}
	inked := make([]bool, width)
	for _, c := range got.cells {
		for x := c.col; x < min(c.col+c.width, width); x++ {
			inked[x] = !c.isBlank()
		}
	}
	wantLooks, gotLooks := want.looks(width), got.looks(width)
	for x, a := range wantLooks {
		b := gotLooks[x]
		if !inked[x] {
			a.style, b.style = match.OnBlank(a.style), match.OnBlank(b.style)
		}
		if a != b && !a.masked && !b.masked {
			return false
		}
	}
	return true
}

// looks gives the look of each column.
func (r row) looks(width int) []look {
	looks := make([]look, width)
	for _, s := range r.spans {
		for x := s.first; x <= min(s.last, width-1); x++ {
			looks[x] = s.look
		}
	}
	for _, c := range r.cells {
		for x := c.col; c.masked && x < min(c.col+c.width, width); x++ {
			looks[x].masked = true
		}
	}
	return looks
}

func writeRowDiff(diff *strings.Builder, y int, want, got row, styled bool) {
	wantText, gotText := want.wholeText(), got.wholeText()
	if wantText == gotText {
		fmt.Fprintf(diff, "row %d, style\n  |%s\n", y, clip(gotText, 0))
	} else {
		col, chars := got.firstDifference(wantText)
		skip := 0
		if chars > maxDiffChars*3/4 {
			skip = chars - maxDiffChars/4
		}
		fmt.Fprintf(diff, "row %d, from col %d\n- |%s\n+ |%s\n", y, col, clip(wantText, skip), clip(gotText, skip))
	}
	if styled {
		writeSpansOnlyIn(diff, '-', want, got)
		writeSpansOnlyIn(diff, '+', got, want)
	}
}

// firstDifference gives the first column at which the row is not text, and the number of characters before it.
func (r row) firstDifference(text string) (col, chars int) {
	for _, c := range r.cells {
		rest, same := strings.CutPrefix(text, c.text)
		if !same && (text != "" || !c.isBlank()) {
			return c.col, chars
		}
		text, chars = rest, chars+utf8.RuneCountInString(c.text)
	}
	blanks := len(text) - len(strings.TrimLeft(text, " "))
	return r.end() + blanks, chars + blanks
}

func writeSpansOnlyIn(diff *strings.Builder, sign byte, r, other row) {
	only := slices.DeleteFunc(slices.Clone(r.spans), func(s span) bool { return s.masked || slices.Contains(other.spans, s) })
	for i, s := range only {
		if i == maxDiffSpans {
			fmt.Fprintf(diff, "%c and %d more styles\n", sign, len(only)-i)
			return
		}
		fmt.Fprintf(diff, "%c %s\n", sign, clip(r.describe(s), 0))
	}
}

// clip leaves out the first skip characters of text, and what is then too long.
func clip(text string, skip int) string {
	chars := []rune(text)
	if skip > 0 {
		chars = append([]rune{'…'}, chars[min(skip, len(chars)):]...)
	}
	if len(chars) > maxDiffChars {
		chars = append(chars[:maxDiffChars], '…')
	}
	return string(chars)
}
