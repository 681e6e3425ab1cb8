package scenario

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func planted(t *testing.T) string { return harness.Build(t, "./tests/scenario/testdata/planted") }

func inputsOf(scenario string) string {
	return strings.Join(regexp.MustCompile(`(send_keys|send_mouse|resize): .*`).FindAllString(scenario, -1), "; ")
}

func pressing(keys ...string) string {
	return "send_keys: {press: [" + strings.Join(keys, "]}; send_keys: {press: [") + "]}"
}

func TestExploreFindsAndShrinksPlantedBugs(t *testing.T) {
	t.Parallel()
	const narrow = "--keys m,x,7,q,up,a --no-mouse --no-resize"
	for _, c := range []struct{ bug, flags, report, inputs string }{
		{"signal", "", "was ended by SIGSEGV", pressing("m", "x", "'7'")},
		{"tiny", "", "panic: strings: negative Repeat count", "resize: {width: "},
		{"exit", narrow, "exited with status 3", pressing("m", "x", "'7'")},
		{"raw", narrow, "in raw mode", pressing("m", "x", "q")},
		{"alt", narrow, "on the alternate screen", pressing("m", "x", "q")},
		{"hang", "--keys m,x,7 --no-mouse --no-resize --hang 1.5", "hung", pressing("m", "x", "'7'")},
		{"click", "--keys m,a --no-resize", "status 4", pressing("m") + "; send_mouse: {action: click, row: 1, col: 1}"},
		{"long", "--keys a --text " + strings.Repeat("z", 100), "status 4", "send_keys: {keys: " + strings.Repeat("z", 41) + "}"},
	} {
		t.Run(c.bug, func(t *testing.T) {
			p := newProject(t)
			if err := os.Symlink(planted(t), p.dir+"/my app"); err != nil {
				t.Fatal(err)
			}
			p.write("out/.keep", "")
			p.env = []string{"BUG=" + c.bug}
			words := append(strings.Fields("explore --seed 1 --steps 20000 --out out/bug.yaml "+c.flags), "--", "./my app")
			p.has(p.run(1, words...), c.report, "│", "mcp-tui-test test out/bug.yaml")
			if inputs := inputsOf(p.read("out/bug.yaml")); !strings.HasPrefix(inputs, c.inputs) || strings.Count(inputs, ";") != strings.Count(c.inputs, ";") {
				t.Errorf("the inputs are %s", inputs)
			}
			p.lacks(p.read("out/bug.yaml"), p.dir)
			p.run(1, "test", "out")
			p.env = nil
			p.run(0, "test", "out")
		})
	}
}
