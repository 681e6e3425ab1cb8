package match

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func drawn(theme screen.Theme, output string) *screen.Snapshot {
	terminal, _ := screen.NewWith(screen.Builtin, 24, 10, screen.Options{Theme: theme})
	terminal.Feed([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
	return terminal.Snapshot()
}

func pattern(source string) *Pattern {
	p, _ := Compile("pattern", source, Options{})
	return p
}

func panel(text string) *Area { return &Area{Name: "area", Panel: pattern(text)} }

func located(l Locator, snapshot *screen.Snapshot) string {
	matches, err := l.All(snapshot)
	if err != nil {
		return err.Error()
	}
	var all []string
	for found := range matches {
		all = append(all, fmt.Sprintf("%d,%d+%d %s", found.Row, found.Col, found.Width, found.Text))
	}
	return strings.Join(all, "; ")
}

func TestPanelsAreFoundInEveryKindOfBorder(t *testing.T) {
	for _, box := range []string{
		"┌────┐\n│ x  │\n│    │\n└────┘", "┏━━━━┓\n┃ x  ┃\n┃    ┃\n┗━━━━┛", "╔════╗\n║ x  ║\n║    ║\n╚════╝", "╭ x ─╮\n│    │\n│    │\n╰────╯",
		"+----+\n| x  |\n|    |\n+----+", ".----.\n| x  |\n|    |\n'----'", "/----\\\n| x  |\n|    |\n\\----/", "┌┤x├─┐\n│    │\n│    │\n└────┘",
		"██████\n█ x  █\n█    █\n██████", "▛▀▀▀▀▜\n▌ x  ▐\n▌    ▐\n▙▄▄▄▄▟", "▗▄▄▄▄▖\n▐ x  ▌\n▐    ▌\n▝▀▀▀▀▘", "▊▔x▔▔▎\n▊    ▎\n▊    ▎\n▊▁▁▁▁▎",
		"┌────┐\n│    ▐\n│    │\n└──x─┘", "┌────↑\n│ x  █\n│    ║\n└────↓", "+----+\n| x  #\n|    |\n+----+", "┌────┐\n│ x  \x1b[7m \x1b[m\n│    │\n└────┘",
		"┌日x─┐\n│本語│\n│    │\n└────┘", "┌xabc┐\n│    │\n│    │\n└────┘", "┌────┐\n│ x  │\n│─── │\n└────┘", "\x1b(0lqqqqk\nx\x1b(B x\x1b(0  x\nx    x\nmqqqqj",
	} {
		got, err := panel("x").On(drawn("", "\n  "+strings.ReplaceAll(box, "\n", "\n  ")))
		if want := (Rect{2, 3, 4, 7}); got != want {
			t.Errorf("got %v, %v in\n%s", got, err, box)
		}
	}
}

func TestThePanelIsTheSmallestBoxThatHoldsTheText(t *testing.T) {
	layout := "┌ outer ───────────────┐\n│┌ a ──┬ b ──────────┐ │\n││ one │ two and     │ │\n│├ c ──┤ three       │ │\n" +
		"││ six │             │ │\n│└─────┴─────────────┘ │\n│ loose                │\n└──────────────────────┘\n├── tree\n└── leaf"
	ascii := strings.NewReplacer("┌", "+", "┐", "+", "└", "+", "┘", "+", "├", "+", "┤", "+", "┬", "+", "┴", "+", "─", "-", "│", "|").Replace(layout)
	for _, layout := range []string{layout, ascii} {
		for text, want := range map[string]Rect{
			"outer": {1, 1, 7, 23}, "loose": {1, 1, 7, 23}, "one": {2, 2, 3, 7}, " c ": {4, 2, 5, 7}, "six": {4, 2, 5, 7}, " b ": {2, 8, 5, 21},
			"and three": {2, 8, 5, 21}, "one . two": {2, 2, 5, 21}, "tree": {},
		} {
			if got, err := panel(text).On(drawn("", layout)); got != want {
				t.Errorf("%s: got %v, %v in\n%s", text, got, err, layout)
			}
		}
	}
}

func TestWhatIsNotAWholeBoxIsNoPanel(t *testing.T) {
	for _, output := range []string{"┌────┐\n│ x  │\n│     \n└────┘", "┌────┐\n│ x  │\n│    │", "+-+   +-+\n| | x | |\n+-+   +-+", "┌─┐   ┌─┐\n│ │ x │ │\n└─┘   └─┘"} {
		if got, err := panel("x").On(drawn("", output)); err == nil {
			t.Errorf("got %v in\n%s", got, output)
		}
	}
}

const sample = "┌ Tip ──────┐ OK 日本\n│ the \x1b[1mfile\x1b[m  │ \x1b[44m OK \x1b[m\n│ \x1b[1mcould\x1b[m be  │ \x1b[34mdim one\x1b[m\n└───────────┘\n> "

func TestLocators(t *testing.T) {
	bold := func(s screen.Style) bool { return s.Attrs&screen.Bold != 0 }
	for _, c := range []struct {
		locator Locator
		want    string
	}{
		{Locator{Pattern: pattern("OK"), Highlighted: new(true)}, "1,15+2 OK"},
		{Locator{Pattern: pattern("OK"), Highlighted: new(false)}, "0,14+2 OK"},
		{Locator{Highlighted: new(true)}, "1,14+4  OK "},
		{Locator{Pattern: pattern("OK"), Nth: new(-2)}, "0,14+2 OK"},
		{Locator{Pattern: pattern("OK"), Nth: new(-3)}, ""},
		{Locator{Pattern: pattern("OK"), Nth: new(2)}, ""},
		{Locator{ContrastBelow: 3}, "2,14+7 dim one"},
		{Locator{Pattern: pattern(`m o| `), ContrastBelow: 3}, "2,16+3 m o"},
		{Locator{Pattern: pattern("file could"), Style: bold, Area: panel("Tip")}, "1,6+9 file\n could"},
		{Locator{Pattern: pattern("file could"), Area: &Area{ColStart: new(1), ColEnd: new(12)}}, ""},
		{Locator{Pattern: pattern(`^\S+$`), Area: &Area{ColStart: new(18), RowEnd: new(3)}}, "0,19+2 本; 2,18+3 one"},
		{Locator{Pattern: pattern(`> $`), Area: &Area{RowStart: new(4), ColEnd: new(9)}}, "4,0+2 > "},
		{Locator{Pattern: pattern(`.`), Area: &Area{RowStart: new(6)}}, ""},
		{Locator{Style: bold, Area: &Area{RowStart: new(2), ColEnd: new(4)}}, "2,2+2 co"},
	} {
		if got := located(c.locator, drawn("", sample)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAMissSaysWhatCameNearest(t *testing.T) {
	for want, l := range map[string]Locator{
		`"file" is at row 1 col 6, but its background is default; the highlight is on "OK" (row 1, bg=blue)`: {Pattern: pattern("file"), Highlighted: new(true)},
		"but its style is bold":                   {Pattern: pattern("file"), Style: func(s screen.Style) bool { return s.FG != 0 }},
		"but its contrast is 16.67":               {Pattern: pattern("file"), ContrastBelow: 3},
		"only a part of it is highlighted":        {Pattern: pattern("│  OK"), Highlighted: new(true)},
		"outside the area (rows 1-2, cols 1-11)":  {Pattern: pattern("OK"), Area: panel("Tip")},
		"the number of matches is 2":              {Pattern: pattern("OK"), Nth: new(2)},
		"in another letter case":                  {Pattern: pattern("tip")},
		`whose boxes have the titles "Tip"`:       {Pattern: pattern("OK"), Area: panel("Hint")},
		"at row 2 col 14, with no whole border":   {Pattern: pattern("OK"), Area: panel("dim")},
		"`gone` is not on the screen":             {Pattern: pattern("gone")},
		"no text is drawn that way; the highligh": {ContrastBelow: 1.1},
	} {
		if got := l.Nearest(drawn("", sample)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOurThemesAreLegible(t *testing.T) {
	for theme, backgroundLike := range map[screen.Theme][]int{"dark": {0}, "light": {7, 15}} {
		palette := drawn(theme, "").Palette
		for index, color := range append(palette.Indexed[:16:16], palette.Foreground) {
			if ratio := Contrast(color, palette.Background); ratio < 4.5 && !slices.Contains(backgroundLike, index) {
				t.Errorf("%s: colour %d has a contrast of %.2f", theme, index, ratio)
			}
		}
		// Bars are black on green, yellow or cyan, or white on red or blue.
		for bg, fg := range map[int]int{2: 0, 3: 0, 6: 0, 1: 15, 4: 15} {
			if ratio := Contrast(palette.Indexed[fg], palette.Indexed[bg]); ratio < 4 {
				t.Errorf("%s: %d on %d has a contrast of %.2f", theme, fg, bg, ratio)
			}
		}
	}
}

func TestAMatchInAnyAreaStandsWhereItSays(t *testing.T) {
	piece := rapid.SampledFrom([]string{"x", "xy", " ", "\n", "日", "e\u0301", "\x1b[44m", "\x1b[m", "\x1b[K", "┌─", "─┐", "│", "└─", "─┘", "+", "█", strings.Repeat("x", 20)})
	rapid.Check(t, func(t *rapid.T) {
		snapshot := drawn("", strings.Join(rapid.SliceOfN(piece, 0, 60).Draw(t, "output"), ""))
		top, left := rapid.IntRange(0, 9).Draw(t, "top"), rapid.IntRange(0, 23).Draw(t, "left")
		area := Rect{top, left, rapid.IntRange(top+1, 10).Draw(t, "bottom"), rapid.IntRange(left+1, 24).Draw(t, "right")}
		l := Locator{Pattern: pattern("x"), Area: &Area{RowStart: &area.Top, RowEnd: &area.Bottom, ColStart: &area.Left, ColEnd: &area.Right}}
		var want []string
		for row := area.Top; row < area.Bottom; row++ {
			for cell := range snapshot.Rows[row].Cells() {
				if cell.Text == "x" && cell.Col >= area.Left && cell.Col < area.Right {
					want = append(want, fmt.Sprintf("%d,%d+1 x", row, cell.Col))
				}
			}
		}
		if got := located(l, snapshot); got != strings.Join(want, "; ") {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
