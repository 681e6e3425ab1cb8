package match

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Locator says what to find on a screen. Every cell of a match must meet every part that is given.
type Locator struct {
	// Without a Pattern, each stretch of a row that meets the rest is a match.
	Pattern     *Pattern
	Style       func(screen.Style) bool
	Highlighted *bool
	// ContrastBelow is a WCAG ratio, or 0. Blanks have no contrast, so they have no say.
	ContrastBelow float64
	Area          *Area
	// Nth keeps one match. A negative one counts from the end.
	Nth *int
}

// Found is a match. One that goes over rows starts at its Row and Col, and its Width counts all its cells.
type Found struct {
	Row, Col, Width int
	// WidthInRow counts the cells in the first row.
	WidthInRow int
	Text       string
	// Style is that of the first cell.
	Style screen.Style
}

// All gives the matches in reading order. Its errors are those of Area.On.
func (l Locator) All(snapshot *screen.Snapshot) (iter.Seq[Found], error) {
	area, err := l.Area.among(&panels{snapshot: snapshot})
	if err != nil {
		return nil, err
	}
	s := &search{Locator: l, snapshot: snapshot, area: area}
	if l.Highlighted != nil {
		s.highlights = Highlights(snapshot)
	}
	all := iter.Seq[Found](s.stretches)
	if l.Pattern != nil {
		all = s.matches
	}
	if l.Nth == nil {
		return all, nil
	}
	return func(yield func(Found) bool) {
		skip := *l.Nth
		if skip < 0 {
			skip += Count(all)
		}
		for found := range all {
			if skip == 0 {
				yield(found)
			}
			if skip--; skip < 0 {
				return
			}
		}
	}, nil
}

// Count runs through matches.
func Count(matches iter.Seq[Found]) (count int) {
	for range matches {
		count++
	}
	return count
}

// First gives at most limit matches.
func First(matches iter.Seq[Found], limit int) (first []Found) {
	for found := range matches {
		if first = append(first, found); len(first) == limit {
			break
		}
	}
	return first
}

// search is a locator at work on one screen.
type search struct {
	Locator
	snapshot   *screen.Snapshot
	area       region
	highlights [][]Highlight
	// These spare a style's ratio from being worked out for each cell.
	contrasts    map[[2]screen.RGB]float64
	lastStyle    screen.Style
	lastContrast float64
}

// highlightAt numbers the highlights of a row from 1, and gives 0 for a cell outside them.
func (s *search) highlightAt(row, col int) int {
	if s.highlights == nil {
		return 0
	}
	i, _ := slices.BinarySearchFunc(s.highlights[row], col, func(h Highlight, col int) int { return h.End - 1 - col })
	if i == len(s.highlights[row]) || s.highlights[row][i].Start > col {
		return 0
	}
	return i + 1
}

func (s *search) contrastOf(style screen.Style) float64 {
	if style == s.lastStyle && s.lastContrast > 0 {
		return s.lastContrast
	}
	fg, bg := Colors(s.snapshot, style)
	ratio, known := s.contrasts[[2]screen.RGB{fg, bg}]
	if !known {
		if ratio = Contrast(fg, bg); s.contrasts == nil {
			s.contrasts = map[[2]screen.RGB]float64{}
		}
		s.contrasts[[2]screen.RGB{fg, bg}] = ratio
	}
	s.lastStyle, s.lastContrast = style, ratio
	return ratio
}

// objection is the part of a locator that a cell does not meet.
type objection uint8

const (
	noObjection objection = iota
	wrongStyle
	wrongHighlight
	tooLegible
)

func (s *search) judge(row int, cell screen.Cell) objection {
	switch {
	case s.Style != nil && !s.Style(cell.Style):
		return wrongStyle
	case s.Highlighted != nil && *s.Highlighted != (s.highlightAt(row, cell.Col) > 0):
		return wrongHighlight
	case s.ContrastBelow > 0 && !IsBlank(cell.Text) && s.contrastOf(cell.Style) >= s.ContrastBelow:
		return tooLegible
	}
	return noObjection
}

