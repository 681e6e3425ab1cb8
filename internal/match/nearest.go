package match

import (
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Nearest says what came nearest, for a locator that finds nothing on a screen.
func (l Locator) Nearest(snapshot *screen.Snapshot) string {
	area, err := l.Area.among(&panels{snapshot: snapshot})
	if err != nil {
		return err.Error()
	}
	// first runs a variant of the locator, whose area can no longer fail.
	first := func(variant Locator) []Found {
		matches, _ := variant.All(snapshot)
		return First(matches, 1)
	}
	if nth := l.Nth; nth != nil {
		l.Nth = nil
		matches, _ := l.All(snapshot)
		if count := Count(matches); count > 0 {
			return fmt.Sprintf("nth is %d and counts from 0, but the number of matches is %d", *nth, count)
		}
	}
	s := &search{Locator: l, snapshot: snapshot, area: area, highlights: Highlights(snapshot)}
	if l.Pattern != nil {
		for found, refusal := range s.candidates {
			if refusal.objection != noObjection {
				return found.Place() + ", but " + s.explain(found, refusal)
			}
		}
	}
	anywhere := l
	if anywhere.Area = nil; l.Area != nil {
		found := first(anywhere)
		if found == nil && l.Pattern != nil {
			found = first(Locator{Pattern: l.Pattern})
		}
		if found != nil {
			return fmt.Sprintf("%s, outside the area (%s)", found[0].Place(), area)
		}
	}
	if l.Pattern == nil {
		return "no text is drawn that way; " + s.describeHighlights(area.Top)
	}
	for _, variant := range []struct {
		options Options
		cause   string
	}{
		{Options{Literal: true, IgnoreCase: l.Pattern.IgnoreCase}, "but the pattern is read as a regex"},
		{Options{Literal: l.Pattern.Literal, IgnoreCase: true}, "in another letter case"},
	} {
		if pattern, err := Compile("", l.Pattern.Source, variant.options); err == nil && variant.options != l.Pattern.Options {
			if found := first(Locator{Pattern: pattern.Until(l.Pattern.stop), Area: l.Area}); found != nil {
				return found[0].Place() + ", " + variant.cause
			}
		}
	}
	return fmt.Sprintf("`%s` is not on the screen", fault.Brief(l.Pattern.Source))
}

// Place says what a match is and where.
func (f Found) Place() string {
	return fmt.Sprintf("%s is at row %d col %d", quote(f.Text), f.Row, f.Col)
}

func quote(text string) string {
	return fmt.Sprintf("%q", fault.Brief(strings.Join(strings.Fields(text), " ")))
}

func (s *search) explain(found Found, r refusal) string {
	switch {
	case r.objection == tooLegible:
		return fmt.Sprintf("its contrast is %.2f", s.contrastOf(r.style))
	case r.objection == wrongStyle && r.style != found.Style:
		return "the style of a part of it is " + DescribeStyle(r.style)
	case r.objection == wrongStyle:
		return "its style is " + DescribeStyle(r.style)
	case !*s.Highlighted:
		return "it is highlighted"
	case s.highlightAt(found.Row, found.Col) > 0 || s.highlightAt(found.Row, found.Col+found.WidthInRow-1) > 0:
		return "only a part of it is highlighted; " + s.describeHighlights(found.Row)
	case r.style.Attrs&screen.Reverse != 0:
		return "it is reversed like the area around it; " + s.describeHighlights(found.Row)
	}
	return fmt.Sprintf("its background is %s; %s", r.style.BG, s.describeHighlights(found.Row))
}

// describeHighlights names the few in the area that are nearest to a row.
func (s *search) describeHighlights(near int) string {
	const most = 3
	var named []string
	for step := 0; step < 2*s.snapshot.Height && len(named) < most; step++ {
		row := near + (step+1)/2*(1-step%2*2)
		if row < s.area.Top || row >= s.area.Bottom {
			continue
		}
		for _, h := range s.highlights[row] {
			start, end := max(h.Start, s.area.Left), min(h.End, s.area.Right)
			if start >= end || len(named) == most {
				continue
			}
			for cell := range CellsFrom(s.snapshot.Rows[row], start, 0) {
				if cell.Col < end && !IsBlank(cell.Text) {
					named = append(named, fmt.Sprintf("%s (row %d, %s)", quote(Between(s.snapshot.Rows[row], start, end)), row, DescribeStyle(cell.Style)))
					break
				}
			}
		}
	}
	if named == nil {
		return "no text there stands out by its background"
	}
	return "the highlight is on " + strings.Join(named, " and ")
}
