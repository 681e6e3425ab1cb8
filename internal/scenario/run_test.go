package scenario

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
)

func runCase(t *testing.T, c Case, options Options) Outcome {
	t.Helper()
	options.Environment = append(options.Environment, "PATH="+os.Getenv("PATH"))
	if err := c.Check(options.Environment); err != nil {
		t.Fatal(err)
	}
	outcome, err := c.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func mustPass(t *testing.T, c Case, options Options) Outcome {
	t.Helper()
	outcome := runCase(t, c, options)
	if f := outcome.Failure; f != nil {
		t.Fatalf("%s: line %d: %s\n%s", c.Title(), f.Line, f.Message, render.Framed(f.Screen))
	}
	return outcome
}

func TestVersion1SamplePasses(t *testing.T) {
	scenarios, err := Load([]string{"testdata/version1.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range scenarios[0].Cases() {
		mustPass(t, c, Options{Environment: []string{"SAMPLE=a+b"}})
	}
}

func TestWantDecidesAStep(t *testing.T) {
	for step, mention := range map[string]string{
		"assert_contains: {text: a}":                                       `expected "a"`,
		"assert_at_position: {text: a, row: 0, col: 0}":                    `found " "`,
		"{assert_contains: {text: a}, want: {passed: false}}":              "",
		"{assert_contains: {text: a}, want: {expected: a}}":                `expected "a"`,
		"{assert_contains: {text: x}, want: {passed: false}}":              "wanted passed to be false, but it is true",
		"{wait_for: {exit: true, timeout: 0}, want: {signal: null}}":       "still running",
		"{wait_for: {exit: true, timeout: 0}, want: {outcome: Timeout}}":   "",
		"{wait_for: {exit: true, timeout: 0}, want: {error_code: exited}}": "but it is timeout",
		"{get_line: {row: 99}, want: {success: false}}":                    "",
		"{get_line: {row: 0}, want: {text: null}}":                         "but it is ' x'",
		"{get_status: {}, want: {signal: 'null'}}":                         "but it is null",
		"{get_status: {}, want: {width: [79, 81]}}":                        "one of [79, 81], but it is 80",
		"{get_status: {}, want: {state: {a: b}}}":                          "state.a",
		"{find_text: {pattern: a}, want: {matches: []}}":                   "",
		"{find_text: {pattern: a}, want: {matches: [{row: 0}]}}":           "wanted 1 in matches, but got 0",
	} {
		outcome := runCase(t, mustParse(t, steps2(`launch_tui: {command: 'echo " x"; cat', timeout: 0.1}`, step)), Options{})
		failure := outcome.Failure
		if (failure == nil) != (mention == "") || failure != nil && (!strings.Contains(failure.Message, mention) || failure.Line != 4) {
			t.Errorf("%s: wanted %q, got %+v", step, mention, failure)
		} else if failure != nil {
			if page, err := outcome.Trace(); err != nil || !strings.Contains(string(page), `class="step failed"`) {
				t.Errorf("%s: the trace shows no failure (%v)", step, err)
			}
		}
	}
}

const awkward = `n a'b"c $(echo ran) ` + "`echo ran`" + ` \n\x41 * ; ${{ scratch }} (`

func TestAValueIsNeverShellSyntax(t *testing.T) {
	expand := func(command, value string) (string, error) {
		parsed, err := parseTemplate(strings.ReplaceAll(command, "@", "${{ env.V }}"))
		if err != nil {
			t.Fatal(err)
		}
		return expandCommand(parsed, (&variables{environment: []string{"V=" + value}}).valuesOf(parsed))
	}
	for _, command := range []string{
		`printf %s x@y`, `printf %s 'x@y'`, `printf %s "x@y"`, `v=@; printf %s "x${v}y"`, `printf %s "x$(printf %s @)y"`,
		`sh -c 'printf %s "x$1y"' sh @`, `x=x; printf %s "${x}@"y`,
	} {
		expanded, err := expand(command, awkward)
		if output, _ := exec.Command("sh", "-c", expanded).Output(); err != nil || string(output) != "x"+awkward+"y" {
			t.Errorf("%s printed %q (%v)", expanded, output, err)
		}
	}
	for _, command := range []string{
		`sh -c 'echo @'`, `env /bin/bash -lc "echo @"`, `eval echo @`, "echo `echo @`", "cat <<E\n@\nE", `echo $((@))`, `echo \@`, "echo # @", `echo ${a:-@}`,
	} {
		if expanded, err := expand(command, awkward); err == nil {
			t.Errorf("%s was allowed", expanded)
		}
		if expanded, err := expand(command, "/tmp/a"); err != nil || expanded != strings.ReplaceAll(command, "@", "/tmp/a") {
			t.Errorf("a plain value gave %s (%v)", expanded, err)
		}
	}
}

func TestAValueIsNeverAKeyEscapeOrARegex(t *testing.T) {
	mustPass(t, mustParse(t, head+`  - send_keys: {keys: '\${{ env.V }}\n', expect: '^\\${{ env.V }}\n\\${{ env.V }}$'}
  - get_line: {row: 1}
    want: {text: '\${{ env.V }}'}
  - wait_for: {text: '${{ env.V }}', literal: true}
`), Options{Environment: []string{"V=" + awkward}})
}

func TestAMissingVariableIsFoundBeforeTheRun(t *testing.T) {
	err := mustParse(t, head+"  - send_keys: {keys: '${{ secret.KEY }}'}").Check([]string{"KEY2=a"})
	if err == nil || !strings.Contains(err.Error(), ":4:5: the environment variable KEY is not set") {
		t.Error(err)
	}
}

func TestSecretsStayOutOfReportsTracesAndSnapshots(t *testing.T) {
	secret := `Zq7'Xw"9\Kv(` + strings.Repeat("Jy", 40)
	for _, last := range []string{
		"expect_text: {pattern: 'no${{ secret.S }}', timeout: 0}", "assert_contains: {text: '${{ secret.S }}', absent: true}",
		"{capture_screen: {styles: true}, want: {screen: a}}", "assert_snapshot: {path: a.snap}\n  - send_mouse: {text: '${{ secret.S }}'}",
	} {
		c := mustParse(t, `version: 1
steps:
  - launch_tui: {command: 'printf "\033]2;%s\007" ${{ secret.S }}; cat', dimensions: 30x12}
  - send_keys: {keys: "shown ${{ secret.S }}\n", expect: '(?s)shown.*shown.*Jy$', capture: true}
  - get_status
  - `+last)
		outcome := runCase(t, c, Options{Environment: []string{"S=" + secret}, Update: true})
		failure := outcome.Failure
		page, err := outcome.Trace()
		if err != nil {
			t.Fatal(err)
		}
		snapshot, _ := os.ReadFile(filepath.Join(c.dir, "a.snap"))
		if !strings.HasPrefix(failure.Screen.Text(), "shown ****") {
			t.Errorf("the screen is\n%s", failure.Screen.Text())
		}
		for name, text := range map[string]string{"message": failure.Call + failure.Message, "screen": failure.Screen.Text(), "trace": string(page), "snapshot": string(snapshot)} {
			if i := max(strings.Index(text, "Zq7"), strings.Index(text, "JyJy")); i >= 0 {
				t.Errorf("%s: the %s has %.60s", last, name, text[max(i-20, 0):])
			}
		}
	}
}

func TestEachSizeHasItsOwnSnapshotAndEachRunItsOwnFolder(t *testing.T) {
	c := mustParse(t, `version: 1
sizes: [20x3, 30x4]
steps:
  - launch_tui: {command: 'ls; mkdir d; touch d/f; chmod 500 d; pwd > ${{ dir }}/where; stty size', cwd: '${{ scratch }}'}
  - wait_for: {exit: true}
  - get_line: {row: 0}
    want: {text: '${{ height }} ${{ width }}'}
  - assert_snapshot: {path: shots/a.snap}
`)
	for _, c := range c.Cases() {
		if updated := mustPass(t, c, Options{Update: true}).Updated; len(updated) != 1 || updated[0] != filepath.Join(c.dir, "shots", "a."+c.size.String()+".snap") {
			t.Errorf("updated %v", updated)
		}
	}
	mustPass(t, c, Options{})
	where, _ := os.ReadFile(filepath.Join(c.dir, "where"))
	if _, err := os.Stat(strings.TrimSpace(string(where))); len(where) == 0 || err == nil {
		t.Errorf("the scratch folder %q is still there", where)
	}
	if path := rawjson.Get[string](lastArguments(t, mustParse(t, "sizes: 9x9\n"+head+"  - assert_snapshot: {path: 'a${{ width }}'}")), "path"); path != "a9" {
		t.Errorf("a path that has the size became %s", path)
	}
}
