package explore

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const clearScreen = "\x1b[H\x1b[2J"

// model stands in for a program. It is given "" for its first screen, and after a resize.
type model func(key string) (output string, crashed bool)

func defaultLetters(t *testing.T) []letter {
	letters, err := Alphabet{}.letters()
	if err != nil {
		t.Fatal(err)
	}
	return letters
}

func mustCrash(t *testing.T, name string, limit int, launch func() model) {
	t.Helper()
	for seed := range uint64(3) {
		terminal, err := screen.New(screen.Builtin, launchWidth, launchHeight)
		if err != nil {
			t.Fatal(err)
		}
		guide, program := newGuide(seed, defaultLetters(t)), launch()
		output, crashed := program("")
		terminal.Feed([]byte(output))
		for guide.begin(terminal.Snapshot()); !crashed && guide.steps < limit; guide.observe(terminal.Snapshot()) {
			input := guide.choose()
			if input.kind == resizeTo {
				terminal.Resize(input.x, input.y)
			}
			output, crashed = program(input.text)
			terminal.Feed([]byte(output))
		}
		if !crashed {
			t.Errorf("%s, seed %d: not found in %d steps", name, seed, limit)
		}
	}
}

// sequence crashes after some keys in a row.
func sequence(keys string, draw func(depth, count int, last string) string) func() model {
	return func() model {
		path, depth, count := strings.Fields(keys), 0, 0
		return func(key string) (string, bool) {
			if count++; key != path[depth] {
				depth = 0
			}
			if key == path[depth] {
				depth++
			}
			return draw(depth, count, key), depth == len(path)
		}
	}
}

// Three keys in a row, out of some 130 inputs, would take blind choice about two million steps.
func TestGuideFindsThreeKeysHoweverTheProgramShowsThem(t *testing.T) {
	for name, draw := range map[string]func(depth, count int, last string) string{
		"menus":     func(depth, _ int, _ string) string { return fmt.Sprintf(clearScreen+"menu %d", depth) },
		"highlight": func(depth, _ int, _ string) string { return fmt.Sprintf(clearScreen+"\x1b[3%dmmenu", depth) },
		"counter": func(depth, count int, _ string) string {
			return fmt.Sprintf(clearScreen+"menu %d\r\n%d keys", depth, count)
		},
		"echo": func(depth, _ int, last string) string {
			return fmt.Sprintf(clearScreen+"menu %d, last key %.9q", depth, last)
		},
		"scrolling": func(depth, _ int, _ string) string { return fmt.Sprintf("level %d\r\n", depth) },
		// The alternate screen does not reflow, so a narrow window leaves pieces of words there.
		"scrolling without reflow": func(depth, count int, _ string) string {
			return fmt.Sprintf("\x1b[?47h%s %d\r\n", [...]string{"Main", "Settings", "Advanced", ""}[depth], count)
		},
	} {
		mustCrash(t, name, 6000, sequence("k Z 5", draw))
	}
}

func TestGuideTriesFirstTheKeysThatTheScreenNames(t *testing.T) {
	mustCrash(t, "named keys", 200, sequence("o s y", func(depth, _ int, _ string) string {
		return clearScreen + [...]string{"(O)ptions", "s: sort, w: wrap", "Sure? [y/n]", ""}[depth]
	}))
}

func TestGuideFindsKeysThatNoScreenShows(t *testing.T) {
	mustCrash(t, "still screen", 4000, sequence("down right enter", func(int, int, string) string { return "" }))
}

// The question looks the same for every item, so trying each key once on it is not enough.
func TestGuideReachesOneScreenInSeveralWays(t *testing.T) {
	mustCrash(t, "question", 4000, func() model {
		item, items, asking := 0, 3, false
		return func(key string) (string, bool) {
			switch {
			case asking && key == "y":
				if items, asking = items^1, false; item == 5 {
					return "", true
				}
			case asking || key == "d":
				asking = !asking
			case key == "down":
				item = (item + 1) % 6
			}
			if asking {
				return clearScreen + "Delete? y/n", false
			}
			return fmt.Sprintf(clearScreen+"\x1b[3%dm%d items", item, items), false
		}
	})
}

func TestATextFieldDoesNotMakeEveryScreenNew(t *testing.T) {
	terminal, err := screen.New(screen.Builtin, launchWidth, launchHeight)
	if err != nil {
		t.Fatal(err)
	}
	guide, typed := newGuide(1, defaultLetters(t)), strings.Repeat("x", 20)
	for guide.begin(terminal.Snapshot()); guide.steps < 500; guide.observe(terminal.Snapshot()) {
		typed = typed[1:] + (guide.choose().text + " ")[:1]
		terminal.Feed([]byte(clearScreen + "Find: " + strings.ToValidUTF8(typed, "?")))
	}
	if guide.screens > 2*maxWordsInSlot {
		t.Errorf("%d screens", guide.screens)
	}
}

func TestTriplesSpellEveryThreeLettersAndArrows(t *testing.T) {
	letters, random := defaultLetters(t), rand.New(rand.NewPCG(1, 0))
	triples, spelt := newTriples(letters), map[[3]string]bool{}
	var last [3]string
	for range 45_000 {
		last = [3]string{last[1], last[2], letters[triples.next(random)].text}
		spelt[last] = true
	}
	for _, keys := range [][3]string{{"b", "u", "g"}, {"z", "z", "z"}, {"up", "x", "left"}, {"4", "0", "4"}, {"tab", "space", "enter"}} {
		if !spelt[keys] {
			t.Errorf("%v was not pressed", keys)
		}
	}
}
