package snapfile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const sampleOutput = "\x1b[1;33mPick a fruit\x1b[m       10:15\n\n\x1b[7m> apple\x1b[m | \x1b[38;2;1;2;3;48;5;200m日本\x1b[m\n" +
	"  \x1b]8;;https://example.com/a#b\x1b\\\x1b[4:3;58;5;1mdocs\x1b[m\x1b]8;;\x1b\\\n\n\x1b[44m   "

func show(t testing.TB, width, height int, output string) *screen.Snapshot {
	t.Helper()
	terminal, err := screen.New(screen.Builtin, width, height)
	if err != nil {
		t.Fatal(err)
	}
	terminal.Feed([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
	return terminal.Snapshot()
}

func styledWith(masks ...string) Options {
	options := Options{Styles: true}
	for _, mask := range masks {
		pattern, err := match.Compile("mask", mask, match.Options{})
		if err != nil {
			panic(err)
		}
		options.Masks = append(options.Masks, pattern)
	}
	return options
}

func updating(options Options) Options {
	options.Update = true
	return options
}

func check(t *testing.T, path string, snap *screen.Snapshot, options Options) Outcome {
	t.Helper()
	outcome, err := Check(path, snap, options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.snap")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestMissingFileFailsUntilUpdateWritesTheSample(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folder", "a.snap")
	snap, options := show(t, 24, 6, sampleOutput), styledWith(`\d\d:\d\d`)
	if got := check(t, path, snap, options); got.Passed || got.Updated || !strings.Contains(got.Diff, "update") {
		t.Errorf("missing file: %+v", got)
	}
	if got := check(t, path, snap, updating(options)); got != (Outcome{Passed: true, Updated: true}) {
		t.Errorf("update: %+v", got)
	}
	if got, want := read(t, path), read(t, "testdata/v1.snap"); got != want {
		t.Errorf("wrote\n%s\nwant\n%s", got, want)
	}
}

func TestVersion1ReadsTheSameHoweverItWasSaved(t *testing.T) {
	sample := read(t, "testdata/v1.snap")
	for name, content := range map[string]string{
		"as written":      sample,
		"crlf and bom":    "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"no last newline": strings.TrimSpace(sample),
		"trailing blanks": strings.ReplaceAll(sample, "\n", " \t\n"),
		"no blank lines":  strings.ReplaceAll(sample, "\n\n", "\n"),
		"comment":         "# The first menu.\n" + sample,
	} {
		path := fileWith(t, content)
		got := check(t, path, show(t, 24, 6, sampleOutput), updating(styledWith(`\d\d:\d\d`)))
		if got != (Outcome{Passed: true}) || read(t, path) != content {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestWhatCountsAsTheSameScreen(t *testing.T) {
	for name, test := range map[string]struct {
		before, after string
		options       Options
		same          bool
	}{
		"other text":                  {"ok", "no", Options{}, false},
		"an extra row":                {"ok", "ok\n\nx", Options{}, false},
		"a trailing no-break space":   {"ok\u00a0", "ok", Options{}, false},
		"rows that look like syntax":  {"end\n|#|\nstyles", "end\n|#|\nstyles", styledWith(), true},
		"colour without styles":       {"ok", "\x1b[31mok", Options{}, true},
		"colour":                      {"ok", "\x1b[31mok", styledWith(), false},
		"colour of a blank":           {"\x1b[31ma b  ", "\x1b[31ma\x1b[32m \x1b[31mb", styledWith(), true},
		"background of a blank":       {"a\x1b[41m ", "a", styledWith(), false},
		"gap in a highlight":          {"\x1b[7ma b", "\x1b[7ma\x1b[C" + "b", styledWith(), false},
		"masked":                      {"10 ok", "23 ok", styledWith(`\d+`), true},
		"beside a mask":               {"10 ok", "23 \x1b[1mok", styledWith(`\d+`), false},
		"masks move nothing":          {"1 ok", "23 ok", styledWith(`\d+`), false},
		"masked colour grows":         {"n \x1b[31m1", "n \x1b[32m123", styledWith(`\d+`), true},
		"masked text shrinks in bar":  {"\x1b[7m100% up", "\x1b[7m  9% up", styledWith(`\d+`), true},
		"wide cells are two blanks":   {"<日本> ok", "<abcd> ok", styledWith(`<.*>`), true},
		"space masks a no-break one":  {"at 1\u202fAM", "at 2\u202fPM", styledWith(`\d .M`), true},
		"part of a cell masks it":     {"q\u0301x", "qx", styledWith(`q`), true},
		"mask across a soft wrap":     {"1234567 id=abc.", "1234567 id=xyz.", styledWith(`id=\w+`), true},
		"masks see unmasked text":     {"a1 b", "a2 c", styledWith(`\d`, `\d \w$`), true},
		"start of a wrapped row":      {"abcdefghijkl34", "abcdefghijkl34", styledWith(`^\d+`), true},
		"anchor before styled blanks": {"n1\x1b[41m ", "n2\x1b[41m ", styledWith(`\d$`), true},
	} {
		path := filepath.Join(t.TempDir(), "a.snap")
		check(t, path, show(t, 12, 4, test.before), updating(test.options))
		if got := check(t, path, show(t, 12, 4, test.after), test.options); got.Passed != test.same || (got.Diff == "") != test.same {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestOptionsMayChangeAfterTheFileWasWritten(t *testing.T) {
	path := fileWith(t, "")
	check(t, path, show(t, 12, 2, "日 \x1b[1m100\x1b[m"), updating(styledWith()))
	if got := check(t, path, show(t, 12, 2, "日 7"), styledWith(`\d+`)); !got.Passed {
		t.Errorf("a new mask: %s", got.Diff)
	}
	if got := check(t, path, show(t, 12, 2, "日 100"), Options{}); !got.Passed {
		t.Errorf("text only: %s", got.Diff)
	}
	check(t, path, show(t, 12, 2, "plain"), Options{Update: true})
	if got := check(t, path, show(t, 12, 2, "plain"), styledWith()); !strings.Contains(got.Diff, "none stored") {
		t.Errorf("styles that the file lacks: %+v", got)
	}
}

func TestDiffGoesByRow(t *testing.T) {
	path := fileWith(t, "")
	check(t, path, show(t, 12, 4, "\x1b[7mone\x1b[m\ntwo\n日 three"), updating(styledWith()))
	got := check(t, path, show(t, 14, 4, "one\n\x1b[7mtwo\x1b[m\n日 tree"), styledWith()).Diff
	const want = `- snapshot, + screen
size
- 12x4
+ 14x4
row 0, style
  |one
- cols 0-2 reverse  # one
row 1, style
  |two
+ cols 0-2 reverse  # two
row 2, from col 4
- |日 three
+ |日 tree`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheHeightAndEveryRowCount(t *testing.T) {
	path := fileWith(t, "")
	check(t, path, show(t, 4, 2, "a\nb"), updating(Options{}))
	for name, other := range map[string]*screen.Snapshot{
		"first row": show(t, 4, 2, "x\nb"), "last row": show(t, 4, 2, "a\nx"), "height": show(t, 4, 3, "a\nb"),
	} {
		if check(t, path, other, Options{}).Passed {
			t.Errorf("it passes with another %s", name)
		}
	}
}

func TestDiffOfALargeScreenIsShortAndShowsTheDifference(t *testing.T) {
	path, filler := fileWith(t, ""), strings.Repeat("\x1b[31mx\x1b[32my", 400)
	check(t, path, show(t, 1000, 50, strings.Repeat(filler+"old\n", 49)), updating(styledWith()))
	diff := check(t, path, show(t, 1000, 50, strings.Repeat(filler+"new\n", 49)), styledWith()).Diff
	if len(diff) > 8<<10 || !strings.Contains(diff, "xyold\n") || !strings.Contains(diff, "col 800") || !strings.HasSuffix(diff, "more rows") {
		t.Errorf("%d bytes:\n%s", len(diff), diff)
	}
}

func TestUnreadableFilesAreNamedAndLeftWhole(t *testing.T) {
	sample := read(t, "testdata/v1.snap")
	edit := func(from, to string) string { return strings.Replace(sample, from, to, 1) }
	for want, content := range map[string]string{
		"is not a snapshot":             "package main\n",
		"not UTF-8":                     "\x89PNG\r\n",
		"format version 3":              edit("snapshot 1", "snapshot 3"),
		"the file stops":                sample[:strings.Index(sample, "row 2")],
		"line 7: it has a merge":        edit("|> apple", "<<<<<<< HEAD\n|> apple"),
		`line 8: the row does not end`:  edit("docs                  |", "docs"),
		"line 2: expected a size":       edit("24x6", "24x9999999999"),
		"more rows than the 3":          edit("24x6", "24x3"),
		`line 11: unknown style "blod"`: edit("bold", "blod"),
		`unknown colour "mauve"`:        edit("yellow", "mauve"),
		"not on a screen of 24x6":       edit("19-23", "19-24"),
		"without overlap":               edit("19-23", "11-23"),
		"double quotes":                 edit(`a#b"`, "a"),
		`nothing after "end"`:           sample + sample,
	} {
		path := fileWith(t, content)
		for _, update := range []bool{false, true} {
			_, err := Check(path, show(t, 24, 6, "x"), Options{Update: update})
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) || read(t, path) != content {
				t.Errorf("update %v: got %v, want %s", update, err, want)
			}
		}
	}
}

func TestUnwritablePathsAreErrors(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(fileWith(t, "x"), "a.snap")} {
		if outcome, err := Check(path, show(t, 2, 2, "x"), Options{Update: true}); err == nil {
			t.Errorf("%s: %+v", path, outcome)
		}
	}
}

func FuzzAnyFileGivesAnErrorOrADiff(f *testing.F) {
	f.Add(read(f, "testdata/v1.snap"))
	options := styledWith(`\d+`)
	got, _ := Capture(show(f, 24, 6, sampleOutput), options.Scope, true)
	f.Fuzz(func(t *testing.T, text string) {
		if want, err := parse(text); err == nil {
			if diff := compare(want, got, options.Masks); len(diff) > 16<<10 {
				t.Fatalf("the diff has %d bytes", len(diff))
			}
		}
	})
}

func FuzzAnyScreenMatchesItsOwnFile(f *testing.F) {
	f.Add(sampleOutput)
	f.Add("\u0301a\u3000\n\x1b[9m \u200d👩‍👩‍👧1\ufe0f\u20e3\u2028|\x1b]8;;\"\xff \x07#")
	options := styledWith(`\d+`)
	f.Fuzz(func(t *testing.T, output string) {
		got, _ := Capture(show(t, 10, 4, output), options.Scope, true)
		file := got.format()
		want, err := parse(string(file))
		if err != nil || bytes.ContainsAny(file, "\r\x00") {
			t.Fatalf("%v in\n%q", err, file)
		}
		if diff := compare(want, got, options.Masks); diff != "" {
			t.Fatalf("%s\nfrom\n%s", diff, file)
		}
	})
}

func TestAreasNarrowWhatIsCompared(t *testing.T) {
	columns := func(start, end int) *match.Area { return &match.Area{ColStart: &start, ColEnd: &end} }
	only := func(area *match.Area) Options { return Options{Styles: true, Scope: match.Scope{Area: area}} }
	hiding := func(area *match.Area) Options {
		return Options{Styles: true, Scope: match.Scope{Hide: []*match.Area{area}}}
	}
	for name, c := range map[string]struct {
		stored, shown    string
		writing, reading Options
		passes           bool
	}{
		"outside the area":            {"abcdef", "XbcdeX", only(columns(1, 5)), only(columns(1, 5)), true},
		"at its left edge":            {"abcdef", "aXcdef", only(columns(1, 5)), only(columns(1, 5)), false},
		"a style at its right edge":   {"abcdef", "abcd\x1b[1me", only(columns(1, 5)), only(columns(1, 5)), false},
		"the area has moved":          {"\x1b[1mab", "  \x1b[1mab", only(columns(0, 3)), only(columns(2, 5)), true},
		"wide characters on its edge": {"\x1b[44m日本語", "\x1b[44m月本語", only(columns(1, 5)), only(columns(1, 5)), true},
		"one that sticks out of it":   {"日本語", "日本人", only(columns(1, 5)), only(columns(1, 5)), false},
		"hidden text and style":       {"a", "a\x1b[41mXYZ", hiding(columns(1, 4)), hiding(columns(1, 4)), true},
		"beside what is hidden":       {"abcde", "abcdX", hiding(columns(1, 4)), hiding(columns(1, 4)), false},
		"hidden only later":           {"a\x1b[1mbcd\x1b[me", "aXYZe", Options{Styles: true}, hiding(columns(1, 4)), true},
		"no longer hidden":            {"abcde", "abcde", hiding(columns(1, 4)), Options{}, false},
	} {
		path := filepath.Join(t.TempDir(), "a.snap")
		check(t, path, show(t, 8, 2, c.stored), updating(c.writing))
		if outcome := check(t, path, show(t, 8, 2, c.shown), c.reading); outcome.Passed != c.passes {
			t.Errorf("%s: %+v", name, outcome)
		}
	}
}
