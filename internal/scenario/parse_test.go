package scenario

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/schemas"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// head takes three lines.
const head = "version: 1\nsteps:\n  - launch_tui: {command: cat}\n"

func mustParse(t testing.TB, text string) Case {
	t.Helper()
	scenario, err := Parse(filepath.Join(t.TempDir(), "s.yaml"), text)
	if err != nil {
		t.Fatal(err)
	}
	return scenario.Cases()[0]
}

func lastArguments(t testing.TB, c Case, environment ...string) rawjson.Object {
	t.Helper()
	arguments, err := c.argumentsOf(&c.steps[len(c.steps)-1], c.variables("/scratch", environment))
	if err != nil {
		t.Fatal(err)
	}
	return arguments
}

func TestMistakesGiveTheirPlaceAndRemedy(t *testing.T) {
	for _, c := range []struct{ text, place, mention string }{
		{"", "1:1", "empty"},
		{"```yaml\n" + head, "1:1", "Markdown"},
		{"version:\u00a01\nsteps: []", "2:6", "line 1 has a non-breaking space"},
		{"- a", "1:1", "must be a mapping"},
		{"steps: []", "1:1", "version is missing"},
		{"version: 3\nfuture: x", "1:10", "newer release"},
		{"version: 1\nstep: []", "2:1", `"steps"`},
		{"version: 1\nsteps: []", "2:8", "at least one"},
		{"version: 1\nsteps: [get_status]", "2:9", "start with a launch_tui"},
		{"version: 1\nsteps:\n  - launch_tui: {command: \"sh -c 'x\"}", "3:27", "unfinished"},
		{"sizes: [80x24, 80]\n" + head, "1:16", "WIDTHxHEIGHT"},
		{"sizes: 9x9\nversion: 1\nsteps: [launch_tui: {command: a, dimensions: 5x5}]", "1:8", "would change nothing"},
		{head + "---\n" + head, "5:1", "second document"},
		{head + "  - send_key: {keys: a}", "4:5", `"send_keys"`},
		{head + "  - send_keys: {kyes: a}", "4:17", `"keys"`},
		{head + "  - send_keys: {keys: a, keys: b}", "4:26", "twice"},
		{head + "  - send_keys: {keys: a, press: [entr]}", "4:33", `"enter"`},
		{head + "  - send_keys: {keys: a, expect: '('}", "4:34", "RE2"},
		{head + "  - send_keys: {keys: a, timeout: 5s}", "4:35", "number of seconds"},
		{head + "  - send_keys: {keys: a, timeout: 601}", "4:35", "600"},
		{head + "  - send_keys: {keys: a, session_id: b}", "4:38", "session_id"},
		{head + "  - send_keys: hello", "4:16", "{keys: …}"},
		{head + "  - send_keys:\n    keys: a", "5:5", "indent it further"},
		{head + "  - send_keys:\n      keys: #1", "5:12", "has no value"},
		{head + "  - send_keys:\n      keys: !ls now", "5:13", "starts with !"},
		{head + "  - send_keys: {press: '${{ env.A }}'}", "4:24", "key names"},
		{head + "  - send_mouse: {action: clik, row: 0, col: 0}", "4:26", `"click"`},
		{head + "  - assert_contains: {text: hello, world}", "4:36", "comma"},
		{head + "  - assert_contains: {text: [OK]}", "4:29", "in quotes"},
		{head + "  - assert_contains: {text: '${{ scrach }}'}", "4:29", `"scratch"`},
		{head + "  - assert_contains: {text: '${{ HOME }}'}", "4:29", `"env.HOME"`},
		{head + "  - assert_contains: {}", "4:5", `"text"`},
		{head + "  - get_line: {row: 1.5}", "4:21", "whole number"},
		{head + "  - get_status:\n    wants: {}", "5:5", `"want"`},
		{head + "  - get_status:\n    want: {exitcode: 0}", "5:12", `"exit_code"`},
		{head + "  - get_status:\n    get_line: {row: 0}", "5:5", "one call"},
		{head + "  - want: {alive: true}", "4:5", "no dash"},
		{head + "  - list_sessions: {all: true}", "4:21", "none"},
		{head + "  - expect_text: {pattern: \"\\d+\"}", "4:30", "single quotes"},
		{head + "  - get_status\n - get_status", "5:2", "indentation"},
		{head + "  - get_status:\n\twant: {}", "5:1", "plain spaces"},
		{head + "  - send_keys: &a {<<: *a}", "4:16", "itself"},
	} {
		_, err := Parse("s.yaml", c.text)
		if _, ok := errors.AsType[*Mistake](err); !ok || !strings.HasPrefix(err.Error(), "s.yaml:"+c.place+": ") || !strings.Contains(err.Error(), c.mention) {
			t.Errorf("%q\nwanted %s and %s, got %v", c.text, c.place, c.mention, err)
		}
	}
}

