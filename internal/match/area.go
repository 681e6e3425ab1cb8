package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Rect is cells of a screen. Bottom and Right are just outside it.
type Rect struct{ Top, Left, Bottom, Right int }

// Whole is all of a screen.
func Whole(snapshot *screen.Snapshot) Rect { return Rect{0, 0, snapshot.Height, snapshot.Width} }

// Width is in cells.
func (r Rect) Width() int { return r.Right - r.Left }

// Height is in rows.
func (r Rect) Height() int { return r.Bottom - r.Top }

// Empty says whether it has no cells.
func (r Rect) Empty() bool { return r.Width() <= 0 || r.Height() <= 0 }

// Union is the smallest that holds both.
func (r Rect) Union(other Rect) Rect {
	if r.Empty() {
		return other
	}
	return Rect{min(r.Top, other.Top), min(r.Left, other.Left), max(r.Bottom, other.Bottom), max(r.Right, other.Right)}
}

// Intersect is what both hold.
func (r Rect) Intersect(other Rect) Rect {
	return Rect{max(r.Top, other.Top), max(r.Left, other.Left), min(r.Bottom, other.Bottom), min(r.Right, other.Right)}
}

func (r Rect) inset() Rect { return Rect{r.Top + 1, r.Left + 1, r.Bottom - 1, r.Right - 1} }

// String includes both ends, as a person reads a range.
func (r Rect) String() string {
	return DescribeRange("row", r.Top, r.Bottom) + ", " + DescribeRange("col", r.Left, r.Right)
}

// DescribeRange gives "row 3" or "rows 3-5", for a range that stops before end.
func DescribeRange(unit string, start, end int) string {
	if end == start+1 {
		return fmt.Sprintf("%s %d", unit, start)
	}
	return fmt.Sprintf("%ss %d-%d", unit, start, end-1)
}

// ErrNoPanel is in the error for a panel that is not on the screen. Unlike a bad rectangle, it is worth waiting for.
var ErrNoPanel = errors.New("no drawn box holds")

// Area is a part of the screen, as a caller names it. A nil one is all of it.
type Area struct {
	// Name is the argument, for messages.
	Name string
	// Panel is text in the box, or else nil. Each bound that is nil is the screen's edge.
	Panel                              *Pattern
	RowStart, RowEnd, ColStart, ColEnd *int
}

// On finds the area on a screen. Its errors are invalid_argument.
func (a *Area) On(snapshot *screen.Snapshot) (Rect, error) {
	found, err := a.among(&panels{snapshot: snapshot})
	return found.Rect, err
}

func (a *Area) among(p *panels) (region, error) {
	whole := Whole(p.snapshot)
	switch {
	case a == nil:
		return region{Rect: whole}, nil
	case a.Panel != nil:
		inside, found := p.holding(a.Panel)
		if !found {
			return region{}, fault.InvalidArgument.Errorf("%s.panel: %w %q; %s",
				a.Name, ErrNoPanel, fault.Brief(a.Panel.Source), p.explainMissing(a.Panel))
		}
		return inside, nil
	}
	r := Rect{*cmp.Or(a.RowStart, &whole.Top), *cmp.Or(a.ColStart, &whole.Left), *cmp.Or(a.RowEnd, &whole.Bottom), *cmp.Or(a.ColEnd, &whole.Right)}
	return region{Rect: r}, cmp.Or(
		CheckRange(a.Name+".row_start", r.Top, 0, whole.Bottom-1, p.snapshot),
		CheckRange(a.Name+".row_end", r.Bottom, r.Top+1, whole.Bottom, p.snapshot),
		CheckRange(a.Name+".col_start", r.Left, 0, whole.Right-1, p.snapshot),
		CheckRange(a.Name+".col_end", r.Right, r.Left+1, whole.Right, p.snapshot),
	)
}

// CheckRange judges an argument that is a row or a column.
func CheckRange(name string, value, least, most int, snapshot *screen.Snapshot) error {
	if value < least || value > most {
		return fault.InvalidArgument.Errorf("%s is %d, but must be from %d to %d on this screen of %dx%d",
			name, value, least, most, snapshot.Width, snapshot.Height)
	}
	return nil
}

func (p *panels) explainMissing(text *Pattern) string {
	for y, places := range placesOf(text, p.snapshot) {
		if len(places) > 0 {
			return fmt.Sprintf("it is at row %d col %d, with no whole border around it", y, places[0].Start)
		}
	}
	var titles []string
	boxes := p.all()
	for _, box := range boxes[:min(len(boxes), 40)] {
		top := Between(p.snapshot.Rows[box.Top], box.Left+1, box.Right-1)
		words := strings.FieldsFunc(top, func(char rune) bool { return char == ' ' || IsLine(char) })
		if title := strings.Trim(strings.Join(words, " "), "-=+ "); title != "" {
			titles = append(titles, fmt.Sprintf("%q", fault.Brief(title)))
		}
	}
	if titles == nil {
		return "that text is not on the screen"
	}
	return "that text is not on the screen, whose boxes have the titles " + strings.Join(titles[:min(len(titles), 8)], ", ")
}

// Scope is the part of a screen that a comparison looks at. The zero value is all of it.
type Scope struct {
	Area *Area
	Hide []*Area
	// Masks match text that counts as blank.
	Masks []*Pattern
}

// On finds the area and what is hidden. Its errors are invalid_argument.
func (s Scope) On(snapshot *screen.Snapshot) (area Rect, hidden []Rect, err error) {
	p := &panels{snapshot: snapshot}
	compared, err := s.Area.among(p)
	if area = compared.Rect; err != nil {
		return area, nil, err
	}
	for _, hide := range s.Hide {
		part, err := hide.among(p)
		if err != nil {
			return area, nil, err
		}
		if rect := part.Intersect(area); rect == area {
			return area, nil, fault.InvalidArgument.Errorf("%s covers all that would be compared (%s); give a smaller area", hide.Name, area)
		} else if !rect.Empty() {
			hidden = append(hidden, rect)
		}
	}
	if covers(hidden, area) {
		return area, nil, fault.InvalidArgument.Errorf("hide covers all that would be compared (%s); give smaller areas", area)
	}
	return area, hidden, nil
}

// covers says whether every cell of a rectangle is in one of its parts.
func covers(parts []Rect, whole Rect) bool {
	for y := whole.Top; y < whole.Bottom; y++ {
		for x := whole.Left; x < whole.Right; {
			i := slices.IndexFunc(parts, func(r Rect) bool { return r.Top <= y && y < r.Bottom && r.Left <= x && x < r.Right })
			if i < 0 {
				return false
			}
			x = parts[i].Right
		}
	}
	return true
}
