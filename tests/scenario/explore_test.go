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

func TestExploreFindsNothingInASoundProgram(t *testing.T) {
	p := newProject(t)
	p.has(p.run(0, "explore", "--seed", "1", "--steps", "1500", "--out", "bug.yaml", "--", planted(t)), "nothing found in 1500 steps, 4 screens")
	p.has(p.run(0, "explore", "--duration", "0.2", "--out", "bug.yaml", "--", planted(t)), "nothing found")
	if p.read("bug.yaml") != "" {
		t.Error("it wrote a scenario")
	}
}

func TestExploreRepeatsASeedWithinItsKeysAndFolder(t *testing.T) {
	p := newProject(t)
	p.write("app.sh", `stty raw -echo; echo "$HOME $PWD" > "$LOG.where"; touch litter; exec cat > "$LOG"`)
	typed := func(seed string) string {
		p.env = []string{"LOG=" + p.dir + "/log"}
		p.run(0, "explore", "--seed", seed, "--steps", "60", "--keys", "a,b", "--keys", ",", "--", "sh", "app.sh")
		return p.read("log")
	}
	if first, again, other := typed("5"), typed("5"), typed("6"); first != again || first == other || strings.Trim(first, "ab,") != "" {
		t.Errorf("%q, %q, %q", first, again, other)
	}
	where := strings.Fields(p.read("log.where"))
	if _, err := os.Stat(where[0]); where[0] != where[1] || err == nil {
		t.Errorf("HOME and the working folder were %v", where)
	}
}

func TestExploreFindsTheFilesOfAQuotedCommand(t *testing.T) {
	p := newProject(t)
	p.write("my app.sh", "#!/bin/sh\nread line; exit $CODE")
	p.env = []string{"CODE=7"}
	for _, command := range []string{`sh 'my app.sh'`, `./my\ app.sh --flag`, `A=$HOME sh "my app.sh" 2>log`} {
		p.has(p.run(1, "explore", "--keys", "enter", "--out", "bug.yaml", "--", command), "exited with status 7")
		p.lacks(p.read("bug.yaml"), p.dir)
		p.has(p.run(1, "test", "bug.yaml"), "but it is 7")
	}
}

func TestExploreTakesAllowedExitsAndRefusesBadUsage(t *testing.T) {
	p := newProject(t)
	p.run(0, "explore", "--steps", "5", "--keys", "enter", "--allow-exit", "7", "--", "read a; exit 7")
	p.has(p.run(0, "explore", "--help"), "NO SANDBOX")
	for mention, args := range map[string]string{
		"give the command": "", `"enter"`: "--keys entr cat", "--steps": "--steps 0 cat", "positive time": "--duration soon cat",
		"--out": "--out no/a.yaml cat", "not found": "no-such-program", "nothing to explore": "true",
	} {
		p.has(p.run(2, append([]string{"explore"}, strings.Fields(args)...)...), mention)
	}
}
