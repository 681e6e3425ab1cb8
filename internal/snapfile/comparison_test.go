package snapfile

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
)

func TestAComparisonMarksTheCellsThatDiffer(t *testing.T) {
	path, options := filepath.Join(t.TempDir(), "a.snap"), styledWith(`\d\d:\d\d`)
	options.Update = true
	if outcome, err := Check(path, show(t, 20, 3, "10:15 日本 \x1b[7mab\x1b[m\ngone"), options); err != nil || outcome.Comparison(nil) != nil {
		t.Fatal(outcome, err)
	}
	options.Update = false
	now := show(t, 20, 3, "11:20 日曜 \x1b[7ma\x1b[mb\ngo")
	outcome, _ := Check(path, now, options)
	c := outcome.Comparison(now.Palette)
	if want := []record.Cells{{Row: 0, Col: 8, Width: 2}, {Row: 0, Col: 12, Width: 1}, {Row: 1, Col: 2, Width: 2}}; !slices.Equal(c.Differing, want) {
		t.Errorf("%v", c.Differing)
	}
	if got := c.Expected.Text() + "|" + c.Actual.Text(); got != "░░░░░ 日本 ab\ngone|░░░░░ 日曜 ab\ngo" {
		t.Errorf("%q", got)
	}
}
