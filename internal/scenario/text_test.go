package scenario

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

const launched = "version: 2\nsteps:\n- launch_tui: {command: cat}\n"

func TestWhatYAMLWouldChangeIsRefusedWithTheCause(t *testing.T) {
	for text, mention := range map[string]string{
		"- run: ! true":                                    "takes ! for a tag",
		"- run: &a ! true\n- run: *a":                      "takes ! for a tag",
		"- run: ! [ -f a ]":                                "takes ! for a tag",
		"- assert_contains: {text: ! é}":                   "takes ! for a tag",
		"- assert_contains: {text: !important }":           "for a tag",
		"- assert_contains:\n    text: Issue #42 closed":   `takes "#42 closed" for a comment, so text would be only "Issue"`,
		"- assert_contains:\n    text: Order # 42":         "for a comment",
		"- assert_contains:\n    text: Name   #items":      "for a comment",
		"- assert_contains:\n    text: 404 #2":             "for a comment",
		"- assert_contains:\n    text: é a\n      é a #2":  "for a comment",
		"- assert_contains:\r\n    text: root #\r\n":       "for a comment",
		"- send_keys:\n    keys: join #go":                 "for a comment",
		"- run: grep 'a #b' log":                           "for a comment",
		"- get_status:\n  want:\n    title: Issue #42":     "for a comment",
		"- get_status\nenv:\n  A: join #go":                "for a comment",
		"- get_status\nmatrix:\n  a:\n  - Issue #42":       "for a comment",
		"- assert_contains: {text: &File Edit}":            "takes &File for an anchor",
		"- get_status\nenv: {A: &File Edit}":               "for an anchor",
		"- get_status\nmatrix: {a: [&File Edit]}":          "for an anchor",
		`- wait_for: {absent: "\bError\b"}`:                `turns \b into a control character; put absent in single quotes`,
		`- assert_contains: {text: "\e[1m", absent: true}`: `turns \e`,
		`- assert_file: {path: a, contains: "C:\bin"}`:     `turns \b`,
		`- run: "! grep '\bError' log"`:                    `turns \b`,
		"- get_status\nmatrix: {a: [\"\\bx\"]}":            `turns \b`,
		"- send_keys:\n    keys: >":                        "start of a block",
		"- get_status:\n  want:\n    title: |":             "start of a block",
		"- send_keys: {keys: :wq}":                         "put text that starts with : in quotes",
		"- send_keys: {sequence: [Escape, :wq]}":           "s.yaml:4:34: not valid YAML",
		"- assert_contains: {text: *.txt}":                 "put text that starts with * in quotes",
		"- assert_contains:\n    text: *bold":              "put text that starts with * in quotes",
		"- assert_contains:\n    text: | Name |":           "put text that starts with | in quotes",
		"- assert_contains:\n    text: @ada":               "put text that starts with @ in quotes",
		"setup: &a [get_status]\nteardown:\n- *a":          "s.yaml:6:3: *a is a list of steps",
	} {
		if _, err := Parse("s.yaml", launched+text); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestOrdinaryYAMLMeansWhatItLooksLike(t *testing.T) {
	for _, c := range []struct{ text, argument, want string }{
		{"- assert_contains:\n    text: Saved # the status line", "text", "Saved"},
		{"- assert_contains:\n    text: Saved  # 2 files", "text", "Saved"},
		{"- assert_contains:\n    text: 'Issue #42' #quoted", "text", "Issue #42"},
		{"- assert_contains: {text: Saved} #closed", "text", "Saved"},
		{"- assert_contains:\n    text: C#\n    timeout: &t 5 #slow\n    #absent: true", "text", "C#"},
		{"- send_keys:\n    keys: a\n    press: enter #confirm", "keys", "a"},
		{"- run: echo 'a' #say it", "command", "echo 'a'"},
		{"- run: '! true'", "command", "! true"},
		{"- assert_contains: {text: !!str 1}", "text", "1"},
		{"- assert_contains: {text: &a Saved}\n- assert_contains: {text: *a}", "text", "Saved"},
		{"- assert_contains: &idle {text: Saved}\nx-idle: &also text #x", "text", "Saved"},
		{`- wait_for: {absent: "\\bError\n\x08"}`, "absent", "\\bError\n\b"},
		{`- send_keys: {keys: "\e\b"}`, "keys", "\x1b\b"},
		{"- assert_contains:\n    absent: true\n    text: >\n      Error\n", "text", "Error"},
		{"- wait_for:\n    absent: |\n      a #1\n      b\n", "absent", "a #1\nb"},
		{"- wait_for:\n    text: &a |+ # keep\n      a\n", "text", "a\n"},
		{"- assert_file:\n    path: a\n    contains: >\n      Error\n", "contains", "Error"},
		{"- assert_contains: {text: '${{ matrix.a }}'}\nmatrix:\n  a:\n  - >\n    Error\n", "text", "Error"},
		{"- assert_file:\n    path: a\n    equals: |\n      one\n", "equals", "one\n"},
		{"- send_keys:\n    keys: |\n      ls\n", "keys", "ls\n"},
		{"- write_files:\n    text: |\n      one\n    empty: |\n", "text", "one\n"},
	} {
		if got := lastArguments(t, mustParse(t, launched+c.text)).Text(c.argument); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestAFileThatMultipliesIsRefusedBeforeItIsWrittenOut(t *testing.T) {
	lines := func(count int, format string) string {
		var all strings.Builder
		for i := range count {
			fmt.Fprintf(&all, format+"\n", i)
		}
		return all.String()
	}
	megabyte := strings.Repeat("x", 1<<20)
	tests := "tests:\n" + lines(3000, "- {name: t%d, steps: [launch_tui: {command: cat}]}")
	for name, text := range map[string]string{
		"a matrix value":     "matrix: {a: " + megabyte + "}\nsteps:\n- run: '" + strings.Repeat("${{ matrix.a }}", 20_000) + "'",
		"a title":            "matrix: {a: " + megabyte + "}\n" + tests,
		"a long setup":       "setup:\n" + lines(3000, "- run: echo %d") + tests,
		"a large teardown":   "teardown:\n- write_files: {a: " + megabyte + "}\n" + tests,
		"many variables":     "env:\n" + lines(5000, "  V%d: x") + tests,
		"a large variable":   "env: {V: " + megabyte + "}\n" + tests,
		"a launch's default": "launch: {env: {V: " + megabyte + "}}\n" + tests,
		"a name":             "name: " + megabyte + "\n" + tests,
		"tags":               "tags:\n" + lines(5000, "- t%d") + tests,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse("s.yaml", "version: 2\n"+text)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), "passes the limit") {
			t.Errorf("%s: got %.200v", name, err)
		}
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 1000 {
			t.Errorf("%s: %d MiB were allocated", name, allocated)
		}
	}
	c := mustParse(t, launched+"- run: '"+strings.Repeat("${{ env.A }}", 20_000)+"'")
	if err := c.Check([]string{"A=" + megabyte}); err == nil || !strings.Contains(err.Error(), "passes the limit") {
		t.Errorf("a variable of the environment: got %.200v", err)
	}
}
