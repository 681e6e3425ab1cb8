package tools

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Each hidden area is a pass over the screen, at every look.
const maxHidden = 100

type area struct {
	Panel    *string `json:"panel,omitempty" doc:"The inside of the smallest drawn box that holds this text."`
	RowStart *int    `json:"row_start,omitempty"`
	RowEnd   *int    `json:"row_end,omitempty" doc:"Ends are exclusive."`
	ColStart *int    `json:"col_start,omitempty"`
	ColEnd   *int    `json:"col_end,omitempty"`
}

// compile gives nil for nil. name is the argument.
func (a *area) compile(name string) (compiled *match.Area, err error) {
	if a == nil {
		return nil, nil
	}
	compiled = &match.Area{Name: name, RowStart: a.RowStart, RowEnd: a.RowEnd, ColStart: a.ColStart, ColEnd: a.ColEnd}
	switch {
	case a.Panel == nil:
		return compiled, cmp.Or(checkBounds(name+".row", a.RowStart, a.RowEnd), checkBounds(name+".col", a.ColStart, a.ColEnd))
	case *a != area{Panel: a.Panel}:
		return nil, fault.InvalidArgument.Errorf("%s.panel excludes rows and columns; give one or the other", name)
	case strings.TrimSpace(*a.Panel) == "":
		return nil, fault.InvalidArgument.Errorf("%s.panel is empty; give text from the box's title or its inside", name)
	}
	compiled.Panel, err = match.Compile(name+".panel", *a.Panel, match.Options{Literal: true})
	return compiled, err
}

// checkBounds finds what is wrong on a screen of any size.
func checkBounds(name string, start, end *int) error {
	switch first := *cmp.Or(start, new(0)); {
	case first < 0:
		return fault.InvalidArgument.Errorf("%s_start is %d, but counts from 0", name, first)
	case end != nil && *end <= first:
		return fault.InvalidArgument.Errorf("%s_end is %d, but is exclusive, and so must be more than the start, %d", name, *end, first)
	}
	return nil
}

// isAwaited says whether an error is only a panel that may yet be drawn.
func isAwaited(err error) bool { return errors.Is(err, match.ErrNoPanel) }

// locator says what to find on the screen.
type locator struct {
	Pattern       *string      `json:"pattern,omitempty" syntax:"pattern" doc:"RE2 regex."`
	Literal       bool         `json:"literal,omitempty"`
	IgnoreCase    bool         `json:"ignore_case,omitempty"`
	Style         *styleFilter `json:"style,omitempty" doc:"Only cells in this style."`
	Highlighted   *bool        `json:"highlighted,omitempty" doc:"Its background stands out, as between «» in the view."`
	ContrastBelow *float64     `json:"contrast_below,omitempty" syntax:"ratio" range:"1 21" doc:"A WCAG ratio, such as 4.5."`
	Area          *area        `json:"area,omitempty"`
	Nth           *int         `json:"nth,omitempty" doc:"Only this match, from 0; -1 is the last."`
}

// compile names the parts with a prefix.
func (l *locator) compile(prefix string) (compiled match.Locator, err error) {
	compiled = match.Locator{Highlighted: l.Highlighted, ContrastBelow: *cmp.Or(l.ContrastBelow, new(0.0)), Nth: l.Nth}
	if l.Style != nil && *l.Style != (styleFilter{}) {
		if compiled.Style, err = l.Style.takes, l.Style.parseColors(prefix+"style"); err != nil {
			return compiled, err
		}
	}
	if l.Pattern != nil {
		// A locator skips matches of no characters, so a regex that has those is no trouble.
		if err := refuseEmpty(prefix+"pattern", *l.Pattern); err != nil {
			return compiled, err
		}
		compiled.Pattern, err = match.Compile(prefix+"pattern", *l.Pattern, match.Options{Literal: l.Literal, IgnoreCase: l.IgnoreCase})
	} else if compiled.Style == nil && l.Highlighted == nil && l.ContrastBelow == nil {
		err = fault.InvalidArgument.Errorf("nothing to find; give %[1]spattern, %[1]sstyle or %[1]shighlighted", prefix)
	}
	if err == nil {
		compiled.Area, err = l.Area.compile(prefix + "area")
	}
	return compiled, err
}

// hasCount says whether a locator has that many matches, or for nil any. A panel that is not there is an error, also
// for a count of 0: it may only be misspelt.
func hasCount(l match.Locator, snapshot *screen.Snapshot, count *int) (bool, error) {
	matches, err := l.All(snapshot)
	switch {
	case err != nil:
		return false, err
	case count == nil:
		return len(match.First(matches, 1)) == 1, nil
	}
	return len(match.First(matches, *count+1)) == *count, nil
}

// describeCount says why hasCount is false.
func describeCount(l match.Locator, snapshot *screen.Snapshot, count *int) string {
	const maxListed = 8
	matches, err := l.All(snapshot)
	if err != nil || len(match.First(matches, 1)) == 0 {
		return l.Nearest(snapshot)
	}
	var places []string
	for _, found := range match.First(matches, maxListed) {
		places = append(places, found.Place())
	}
	found := match.Count(matches)
	if found > maxListed {
		places = append(places, "and more")
	}
	return fmt.Sprintf("the number of matches is %d, not %d: %s", found, *count, strings.Join(places, ", "))
}

// scoping is embedded in the arguments of a tool that compares screens.
type scoping struct {
	Mask []string `json:"mask" syntax:"pattern" doc:"Regexes of text to ignore, such as clocks."`
	Area *area    `json:"area" brief:"true" doc:"Compare only this; as in find_text."`
	Hide []area   `json:"hide" brief:"true" doc:"Areas to ignore."`

	scope match.Scope
}

func (in *scoping) compileScope(options match.Options) (err error) {
	if len(in.Hide) > maxHidden {
		return fault.InvalidArgument.Errorf("hide has %d areas; the limit is %d", len(in.Hide), maxHidden)
	}
	for _, source := range in.Mask {
		mask, err := match.Compile("mask", source, options)
		if err != nil {
			return err
		}
		in.scope.Masks = append(in.scope.Masks, mask)
	}
	if err := refuseTotalMask(in.scope.Masks); err != nil {
		return err
	}
	for i := range in.Hide {
		hidden, err := in.Hide[i].compile(fmt.Sprintf("hide[%d]", i))
		if err != nil {
			return err
		}
		in.scope.Hide = append(in.scope.Hide, hidden)
	}
	in.scope.Area, err = in.Area.compile("area")
	return err
}