// stretches keeps a highlight as one match, even where a hot key in it has another colour.
func (s *search) stretches(yield func(Found) bool) {
	for row := s.area.Top; row < s.area.Bottom; row++ {
		var found Found
		var text strings.Builder
		var keptBytes, highlight int
		flush := func() (goOn bool) {
			found.Text, found.WidthInRow = text.String()[:keptBytes], found.Width
			goOn = found.Width == 0 || yield(found)
			found, keptBytes = Found{}, 0
			text.Reset()
			return goOn
		}
		left, right := s.area.columns(row)
		for cell := range CellsFrom(s.snapshot.Rows[row], left, 0) {
			if cell.Col >= right {
				break
			}
			meets, before := s.judge(row, cell) == noObjection, highlight
			if highlight = s.highlightAt(row, cell.Col); (!meets || highlight != before) && text.Len() > 0 && !flush() {
				return
			}
			// A stretch of poor contrast starts and ends in text.
			counts := s.ContrastBelow == 0 || !IsBlank(cell.Text)
			if !meets || !counts && text.Len() == 0 {
				continue
			}
			if text.Len() == 0 {
				found = Found{Row: row, Col: cell.Col, Style: cell.Style}
			}
			if text.WriteString(cell.Text); counts {
				found.Width, keptBytes = cell.Col+cell.Width-found.Col, text.Len()
			}
		}
		if !flush() {
			return
		}
	}
}

func (s *search) matches(yield func(Found) bool) {
	s.candidates(func(found Found, refusal refusal) bool { return refusal.objection != noObjection || yield(found) })
}

// refusal is the first cell of a match that the locator objects to.
type refusal struct {
	objection
	style screen.Style
}

// candidates yields every match of the pattern in the area.
func (s *search) candidates(yield func(Found, refusal) bool) {
	var text Text
	text.buildWithin(s.snapshot, s.area)
	pattern, inPanel := s.Pattern, s.Area != nil && s.Area.Panel != nil
	if inPanel {
		pattern = pattern.overRows().Until(pattern.stop)
	}
	// The regexp package takes time for the whole text at each match, so it gets a line at a time where it can.
	parts := bytes.SplitSeq(text.Bytes, []byte{'\n'})
	if pattern.SpansLines() {
		parts = slices.Values([][]byte{text.Bytes})
	}
	offset, steps := 0, 0
	for part := range parts {
		// No one line may be long enough for the pattern to ask.
		if steps += len(part) * pattern.states; steps > stepsBetweenChecks && pattern.stop != nil {
			if steps = 0; pattern.stop() {
				return
			}
		}
		stopped := pattern.Find(part, 0, func(start, end int) (enough bool) {
			found, refusal := s.place(&text, offset+start, offset+end, inPanel)
			return found.Width > 0 && !yield(found, refusal)
		})
		if stopped != nil {
			return
		}
		offset += len(part) + 1
	}
}

func (s *search) place(text *Text, start, end int, inPanel bool) (found Found, refused refusal) {
	found.Text = string(text.Bytes[start:end])
	for segment := range text.Segments(start, end) {
		padding := inPanel && found.Width > 0
		for cell := range text.Cells(segment) {
			if cell.Col >= segment.End {
				break
			}
			if padding = padding && IsBlank(cell.Text); padding {
				continue
			}
			if found.Width == 0 {
				found.Row, found.Col, found.Style = segment.Row, cell.Col, cell.Style
			}
			if found.Width += cell.Width; segment.Row == found.Row {
				found.WidthInRow = found.Width
			}
			if refused.objection == noObjection {
				refused = refusal{s.judge(segment.Row, cell), cell.Style}
			}
		}
	}
	if s.ContrastBelow > 0 && strings.TrimSpace(found.Text) == "" {
		found.Width = 0
	}
	return found, refused
}
