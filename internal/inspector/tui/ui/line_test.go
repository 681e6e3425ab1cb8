package ui

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

func anyText() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{"a", "word ", "  ", "漢", "👩‍🚀", "e\u0301", "\x1b[31m", "\n", "\t", "\xff", `"k": [1, "v\\"]`})
	return rapid.Map(rapid.SliceOf(pieces), func(parts []string) string { return strings.Join(parts, "") })
}

func TestWrappingLosesNothingAndFits(t *testing.T) {
	squeezed := func(rows ...Line) string {
		return strings.Join(strings.Fields(ansi.Strip(Render(rows, 1<<20, len(rows)))), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		line, width := Text(Bold, anyText().Draw(t, "head")).Join(JSON(anyText().Draw(t, "tail"))...), rapid.IntRange(2, 30).Draw(t, "width")
		rows := line.Wrap(width)
		for _, row := range rows {
			if row.Width() > width {
				t.Fatalf("%v is wider than %d", row, width)
			}
		}
		if got, want := squeezed(rows...), squeezed(line); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestFitIsExactAndSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(0, 30).Draw(t, "width")
		drawn := Render([]Line{Text(Plain, anyText().Draw(t, "text")).Fit(width)}, 100, 1)
		if ansi.StringWidth(drawn) != width || strings.ContainsFunc(drawn, plain.Unsafe) {
			t.Fatalf("%q at width %d", drawn, width)
		}
	})
}

func TestInvisibleTextIsMarkedAndBounded(t *testing.T) {
	if got := Render([]Line{Text(Plain, "a\u200bb e\u0301 👩‍🚀")}, 80, 1); got != "a\ufffdb e\u0301 👩‍🚀" {
		t.Errorf("got %q", got)
	}
	for _, invisible := range []string{"\u200b", "\u0301", "\U000e0041"} {
		if row := Render([]Line{Text(Plain, "a"+strings.Repeat(invisible, 10_000))}, 10, 1); len(row) > 10*maxCluster {
			t.Errorf("a row of %+q has %d bytes", invisible, len(row))
		}
	}
}

func TestAShortenedNameFitsAndKeepsBothEnds(t *testing.T) {
	if got := Render([]Line{Shorten(Plain, "demo://static/document/startup.md", 20)}, 80, 1); got != "demo://sta…tartup.md" {
		t.Error(got)
	}
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(0, 30).Draw(t, "width")
		if got := Shorten(Plain, anyText().Draw(t, "text"), width).Width(); got > width {
			t.Fatalf("%d cells", got)
		}
	})
}
