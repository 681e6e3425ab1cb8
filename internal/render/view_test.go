package render

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

var (
	viewRowPattern   = regexp.MustCompile(`(?m)^(\d+)(?:-(\d+))?\|(.*)$`)
	viewMovePattern  = regexp.MustCompile(`rows (\d+)-\d+ moved to (\d+)-(\d+)`)
	highlightPattern = regexp.MustCompile(`«(.*?)»`)
)

func wholeView(snapshot *screen.Snapshot) string {
	text, _ := View(snapshot, ViewOptions{})
	return text
}

func marked(view string) string { return strings.Join(highlightPattern.FindAllString(view, -1), "") }

// steps gives the screen after each step of a recorded program.
func steps(t *testing.T, name string, theme screen.Theme) (screens []*screen.Snapshot) {
	output, err := os.ReadFile(filepath.Join("testdata", "selections", name+".out"))
	must(t, err)
	terminal, err := screen.NewWith(screen.Builtin, 80, 24, screen.Options{Theme: theme})
	must(t, err)
	for step := range strings.SplitSeq(string(output), "\x00") {
		terminal.Feed([]byte(step))
		screens = append(screens, terminal.Snapshot())
	}
	return screens
}

func TestTheViewMarksWhatRealProgramsSelect(t *testing.T) {
	// Of each program's items, those of a step are the ones in guillemets after it.
	for name, c := range map[string]struct {
		items string
		steps []string
	}{
		"lazygit":     {"▼ a.txt b.txt Commit Copy Stage", []string{"▼", "a.txt", "a.txt", "", "Copy"}},
		"mc":          {".. .git backup Left Options listing Quick Tree OK Cancel Follow", []string{".. Left Options", ".git Left Options", ".. Left Options", "", "Left listing", "Left Quick", "Left Options", "Left Options OK"}},
		"htop":        {"sleep.99 sleep.98 sleep.97 PERCENT_CPU PERCENT_MEM STATE Tasks", []string{"sleep.99", "sleep.98", "PERCENT_CPU", "PERCENT_MEM"}},
		"whiptail":    {"Pick Fruit Apple Banana Cherry Ok Cancel", []string{"Apple", "Banana", "Banana Ok", "Banana Cancel"}},
		"dialog":      {"Pick Fruit Apple Banana Cherry OK Cancel", []string{"Apple OK", "Banana OK", "Banana Cancel"}},
		"fzf":         {"apple banana cherry date", []string{"apple", "banana", "date"}},
		"gum-confirm": {"Delete Yes No", []string{"Yes No", "Yes No"}},
		"gum-choose":  {"apple banana", []string{"", ""}},
		"ink":         {"Apple Banana", []string{"", ""}},
		"nano":        {"on» more Help Search", []string{"", "on»", "on» Search"}},
		"bottom":      {"All AVG Memory", []string{"All", "All", "AVG"}},
		"textual":     {"Apple Banana nuts bolts nails screws Save Cancel", []string{"Apple nuts", "Banana nuts", "Banana nuts", "Banana bolts", "Banana bolts Save"}},
		"neovim-0.7":  {"apple apricot avocado almond anise", []string{"", "apple", "apricot", "avocado", "apple apricot avocado almond"}},
		"neovim-0.12": {"apple apricot avocado almond anise", []string{"", "apple", "apricot", "avocado"}},
	} {
		for _, theme := range []screen.Theme{"xterm", "dark", "light"} {
			views := map[string]bool{}
			for i, snapshot := range steps(t, name, theme) {
				view := wholeView(snapshot)
				var got []string
				for item := range strings.FieldsSeq(c.items) {
					if strings.Contains(strings.ReplaceAll(marked(view), "sleep ", "sleep."), item) {
						got = append(got, item)
					}
				}
				if strings.Join(got, " ") != c.steps[i] || views[view] {
					t.Errorf("%s, %s, step %d: got %q, want %q, in a new view:\n%s", name, theme, i, got, c.steps[i], view)
				}
				views[view] = true
			}
		}
	}
}