func TestEveryWrongStepIsReportedAtOnce(t *testing.T) {
	if _, err := Parse("s.yaml", head+"  - a\n  - get_status\n  - b\n"); err == nil || strings.Count(err.Error(), "s.yaml:") != 2 {
		t.Error(err)
	}
}

func TestValuesMeanWhatTheyLookLike(t *testing.T) {
	for _, text := range []string{"123", "no", "1.10", "007", "0x1F", "1e3", "null", "~", "True", "2026-01-02", "12:30", "1_000", ".inf"} {
		if got := rawjson.Get[string](lastArguments(t, mustParse(t, head+"  - send_keys: {keys: "+text+"}")), "keys"); got != text {
			t.Errorf("%s became %q", text, got)
		}
	}
	got := lastArguments(t, mustParse(t, head+"  - send_keys: {press: y, raw: No, paste: 'on', timeout: 010, delay: .5}")).Raw()
	if want := `{"press":["y"],"raw":false,"paste":true,"timeout":10,"delay":0.5}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	text := strings.ReplaceAll("\ufeff"+head+"  - send_keys:\n      keys: |\n        é\n", "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, content := range [][]byte{[]byte(text), wide} {
		path := filepath.Join(t.TempDir(), "S.YML")
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		scenarios, err := Load([]string{filepath.Dir(path), path})
		if err != nil || len(scenarios) != 1 {
			t.Fatal(scenarios, err)
		}
		if got := rawjson.Get[string](lastArguments(t, scenarios[0].Cases()[0]), "keys"); got != "é\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestSizeAndAliasExpansionAreLimited(t *testing.T) {
	merges := "&m0 {A: b}"
	for i := 1; i < 12; i++ {
		merges = fmt.Sprintf("&m%d {<<: [%s%s]}", i, merges, strings.Repeat(fmt.Sprintf(", *m%d", i-1), 9))
	}
	for _, text := range []string{
		head + "  - launch_tui: {command: a, env: " + merges + "}",
		head + "  - assert_contains: {text: &big " + strings.Repeat("x", 1<<18) + "}\n  - assert_snapshot: {path: a, mask: [" + strings.Repeat("*big, ", 99) + "a]}",
	} {
		if _, err := Parse("s.yaml", text); err == nil || !strings.Contains(err.Error(), "aliases") {
			t.Errorf("%.200v", err)
		}
	}
	path := filepath.Join(t.TempDir(), "big.yaml")
	if err := os.WriteFile(path, make([]byte, scenariofile.MaxBytes+1), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Load([]string{path}); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Error(err)
	}
}

func TestEveryRegexArgumentOfTheTableIsKnown(t *testing.T) {
	for _, tool := range tools.Full().Tools {
		for _, argument := range tool.Arguments {
			if strings.Contains(strings.ToLower(argument.Description), "regex") != (argument.Syntax == tools.Pattern) {
				t.Errorf("the syntax and the description of %s in %s disagree", argument.Name, tool.Name)
			}
		}
	}
}

func TestSchemaAgreesWithTheParser(t *testing.T) {
	var schema jsonschema.Schema
	content, _ := schemas.FS.ReadFile("scenario.json")
	if err := json.Unmarshal(content, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{
		"version: 3\nsteps: [list_sessions]", "version: 1", "other: 1\n" + head, head + "  - send_key: {keys: a}", head + "  - get_line",
		head + "  - get_line: {row: top}", head + "  - get_line: {row: 0, col: 0}", head + "  - {get_line: {row: 0}, want: {txt: a}}",
		head + "  - run: a", head + "tags: a", steps2("run: a") + "tests: [{name: a, steps: [run: a]}]", steps2("assert_file: {contains: a}"),
		"version: 2\ntests: [{steps: [run: a]}]", "matrix: {a: [[b]]}\n" + steps2("run: a"), steps2("{run: a, want: {passed: true}}"),
		steps2("{run: a, want: {}}"), head + "  - {get_status: {}, want: {}}", steps2("write_files: {}"), "matrix: {a: []}\n" + steps2("run: a"), "sizes: []\n" + head,
		head + "  - {get_status: {}, want: {signal: []}}", head + "  - {expect_text: {pattern: (a)|b}, want: {groups: [null]}}",
	}
	paths := map[int]string{}
	for _, path := range []string{"testdata/version1.yaml", "testdata/version2/suite.yaml", "../../examples/hello.yaml", "../../examples/vim.yaml", "../../examples/less.yaml",
		"../../examples/lazygit/files.yaml", "../../examples/textual/todo.yaml"} {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		paths[len(texts)], texts = path, append(texts, string(content))
	}
	for i, text := range texts {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		_, parseErr := Parse(cmp.Or(paths[i], "s.yaml"), text)
		if schemaErr := resolved.Validate(document); (parseErr == nil) != (schemaErr == nil) {
			t.Errorf("%s\nparser: %v\nschema: %.500v", text, parseErr, schemaErr)
		}
	}
}

func FuzzParse(f *testing.F) {
	sample, err := os.ReadFile("testdata/version1.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(sample))
	f.Add("matrix: {a: [b, c]}\nenv: {A: ~}\n" + steps2("run: ${{ matrix.a }}", "write_files: {a: b}", "assert_file: {path: a}"))
	f.Add(head + "  - &a {send_keys: {keys: '${{ env.A }}', <<: {raw: on}}, want: {outcome: [found, ~]}}\n  - *a")
	f.Fuzz(func(t *testing.T, text string) {
		scenario, err := Parse("s.yaml", text)
		if err != nil {
			if mistake, ok := errors.AsType[*Mistake](err); !ok || mistake.Line < 1 || mistake.Column < 1 {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		for _, c := range scenario.Cases() {
			_ = c.Check([]string{"A=a b", "SAMPLE='"})
		}
		for _, s := range scenario.stepsOf(&scenario.tests[0]) {
			if !json.Valid(s.arguments.source()) || !strings.HasPrefix(s.String(), s.tool.Name) {
				t.Fatalf("%s", s.arguments.source())
			}
		}
	})
}

func FuzzWrittenTextReadsBack(f *testing.F) {
	for _, text := range []string{"", " a ", "no", "1.10", "a: b #c", "it's", `"\'`, "\x00\x1b\n\u0085\u2028\ufeff\u00a0", "${{ a }}$${{", "🙂", "<<", "a  b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		file := scenariofile.File{Name: "n", Comment: text, Steps: []scenariofile.Step{
			{Tool: calls.LaunchTUITool, Arguments: rawjson.Object{rawjson.NewMember("command", "cat")}},
			{Tool: calls.SendKeysTool, Arguments: rawjson.Object{rawjson.NewMember("keys", scenariofile.Literal(text))}},
		}}
		scenario, err := Parse("s.yaml", string(file.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		if got := rawjson.Get[string](lastArguments(t, scenario.Cases()[0]), "keys"); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	})
}
