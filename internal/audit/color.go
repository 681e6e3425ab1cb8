package audit

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// A program with more has one fault, and not that many.
const maxContrastFlaws = 5

func isText(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func isThemed(color screen.Color) bool {
	index, indexed := color.Index()
	return indexed && index < 16
}

func hex(c screen.RGB) string { return screen.RGBColor(c).String() }

// programsFault says whether a style's poor contrast is not just that of this terminal: it must be poor with xterm's
// sixteen colours too, and whether or not bold text is drawn brighter. Between two of the sixteen, it is always the
// theme that decides.
func (a *auditor) programsFault(snapshot *screen.Snapshot) func(screen.Style) bool {
	xterm, _ := screen.New(screen.Builtin, 1, 1)
	other, palette := *snapshot, *snapshot.Palette
	copy(palette.Indexed[:16], xterm.Snapshot().Palette.Indexed[:16])
	other.Palette = &palette
	isPoor := func(style screen.Style) bool { return match.Contrast(match.Colors(&other, style)) < a.MinContrast }
	return func(style screen.Style) bool {
		isFaint := style.Attrs&(screen.Dim|screen.Hidden) != 0
		isThemesChoice := style.FG == 0 && style.BG == 0 || isThemed(style.FG) && isThemed(style.BG)
		unbrightened := style
		unbrightened.Attrs &^= screen.Bold
		return !isFaint && !isThemesChoice && isPoor(style) && isPoor(unbrightened)
	}
}

// isGreyedOut says whether text is meant to recede, as line numbers and disabled buttons are. It is grey, on a
// background that the program chose and so saw it on, and other text on that background is strong.
func (a *auditor) isGreyedOut(snapshot *screen.Snapshot, style screen.Style) bool {
	// Below this, text does not recede but vanishes.
	const leastContrast = 1.5
	contrast := func(style screen.Style) float64 { return match.Contrast(match.Colors(snapshot, style)) }
	isOwn := func(color screen.Color) bool { return color != 0 && !isThemed(color) }
	if !isOwn(style.FG) || !isOwn(style.BG) || hasHue(snapshot, style.FG) || contrast(style) < leastContrast {
		return false
	}
	strong := usesOfColor(snapshot, func(other screen.Style) bool {
		return other.BG == style.BG && contrast(other) >= a.MinContrast
	})
	return slices.ContainsFunc(strong, func(use colorUse) bool { return isText(use.text) })
}

// absence is a step that holds if the locator finds nothing.
func absence(locator calls.Locator) scenariofile.Step {
	return trial.Step(calls.WaitFor{Find: &locator, Count: new(0), Timeout: trial.AtOnce()})
}

func colorsOf(style screen.Style) *calls.StyleFilter {
	return &calls.StyleFilter{FG: new(style.FG.String()), BG: new(style.BG.String())}
}

func (a *auditor) checkContrast(ctx context.Context) error {
	light, err := a.route.stops(ctx, a.route.variant(a.lastStop(), calls.LaunchTUI{Theme: "light"}))
	a.findPoorContrast("dark", a.tour)
	a.findPoorContrast("light", light)
	return err
}

func (a *auditor) findPoorContrast(theme string, stops []stop) {
	var found []Flaw
	for _, stop := range stops {
		for _, use := range usesOfColor(stop.screen, a.programsFault(stop.screen)) {
			fg, bg := match.Colors(stop.screen, use.style)
			ratio, identity := match.Contrast(fg, bg), hex(fg)+hex(bg)
			if ratio >= a.MinContrast || !isText(use.text) || len(found) == maxContrastFlaws ||
				a.isGreyedOut(stop.screen, use.style) ||
				slices.ContainsFunc(slices.Concat(a.found, found), func(known Flaw) bool { return known.identity == identity }) {
				continue
			}
			style := colorsOf(use.style)
			style.Dim, style.Hidden = new(false), new(false)
			found = append(found, Flaw{
				identity: identity,
				Message: fmt.Sprintf("On the %s theme, %s, %s has a contrast of %.2f:1, under %v:1: it is %s on %s (%s).",
					theme, a.route.where(stop.step), use.place(), math.Floor(ratio*100)/100, a.MinContrast, hex(fg), hex(bg),
					match.DescribeStyle(use.style)),
				Pictures: []render.Picture{
					{Caption: "On the " + theme + " theme", Screen: stop.screen},
					{Caption: "Where", Screen: stop.screen, Marked: use.cells},
				},
				// Single characters, since only a part of a word may be in the style.
				Scenario: extended(a.route.variant(stop.step, calls.LaunchTUI{Theme: theme}),
					absence(calls.Locator{Pattern: new(`[\pL\pN]`), Style: style, ContrastBelow: &a.MinContrast})),
			})
		}
	}
	a.found = append(a.found, found...)
}

// colorUse is the cells of a screen that are in one style.
type colorUse struct {
	style screen.Style
	cells []record.Cells
	// text is that of the stretch at first: the first that has a letter or a digit, if any has.
	text  string
	first record.Cells
}

func (u colorUse) place() string {
	return fmt.Sprintf("%q at row %d, col %d", plain.Clip(strings.TrimSpace(u.text), 40), u.first.Row, u.first.Col)
}

func usesOfColor(snapshot *screen.Snapshot, wanted func(screen.Style) bool) (uses []colorUse) {
	var styles []screen.Style
	for _, row := range snapshot.Rows {
		for cell := range row.Cells() {
			if !slices.Contains(styles, cell.Style) && wanted(cell.Style) {
				styles = append(styles, cell.Style)
			}
		}
	}
	for _, style := range styles {
		use := colorUse{style: style}
		// Only an area can fail.
		stretches, _ := match.Locator{Style: func(other screen.Style) bool { return other == style }}.All(snapshot)
		for stretch := range stretches {
			cells := record.Cells{Row: stretch.Row, Col: stretch.Col, Width: stretch.Width}
			if use.cells = append(use.cells, cells); strings.TrimSpace(use.text) == "" ||
				!isText(use.text) && isText(stretch.Text) {
				use.text, use.first = stretch.Text, cells
			}
		}
		uses = append(uses, use)
	}
	return uses
}

// hasHue is false for black, white and grey.
func hasHue(snapshot *screen.Snapshot, color screen.Color) bool {
	const leastChroma = 40
	c := match.ValueOf(snapshot, color, screen.RGB{})
	return max(c.R, c.G, c.B)-min(c.R, c.G, c.B) >= leastChroma
}

func colorsIn(stops []stop) map[screen.Color]bool {
	colors := map[screen.Color]bool{}
	for _, stop := range stops {
		for _, row := range stop.screen.Rows {
			for cell := range row.Cells() {
				colors[cell.Style.FG], colors[cell.Style.BG] = true, true
			}
		}
	}
	return colors
}

func (a *auditor) checkNoColor(ctx context.Context) error {
	noColor := calls.LaunchTUI{Theme: "dark", Env: map[string]string{"NO_COLOR": "1"}}
	stops, err := a.route.stops(ctx, a.route.variant(a.lastStop(), noColor))
	// Some programs answer NO_COLOR by drawing in greys.
	heeds := !maps.Equal(colorsIn(stops), colorsIn(a.tour))
	for _, stop := range stops {
		counts := func(color screen.Color) bool { return hasHue(stop.screen, color) || color != 0 && !heeds }
		var shown []colorUse
		var marked []record.Cells
		for _, use := range usesOfColor(stop.screen, func(style screen.Style) bool { return counts(style.FG) || counts(style.BG) }) {
			if strings.TrimSpace(use.text) != "" || use.style.Attrs&screen.Reverse != 0 || counts(use.style.BG) {
				shown, marked = append(shown, use), append(marked, use.cells...)
			}
		}
		if len(shown) == 0 {
			continue
		}
		// The greys may stay once the program heeds the variable.
		hued := slices.DeleteFunc(slices.Clone(shown), func(use colorUse) bool {
			return !hasHue(stop.screen, use.style.FG) && !hasHue(stop.screen, use.style.BG)
		})
		if len(hued) > 0 {
			shown = hued
		}
		var steps []scenariofile.Step
		for _, use := range shown[:min(len(shown), maxContrastFlaws)] {
			steps = append(steps, absence(calls.Locator{Style: colorsOf(use.style)}))
		}
		example := shown[max(slices.IndexFunc(shown, func(use colorUse) bool { return isText(use.text) }), 0)]
		a.found = append(a.found, Flaw{
			Message: fmt.Sprintf("With NO_COLOR=1, %s, the screen has colour in %s, such as %s (%s).",
				a.route.where(stop.step), plain.Count(len(shown), "style"), example.place(), match.DescribeStyle(example.style)),
			Pictures: []render.Picture{
				{Caption: "With NO_COLOR=1", Screen: stop.screen}, {Caption: "Where", Screen: stop.screen, Marked: marked},
			},
			Scenario: extended(a.route.variant(stop.step, noColor), steps...),
		})
		break
	}
	return err
}