func TestThePanelsOfRealPrograms(t *testing.T) {
	for _, c := range []struct {
		name       string
		step       int
		text, want string
	}{
		{"lazygit", 0, "Files", "rows 4-12, cols 1-25"},
		{"lazygit", 0, "Unstaged", "rows 1-18, cols 28-78"},
		{"lazygit", 4, "Keybindings", "rows 4-16, cols 2-77"},
		{"mc", 0, "backup", "rows 2-17, cols 1-38"},
		{"mc", 4, "Quick view", "rows 2-5, cols 1-25"},
		{"mc", 6, " Copy ", "rows 5-9, cols 8-71"},
		{"whiptail", 0, "Pick", "rows 5-17, cols 21-58"},
		{"dialog", 0, "Apple", "rows 7-14, cols 22-55"},
		{"fzf", 0, "apple", "rows 1-8, cols 1-78"},
		{"ink", 0, "Fruit", "rows 1-4, cols 1-28"},
		{"textual", 0, "Fruit", "rows 2-6, cols 1-22"},
		{"textual", 0, "Stock", "rows 2-6, cols 25-52"},
		{"bottom", 0, "Memory", "rows 13-22, cols 1-38"},
	} {
		text, _ := match.Compile("", c.text, match.Options{Literal: true})
		if got, err := (&match.Area{Panel: text}).On(steps(t, c.name, "")[c.step]); got.String() != c.want {
			t.Errorf("%s, %s: got %v, %v", c.name, c.text, got, err)
		}
	}
}

func TestANoteTellsWhatABackgroundDoesNot(t *testing.T) {
	confirm := steps(t, "gum-confirm", "")
	for want, snapshot := range map[string]*screen.Snapshot{
		`bg=color212: "Yes" at 2,4`:           confirm[0],
		`bg=color212: "No" at 2,15`:           confirm[1],
		`fg=blue: "❯ Banana" at 3,1`:          steps(t, "ink", "")[1],
		`bold: "No" at 0,5`:                   show(t, 20, 8, "Yes  \x1b[1mNo"),
		`plain: "c" at 2,0`:                   show(t, 20, 8, "\x1b[2ma\r\nb\r\n\x1b[mc\r\n\x1b[2md\r\ne"),
		`bg=blue: text in rows 1-4`:           show(t, 20, 12, "a\r\n\x1b[44mb  \r\nc  \r\nd  \r\ne  \x1b[m"+strings.Repeat("\r\nf", 5)),
		"bold fg=green: lines in rows 3-13":   steps(t, "lazygit", "")[0],
		"own text has guillemets in rows 0-1": show(t, 20, 8, "«oui\r\nnon»"),
	} {
		if view := wholeView(snapshot); !strings.Contains(view, want) {
			t.Errorf("%q is not in:\n%s", want, view)
		}
	}
}

func TestAChangeOfStyleAloneIsShownAndNamed(t *testing.T) {
	busy := strings.Repeat("\x1b[1mbold\x1b[m plain\r\n", 6)
	_, before := View(show(t, 20, 8, busy+"\x1b[1mYes\x1b[m No"), ViewOptions{})
	got, _ := View(show(t, 20, 8, busy+"Yes \x1b[1mNo"), ViewOptions{Since: before})
	if want := "20x8, cursor hidden, changed rows\n6|Yes No\nplain: \"Yes\" at 6,0\nbold: \"No\" at 6,4"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestScreensThatDifferInOneItemsStyleHaveDifferentViews(t *testing.T) {
	style := rapid.SampledFrom([]string{"0", "1", "2", "4", "7", "31", "32", "44", "41", "1;44", "48;5;233"})
	rapid.Check(t, func(rt *rapid.T) {
		styles := rapid.SliceOfN(style, 24, 24).Draw(rt, "styles")
		draw := func() *screen.Snapshot {
			var output strings.Builder
			for i, style := range styles {
				fmt.Fprintf(&output, "\x1b[%d;%dH\x1b[0;%smitem", 1+i/3, 1+i%3*5, style)
			}
			return show(t, 20, 8, output.String())
		}
		one, at := draw(), rapid.IntRange(0, 23).Draw(rt, "item")
		styles[at] = style.Filter(func(other string) bool { return other != styles[at] }).Draw(rt, "style")
		view, seen := View(one, ViewOptions{})
		changes, _ := View(draw(), ViewOptions{Since: seen})
		if view == wholeView(draw()) || readView(map[int]string{}, changes)[at/3] == "" {
			rt.Fatalf("%s\n\n%s", view, changes)
		}
	})
}

// readView does what a reader does: it brings the rows that it knows up to date.
func readView(known map[int]string, view string) map[int]string {
	number := func(text string) int { n, _ := strconv.Atoi(text); return n }
	if strings.Contains(view, "whole screen") || strings.Contains(view, "part of the screen") {
		clear(known)
	}
	if move := viewMovePattern.FindStringSubmatch(view); move != nil {
		old := maps.Clone(known)
		for y := number(move[2]); y <= number(move[3]); y++ {
			known[y] = old[y-number(move[2])+number(move[1])]
		}
	}
	for _, row := range viewRowPattern.FindAllStringSubmatch(view, -1) {
		for y := number(row[1]); y <= number(cmp.Or(row[2], row[1])); y++ {
			known[y] = row[3]
		}
	}
	maps.DeleteFunc(known, func(_ int, text string) bool { return text == "" })
	return known
}

func TestAReaderOfChangesKnowsTheWholeScreen(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"ab", " ", "\r\n", "日", "│", "\x1b[7m", "\x1b[44m", "\x1b[m", "\x1b[K", "\x1b[H", "\x1b[2J", "\x1b[3;3H", "\x1b[L", "\x1b[S",
		"┌──────┐\r\n", "├──────┤\r\n", "└──────┘\r\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		terminal, _ := screen.New(screen.Builtin, 9, 6)
		known, options := map[int]string{}, ViewOptions{MaxBytes: rapid.IntRange(0, 60).Draw(t, "room")}
		for range 8 {
			terminal.Feed([]byte(strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "output"), "")))
			for view, pages := "Left out", 0; strings.Contains(view, "Left out") && pages < 7; pages++ {
				view, options.Since = View(terminal.Snapshot(), options)
				readView(known, view)
			}
			if want := readView(map[int]string{}, wholeView(terminal.Snapshot())); !maps.Equal(known, want) {
				t.Fatalf("got %v, want %v", known, want)
			}
		}
	})
}

