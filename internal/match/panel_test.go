package match

import (
	"strings"
	"testing"
)

func TestAScrollBarMayCoverAPanelsCorners(t *testing.T) {
	for _, box := range []string{
		"┌x───█\n│    █\n│    ║\n└────║", "┌x───║\n│    █\n│    ║\n└────║", "┌x───▲\n│    █\n│    ║\n└────▼", "█x───┐\n█    │\n║    │\n║────┘", "║x───┐\n█    │\n║    │\n║────┘",
		"┌x───┐\n│    │\n│    │\n◄█═══►", "┌x───┐\n│    │\n│    │\n══██══", "┌x───║\n│    █\n│    ║\n└────║\n┌y───║\n│    █\n└────║",
	} {
		if got, err := panel("x").On(drawn("", box)); got != (Rect{1, 1, 3, 5}) {
			t.Errorf("got %v, %v in\n%s", got, err, box)
		}
	}
	if got, _ := panel("x").On(drawn("", "╔x═══╗\n║ a  ║\n║────║\n║ b  ║\n╚════╝")); got != (Rect{1, 1, 4, 5}) {
		t.Errorf("a rule inside a box made it %v", got)
	}
}

func TestTwoRulesAreAPanel(t *testing.T) {
	for layout, want := range map[string]Rect{
		"── Log ─────\n a\n b\n────────────\nc":                                              {1, 0, 3, 12},
		"Log─────────\n a\n b\n────────────\nc":                                              {1, 0, 3, 12},
		"--- Log ----\n a\n b\n------------\nc":                                              {1, 0, 3, 12},
		"── Top ─────\n a\n── Log ─────\n b\n── End ─────":                                   {3, 0, 4, 12},
		"── Top ── ── Log ──\n a\n───────── ─────────":                                       {1, 10, 2, 19},
		"┌──────────┐\n│ a        │\n│─ Log ────│\n│ b        │\n│──────────│\n└──────────┘": {3, 1, 4, 11},
		"────────────\n> Log\n────────────":                                                  {1, 0, 2, 12},
		"── Log ─────\n a\n b":                                                               {},
		"a --Log --b\nc\nd --efg --h":                                                        {},
	} {
		if got, err := panel("Log").On(drawn("", layout)); got != want {
			t.Errorf("got %v, %v in\n%s", got, err, layout)
		}
	}
}

func TestAnEmojiDoesNotBreakAPanel(t *testing.T) {
	const top, bottom = "┌ A ─────┐┌ B ───┐\n", "\n└────────┘└──────┘"
	for _, row := range []string{
		"│⚠️ left!││right!│", "│👩‍💻 left!││right!│", "│👍🏽 left!││right!│", "│⚠️ left!\x1b[10G││right!│",
	} {
		for _, rows := range []string{row, row + "\n" + row + "\n" + row} {
			snapshot := drawn("", top+rows+bottom)
			for title, sought := range map[string]string{"A": `left! *$`, "B": `^right!$`} {
				got := located(Locator{Pattern: pattern(sought), Area: panel(title)}, snapshot)
				if strings.Count(got, "!") != strings.Count(rows, "left") {
					t.Errorf("%s: got %q in\n%s", title, got, snapshot.Text())
				}
			}
		}
	}
}

func TestASelectedItemOfThreeRowsIsAHighlight(t *testing.T) {
	item := func(style, name string) string {
		return strings.Repeat("\x1b["+style+"m "+name+"      \x1b[m\n", 3)
	}
	for output, want := range map[string]string{
		item("0", "a") + item("44", "b") + item("0", "c"):   "bbb",
		item("44", "a") + item("0", "b") + item("0", "c"):   "aaa",
		item("42", "a") + item("44", "b") + item("42", "c"): "bbb",
		// The rest of a menu, and a dialog with a frame, are not selected.
		"\x1b[44m a      \x1b[m\n" + item("42", "b"): "a",
		"\n\x1b[44m┌───┐\n│ a │\n└───┘\x1b[m":        "",
	} {
		var got string
		matches, _ := Locator{Pattern: pattern(`\w`), Highlighted: new(true)}.All(drawn("", output))
		for found := range matches {
			got += found.Text
		}
		if got != want {
			t.Errorf("got %q, want %q in %q", got, want, output)
		}
	}
}

// The colours are those of a Textual app with a title bar, a button and a table.
func TestATablesHeaderIsAHighlightAtEveryWidth(t *testing.T) {
	for _, width := range []int{12, 16, 20, 24} {
		row := func(style, text string, cells int) string {
			return "\x1b[" + style + "m" + text + strings.Repeat(" ", cells-len(text)) + "\x1b[m"
		}
		const bar, ground, table, selected = "48;2;36;47;56", "48;2;18;18;18", "48;2;30;30;30", "48;2;1;120;212"
		button := row(table, " Add", 9) + row(ground, "", width-9) + "\n"
		output := row(bar, " Title", width) + "\n" + strings.Repeat(button, 3) + row("1;"+bar, " Name", width) + "\n" +
			row(selected, " one", width) + strings.Repeat("\n"+row(table, " two", width), 4)
		if got := located(Locator{Pattern: pattern("Name"), Highlighted: new(true)}, drawn("", output)); got == "" {
			t.Errorf("it is not at %d columns", width)
		}
	}
}
