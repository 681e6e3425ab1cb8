package snapfile

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	redPixel, bluePixel = "/wAA", "AAD/"
	sixelAtTheEnd       = "\x1b[5;11H\x1bPq#1;2;0;100;0!12~\x1b\\"
)

// swatch shows a pixel by kitty's protocol, over 3 by 2 cells from a column of row 1.
func swatch(id, col int, pixel string) string {
	return fmt.Sprintf("\x1b[2;%dH\x1b_Ga=T,q=2,i=%d,f=24,s=1,v=1,c=3,r=2;%s\x1b\\", col+1, id, pixel)
}

func showModern(t *testing.T, output string) *screen.Snapshot {
	t.Helper()
	terminal, err := screen.NewWith(screen.Builtin, 16, 6, screen.Options{Profile: screen.Modern})
	if err != nil {
		t.Fatal(err)
	}
	terminal.Feed([]byte("\x1b[1mCovers\x1b[m" + output))
	return terminal.Snapshot()
}

func TestOnlyASnapshotWithPicturesIsWrittenAsVersion2(t *testing.T) {
	snap, path := showModern(t, swatch(1, 2, redPixel)+sixelAtTheEnd), filepath.Join(t.TempDir(), "new.snap")
	check(t, path, snap, updating(styledWith()))
	if got, want := read(t, path), read(t, "testdata/v2.snap"); got != want {
		t.Errorf("wrote\n%s\nwant\n%s", got, want)
	}
	if got := check(t, "testdata/v2.snap", snap, styledWith()); !got.Passed {
		t.Error(got.Diff)
	}
	for styles, snap := range map[bool]*screen.Snapshot{false: snap, true: showModern(t, "")} {
		path := filepath.Join(t.TempDir(), "plain.snap")
		if check(t, path, snap, updating(Options{Styles: styles})); !strings.HasPrefix(read(t, path), "mcp-tui-test snapshot 1\n") {
			t.Errorf("wrote %s", read(t, path))
		}
	}
}

func TestWhatCountsAsTheSamePictures(t *testing.T) {
	red, blue := swatch(1, 2, redPixel), swatch(1, 2, bluePixel)
	scoped := func(scope match.Scope) Options { return Options{Styles: true, Scope: scope} }
	for name, c := range map[string]struct {
		before, after string
		options       Options
		diff          string
	}{
		"other pixels":     {red, blue, styledWith(), "pictures\n- rows 1-2 cols 2-4 hash "},
		"another place":    {red, swatch(1, 3, redPixel), styledWith(), "+ rows 1-2 cols 3-5 hash "},
		"gone":             {red, "", styledWith(), "- rows 1-2"},
		"new":              {"", red, styledWith(), "+ rows 1-2"},
		"other IDs":        {red + swatch(2, 8, bluePixel), swatch(9, 2, redPixel) + swatch(4, 8, bluePixel), styledWith(), ""},
		"another on top":   {red + swatch(2, 3, bluePixel), swatch(9, 2, redPixel) + swatch(4, 3, bluePixel), styledWith(), "pictures"},
		"without styles":   {red, blue, Options{}, ""},
		"outside the area": {red, blue, scoped(match.Scope{Area: &match.Area{ColStart: new(5)}}), ""},
		"in the area":      {red, blue, scoped(match.Scope{Area: &match.Area{ColStart: new(4)}}), "- rows 1-2 cols 0-0"},
		"hidden":           {red, blue, scoped(match.Scope{Hide: []*match.Area{{RowStart: new(1)}}}), ""},
		"partly hidden":    {red, blue, scoped(match.Scope{Hide: []*match.Area{{RowStart: new(2)}}}), "pictures"},
	} {
		path := filepath.Join(t.TempDir(), "a.snap")
		check(t, path, showModern(t, c.before), updating(c.options))
		got := check(t, path, showModern(t, c.after), c.options)
		if got.Passed != (c.diff == "") || !strings.Contains(got.Diff, c.diff) {
			t.Errorf("%s: passed %t with the diff\n%s", name, got.Passed, got.Diff)
		}
	}
}

func TestAComparisonMarksThePictureThatDiffers(t *testing.T) {
	snap := showModern(t, swatch(1, 2, bluePixel)+sixelAtTheEnd)
	c := check(t, "testdata/v2.snap", snap, styledWith()).Comparison(snap.Palette)
	got := fmt.Sprint(c.Differing, len(c.Actual.Images), len(c.Expected.Images), " ", c.Expected.Rows[1].Text())
	if want := "[{1 2 3} {2 2 3}] 2 1   ▒▒▒"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAChangeOfPixelsIsAChangeOfTheScreen(t *testing.T) {
	capture := func(output string) *Picture {
		p, err := Capture(showModern(t, output), match.Scope{}, true)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	red := capture(swatch(1, 2, redPixel))
	again, blue := capture(swatch(2, 2, redPixel)), capture(swatch(1, 2, bluePixel))
	if got := fmt.Sprint(again.RowsChangedSince(red), blue.RowsChangedSince(red)); got != "[] [1 2]" {
		t.Errorf("the rows that changed are %s", got)
	}
}

func TestADamagedPictureIsNamed(t *testing.T) {
	sample := read(t, "testdata/v2.snap")
	for want, content := range map[string]string{
		"a picture must be like":  strings.Replace(sample, "hash ", "hash x", 1),
		"not on a screen of 16x6": strings.Replace(sample, "rows 1-2", "rows 1-6", 1),
		"rows 2-1 cols 2-4":       strings.Replace(sample, "rows 1-2", "rows 2-1", 1),
	} {
		if _, err := Check(fileWith(t, content), showModern(t, ""), styledWith()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