func numberedLines(first, last int) (text string) {
	for n := first; n <= last; n++ {
		text += fmt.Sprintf("this is line %d\r\n", n)
	}
	return text
}

func TestEqualRowsAreWrittenOnce(t *testing.T) {
	got := wholeView(show(t, 20, 8, "a\r\n~\r\n~\r\n~\r\n\r\n~\r\n\x1b[7m~"))
	if want := "\n0|a\n1-3|~\n5|~\n6|«~»"; !strings.Contains(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheViewOfChangesFollowsAScroll(t *testing.T) {
	_, before := View(show(t, 20, 8, "title\r\n"+numberedLines(3, 8)+"status"), ViewOptions{})
	for rows, want := range map[string]string{
		numberedLines(5, 10): "rows 3-6 moved to 1-4, then changed rows\n5|this is line 9\n6|this is line 10",
		numberedLines(2, 7):  "rows 1-5 moved to 2-6, then changed rows\n1|this is line 2",
	} {
		if got, _ := View(show(t, 20, 8, "title\r\n"+rows+"status"), ViewOptions{Since: before}); !strings.HasSuffix(got, want) {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestTheWholeScreenSaysWhatTheLastInputDid(t *testing.T) {
	start := numberedLines(1, 7)
	for output, want := range map[string]string{
		"":                             "whole screen; no row changed since the last input\n",
		"\x1b[2H\x1b[1mthis\x1b[8Hx":   "whole screen; rows 1, 7 changed since the last input\n",
		numberedLines(8, 9):            "whole screen; 2 lines scrolled off and rows 5-6 changed since the last input\n",
		"\x1b[2J\x1b[H" + start + "\r": "whole screen; no row changed since the last input\n",
	} {
		got, _ := View(show(t, 20, 8, start+output), ViewOptions{BeforeInput: show(t, 20, 8, start)})
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
	if got := wholeView(show(t, 20, 8, numberedLines(1, 8))); !strings.Contains(got, "whole screen; 1 line scrolled off\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAViewWithoutRoomKeepsWhatMatters(t *testing.T) {
	start := numberedLines(0, 29)
	now := show(t, 20, 31, start+"\x1b[13HERROR\x1b[21H\x1b[?25h")
	got, _ := View(now, ViewOptions{BeforeInput: show(t, 20, 31, start), MaxBytes: 85})
	if rows := slices.Sorted(maps.Keys(readView(map[int]string{}, got))); !slices.Equal(rows, []int{0, 12, 20, 29}) ||
		!strings.Contains(got, "part of the screen") || !strings.Contains(got, "Left out for room: rows 1-11, 13-19, 21-28.") {
		t.Errorf("got:\n%s", got)
	}
	got, _ = View(now, ViewOptions{FromRow: new(13), MaxBytes: 45})
	if !strings.Contains(got, "\n13|this is line 13\n14|this is line 14\nLeft out for room: rows 0-12, 15-29.") {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheEdgesOfHighlights(t *testing.T) {
	for output, want := range map[string]string{
		strings.Repeat("\x1b[41mx\x1b[42mx", 40):                                         "",
		strings.Repeat("\x1b[41mx\x1b[42mx", 2):                                          "«x»«x»«x»«x»",
		"\x1b[44ma\x1b[K\r\nb\x1b[K\r\n\x1b[mc\r\n\x1b[44md\x1b[K\r\ne\x1b[K\r\nf\x1b[K": "«c»",
	} {
		if view := wholeView(show(t, 80, 6, output)); marked(view) != want {
			t.Errorf("want %q in:\n%s", want, view)
		}
	}
}
