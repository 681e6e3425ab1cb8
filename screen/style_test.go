package screen

import (
	"fmt"
	"strings"
	"testing"
)

func TestRendition(t *testing.T) {
	red, rgb := IndexedColor(1), RGBColor(RGB{1, 2, 3})
	for _, c := range []struct {
		name, output string
		want         Style
	}{
		{"every attribute", "^[1;2;3;5;7;8;9;53mx", Style{Attrs: Bold | Dim | Italic | Blink | Reverse | Hidden | Strike | Overline}},
		{"and each one's reset", "^[1;2;3;4;6;7;8;9;53m^[22;23;24;25;27;28;29;55mx", Style{}},
		{"an omitted code resets", "^[1;;31mx", Style{FG: red}},
		{"bright colours", "^[91;107mx", Style{FG: IndexedColor(9), BG: IndexedColor(15)}},
		{"default colours", "^[31;41;58;5;1m^[39;49;59mx", Style{}},
		{"256 colours", "^[38;5;200;48:5:0mx", Style{FG: IndexedColor(200), BG: IndexedColor(0)}},
		{"true colour", "^[38;2;1;2;3;48:2:1:2:3;58:2::1:2:3;1mx", Style{FG: rgb, BG: rgb, UnderlineColor: rgb, Attrs: Bold}},
		{"true colour in mixed form", "^[38;2:1:2:3;1mx", Style{FG: rgb, Attrs: Bold}},
		{"a colour out of range is skipped", "^[31;38;5;256;1mx", Style{FG: red, Attrs: Bold}},
		{"a colour cut short is skipped", "^[31;38;2;1mx", Style{FG: red}},
		{"underline styles", "^[4:3mx", Style{Underline: CurlyUnderline}},
		{"4:0 ends an underline", "^[4m^[4:0mx", Style{}},
		{"double underline", "^[21mx", Style{Underline: DoubleUnderline}},
		{"unknown subparameters are skipped", "^[7:1:4;31mx", Style{FG: red}},
		{"a private SGR is not SGR", "^[>4;1m^[?4mx", Style{}},
		{"a link outlives SGR 0", "^]8;id=1;http://a/b;c^\\^[mx", Style{Link: "http://a/b;c"}},
		{"an empty target ends it", "^]8;;a\a^]8;;\ax", Style{}},
		{"DECRC restores the pen", "^[31m^7^[m^8x", Style{FG: red}},
		{"XTPOPSGR restores the pen", "^[1;31m^[#{^[0;4m^[#}x", Style{FG: red, Attrs: Bold}},
		{"or the parts that were named", "^[1;31m^[30#{^[0;3m^[#}x", Style{FG: red, Attrs: Italic}},
		{"EL erases with the background only", "^[1;4;32;41m^[K", Style{BG: red}},
		{"ED too", "^[41m^[2J", Style{BG: red}},
		{"ICH too", "^[41m^[@", Style{BG: red}},
		{"scrolling too", "^[41m^M", Style{BG: red}},
		{"DECERA too", "^[1;32mx^[0;41m^[$z", Style{BG: red}},
		{"DECSERA leaves the style", "^[7;31mx^[0;44m^[${", Style{FG: red, Attrs: Reverse}},
		{"DECCARA sets and clears", "^[7mx^[1;1;1;1;1;4;27$r", Style{Attrs: Bold, Underline: SingleUnderline}},
		{"DECRARA flips", "^[1;4mx^[1;1;1;1;0$t", Style{Attrs: Blink | Reverse}},
	} {
		t.Run(c.name, func(t *testing.T) {
			cell := cellAt(fed(t, c.output).Snapshot().Rows[0], 0)
			equal(t, "width", cell.Width, 1)
			equal(t, "style", cell.Style, c.want)
		})
	}
}

func TestAttributeChangeExtent(t *testing.T) {
	for extent, want := range map[string]Attrs{"0": Bold, "2": 0} {
		rows := fed(t, lettered+"^["+extent+"*x^[1;2;2;3;1$r").Snapshot().Rows
		equal(t, "inside", cellAt(rows[1], 2).Style.Attrs, Bold)
		equal(t, "beside the rectangle", cellAt(rows[0], 5).Style.Attrs, want)
	}
}

func TestCellsCoverStyledBlanks(t *testing.T) {
	line := fed(t, "a^[31m中e\u0301^[0;44m ").Snapshot().Rows[0]
	red := Style{FG: IndexedColor(1)}
	want := []Cell{{0, 1, "a", Style{}}, {1, 2, "中", red}, {3, 1, "e\u0301", red}, {4, 1, " ", Style{BG: IndexedColor(4)}}}
	for cell := range line.Cells() {
		equal(t, "cell", cell, want[0])
		want = want[1:]
	}
	equal(t, "cells missing", len(want), 0)
	equal(t, "text", line.Text(), "a中e\u0301")
}

func TestColorNamesParseBack(t *testing.T) {
	for name, color := range map[string]Color{
		"default": 0, "black": IndexedColor(0), "bright_red": IndexedColor(9), "color123": IndexedColor(123),
		"#00000a": RGBColor(RGB{0, 0, 10}),
	} {
		equal(t, "name", color.String(), name)
		parsed, err := ParseColor(strings.ToUpper(name))
		equal(t, "error", err, nil)
		equal(t, name, parsed, color)
	}
	for _, name := range []string{"", "pink", "color256", "color-1", "#12345", "#12345g"} {
		if _, err := ParseColor(name); err == nil {
			t.Errorf("%q was taken for a colour", name)
		}
	}
}

func TestLinksInUseSurviveManyOthers(t *testing.T) {
	e := fed(t, "^]8;;kept\ax")
	const count = maxLinks + 100
	for i := range count {
		e.Feed(fmt.Appendf(nil, "\x1b[2H\x1b]8;;link%d\ay", i))
	}
	rows := e.Snapshot().Rows
	equal(t, "first", cellAt(rows[0], 0).Style.Link, "kept")
	equal(t, "last", cellAt(rows[1], 0).Style.Link, fmt.Sprint("link", count-1))
}

func TestOverwrittenClustersAreDropped(t *testing.T) {
	e := fed(t, "a\u0301"+strings.Repeat("^[2Ge\u0302", 5000))
	equal(t, "screen", e.Snapshot().Text(), "a\u0301e\u0302")
	if kept := len(e.(*terminal).currentRow().clusters); kept > 2000 {
		t.Errorf("the row keeps %d bytes of clusters", kept)
	}
}
