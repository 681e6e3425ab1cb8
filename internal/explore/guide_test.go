package explore

import (
	"fmt"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Three keys in a row, out of some 130 inputs, would take blind choice about two million steps.
func TestGuideFindsThreeKeysHoweverTheProgramShowsThem(t *testing.T) {
	const clear = "\x1b[H\x1b[2J"
	letters, err := Alphabet{NoResize: true}.letters()
	if err != nil {
		t.Fatal(err)
	}
	for name, draw := range map[string]func(depth, count int, last string) string{
		"menus":     func(depth, _ int, _ string) string { return fmt.Sprintf(clear+"menu %d", depth) },
		"highlight": func(depth, _ int, _ string) string { return fmt.Sprintf(clear+"\x1b[3%dmmenu", depth) },
		"counter":   func(depth, count int, _ string) string { return fmt.Sprintf(clear+"menu %d\r\n%d keys", depth, count) },
		"echo": func(depth, _ int, last string) string {
			return fmt.Sprintf(clear+"menu %d, last key %.9q", depth, last)
		},
		"scrolling": func(depth, _ int, _ string) string { return fmt.Sprintf("level %d\r\n", depth) },
	} {
		for seed := range uint64(4) {
			terminal, err := screen.New(screen.Builtin, launchWidth, launchHeight)
			if err != nil {
				t.Fatal(err)
			}
			guide, depth, steps := newGuide(seed, letters), 0, 0
			terminal.Feed([]byte(draw(0, 0, "")))
			for guide.begin(terminal.Snapshot()); depth < 3 && steps < 4000; steps++ {
				input := guide.choose()
				if depth++; input.text != "kZ5"[depth-1:depth] {
					depth = 0
				}
				terminal.Feed([]byte(draw(depth, steps, input.text)))
				guide.observe(terminal.Snapshot())
			}
			if depth < 3 {
				t.Errorf("%s, seed %d: not found in %d steps", name, seed, steps)
			}
		}
	}
}
