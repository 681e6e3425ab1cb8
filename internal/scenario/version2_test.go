package scenario

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

// steps2 writes a file whose first step is on line 3.
func steps2(steps ...string) string {
	return "version: 2\nsteps:\n  - " + strings.Join(steps, "\n  - ") + "\n"
}

// inFolder makes a working folder that has these files.
func inFolder(t *testing.T, contents map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range contents {
		if err := writeFileAs(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestVersion2SamplePasses(t *testing.T) {
	scenarios, err := Load([]string{"testdata/version2"})
	if err != nil || len(scenarios) != 1 {
		t.Fatal(scenarios, err)
	}
	var titles []string
	for _, c := range scenarios[0].Cases() {
		mustPass(t, c, Options{Environment: []string{"SAMPLE=set", "TZ=Asia/Tokyo"}})
		titles = append(titles, c.Title())
	}
	if len(titles) != 6 || titles[1] != "all of version 2: appends [word=one, key=ctrl+j, 40x6]" {
		t.Errorf("%q", titles)
	}
}

func TestMistakesOfVersion2GiveTheirPlace(t *testing.T) {
	const two, test = "version: 2\n", "tests: [{name: a, steps: [run: x]}]"
	const values = "[1, 2, 3, 4, 5, 6, 7]"
	for _, c := range []struct{ text, place, mention string }{
		{two + "set_up: []", "2:1", `"setup"`},
		{two + "steps: [run: x]\n" + test, "2:8", "not both"},
		{two + "tests: [{steps: [run: x]}]", "2:9", "needs a name"},
		{two + "tests:\n- {name: a, steps: [run: x]}\n- {name: a, steps: [run: x]}", "4:3", "two tests"},
		{two + "tests: [{name: a, steps: [get_status]}]", "2:27", "start with a launch_tui"},
		{two + "tags: git slow\n" + test, "2:7", "one word"},
		{two + "isolate: perhaps\n" + test, "2:10", "true or false"},
		{two + "launch: {dimensions: big}\nsteps: [launch_tui: {command: a}]", "2:22", "WIDTHxHEIGHT"},
		{two + "matrix: {a: []}\n" + test, "2:13", "from 1 to"},
		{two + "matrix: {a: [x, x]}\n" + test, "2:17", "twice"},
		{two + "matrix: {a: [{b: c}]}\n" + test, "2:14", "one value"},
		{two + "matrix:\n  a: " + values + "\n  b: " + values + "\n  c: " + values + "\n" + test, "5:3", "more than 256"},
		{two + "matrix: {theme: x}\nsteps: [run: 'echo ${{ matrix.them }}']", "3:14", `"theme"`},
		{steps2("write_files: {'${{ matrix.a }}': b}"), "3:38", "there are none"},
		{steps2("launch_tui"), "3:5", `"command"`},
		{steps2(`run: "echo 'a"`), "3:10", "unfinished"},
		{steps2("run: {command: a, timeout: 601}"), "3:32", "600"},
		{steps2("assert_file: {path: a, equals: b, absent: true}"), "3:36", "excludes"},
		{steps2("assert_file: {path: a, contains: ''}"), "3:38", "any file holds"},
		{steps2("write_files:"), "3:5", "give paths"},
		{steps2("write_files: {a/: lost}"), "3:23", "is a folder"},
		{"matrix: {a: [yes, maybe]}\n" + steps2("assert_file: {path: a, absent: '${{ matrix.a }}'}"), "4:36", `matrix.a has "maybe"`},
		{steps2("assert_file: {path: a, absent: '${{ env.A }}'}"), "3:36", "true or false"},
		{two + "matrix: {a: yes}\nisolate: ${{ matrix.a }}\n" + test, "3:10", "takes no reference"},
		{two + "matrix: {theme: [dark, light]}\n" + test, "2:10", "would change nothing"},
		{steps2("include: nowhere.yaml"), "3:14", "there is no file"},
		{steps2("include: '${{ dir }}/a.yaml'"), "3:14", "no reference"},
	} {
		_, err := Parse("s.yaml", c.text)
		if err == nil || !strings.HasPrefix(err.Error(), "s.yaml:"+c.place+": ") || !strings.Contains(err.Error(), c.mention) {
			t.Errorf("%q\nwanted %s and %s, got %v", c.text, c.place, c.mention, err)
		}
	}
}

func TestMistakesAreFollowedThroughIncludes(t *testing.T) {
	contents := map[string]string{
		"lib/outer.yaml": "- run: x\n- include: inner.yaml", "lib/inner.yaml": "\n- send_key: {}", "lib/syntax.yaml": "- run: [",
		"lib/a.yaml": "- include: b.yaml", "lib/b.yaml": "- include: ../lib/a.yaml", "lib/whole.yaml": steps2("run: x"), "bomb20.yaml": "- run: x",
	}
	for i := range 20 {
		contents[fmt.Sprintf("bomb%d.yaml", i)] = strings.Repeat(fmt.Sprintf("- include: bomb%d.yaml\n", i+1), 10)
	}
	inFolder(t, contents)
	for include, mentions := range map[string][]string{
		"lib/outer.yaml":  {"lib/inner.yaml:2:3: unknown tool", "\n    included from lib/outer.yaml:2:12\n    included from s.yaml:3:14"},
		"lib/syntax.yaml": {"lib/syntax.yaml:1:8: not valid YAML"},
		"lib/a.yaml":      {"lib/b.yaml:1:12: ", "cycle: lib/a.yaml → lib/b.yaml → lib/a.yaml"},
		"lib/whole.yaml":  {"lib/whole.yaml:1:1: an included file must be a list"},
		"bomb0.yaml":      {"passes the limit"},
	} {
		_, err := Parse("s.yaml", steps2("include: "+include))
		for _, mention := range mentions {
			if err == nil || !strings.Contains(err.Error(), mention) {
				t.Errorf("%s: wanted %q, got %.500v", include, mention, err)
			}
		}
	}
}

func TestAListOfStepsIsNoTest(t *testing.T) {
	inFolder(t, map[string]string{
		"open.yaml": "# Shared.\n---\n- launch_tui: {command: cat}", "a.yaml": "version: 2\ntests:\n- name: a\n  steps: [include: open.yaml]",
		"unused.yaml": "- launch_tui", "other.yaml": "version: 2\ntests: [unique]",
	})
	for _, paths := range [][]string{{"."}, {"open.yaml", "a.yaml"}} {
		if scenarios, err := Load(paths); err != nil || len(scenarios) != 1 {
			t.Errorf("%v: %v, %v", paths, scenarios, err)
		}
	}
	if _, err := Load([]string{"open.yaml"}); err == nil || !strings.Contains(err.Error(), "a file for include") {
		t.Error(err)
	}
}

func TestNothingPassesThatNoWantSpeaksOf(t *testing.T) {
	const (
		crash = `launch_tui: {command: "read a; sleep 0.5; echo saved; ulimit -c 0; i=0; while [ $i -lt 9000 ]; do i=$((i+1)); done; kill -SEGV $$"}`
		saved = `send_keys: {press: enter, expect: saved}`
		three = `launch_tui: {command: exit 3, session_id: a}`
		idle  = `launch_tui: {command: cat, session_id: a, timeout: 0}`
		ended = `wait_for: {exit: true}`
	)
	for _, c := range []struct {
		steps   []string
		line    int
		mention string
	}{
		{[]string{crash, saved}, 4, "ended by SIGSEGV"},
		{[]string{crash, "{get_status: {}, want: {signal: null}}", saved, "close_session"}, -1, "want: {signal: SIGSEGV}"},
		{[]string{crash, saved, "{wait_for: {exit: true}, want: {signal: SIGSEGV}}"}, 0, ""},
		{[]string{three, ended}, -1, "exited with status 3"},
		{[]string{three, ended, idle}, -1, "exited with status 3"},
		{[]string{three, "{wait_for: {exit: true}, want: {signal: null}}"}, -1, "exited with status 3"},
		{[]string{three, ended, "{get_status: {}, want: {exit_code: 3}}"}, 0, ""},
		{[]string{three, ended, "{list_sessions: {}, want: {sessions: [exit_code: 3]}}"}, 0, ""},
		{[]string{three, ended, "{close_session: {}, want: {exit_code: 3}}"}, 0, ""},
		{[]string{idle, idle, "close_session"}, 0, ""},
		{[]string{idle, "find_text: {pattern: missing}"}, 4, "found nothing"},
		{[]string{idle, "{find_text: {pattern: missing}, want: {truncated: false}}"}, 4, "found nothing"},
	} {
		for _, version := range []string{"version: 1", "version: 2"} {
			text := strings.Replace(steps2(c.steps...), "version: 2", version, 1)
			failure := runCase(t, mustParse(t, text), Options{}).Failure
			if (failure == nil) != (c.line == 0) || failure != nil && (!strings.Contains(failure.Message, c.mention) || c.line > 0 && failure.Line != c.line) {
				t.Errorf("%s\nwanted %q, got %+v", text, c.mention, failure)
			}
		}
	}
}

func TestTheRunnersOwnStepsExplainAFailure(t *testing.T) {
	for step, mention := range map[string]string{
		`run: echo why >&2; exit 3`:                                              "exited with status 3\nstderr:\n  why",
		`{run: echo a; exit 3, want: {stdout: "a\n"}}`:                           "exited with status 3",
		`{run: kill -KILL $$, want: {exit_code: [null, 0]}}`:                     "ended by SIGKILL",
		`{run: echo a, want: {stdout: a}}`:                                       `but it is "a\n"`,
		`run: "echo a\n(exit 3)\necho b"`:                                        "exited with status 3\nstdout:\n  a",
		`run: printf '\033[2J'; false`:                                           `\x1b[2J`,
		`run: {command: sleep 600, timeout: 0.01}`:                               "did not finish",
		`run: {command: ls, cwd: nowhere}`:                                       "not a folder",
		`run: {command: "false", retry: true, timeout: 0.05}`:                    "exited with status 1",
		`run: test -t 0 || test -t 1 || true </dev/tty`:                          "/dev/tty",
		`run: ./build.sh`:                                                        "write ${{ dir }}/build.sh",
		`launch_tui: {command: ./app --flag}`:                                    "write ${{ dir }}/app",
		`assert_file: {path: b.txt}`:                                             "b.txt does not exist; its folder has a.txt",
		`assert_file: {path: b, contains: x, absent: true}`:                      "does not exist",
		`assert_file: {path: a.txt, absent: true}`:                               "should be absent",
		`assert_file: {path: a.txt, contains: one, absent: on}`:                  "should be absent",
		`assert_file: {path: a.txt, contains: three}`:                            `it holds "one\ntwo\r\n"`,
		`assert_file: {path: a.txt, equals: "one\ntwo\n"}`:                       "differs in line 2\n- \"two\\n\"\n+ \"two\\r\\n\"",
		`assert_file: {path: ., contains: a}`:                                    "not a regular file",
		`run: ln -s gone link` + "\n  - assert_file: {path: link, absent: true}": "should be absent",
		`write_files: {a.txt/b: c}`:                                              "not a directory",
	} {
		outcome := runCase(t, mustParse(t, "isolate: true\n"+steps2(`write_files: {a.txt: "one\ntwo\r\n"}`, step)), Options{})
		if f := outcome.Failure; f == nil || f.Line != 5+strings.Count(step, "\n") || !strings.Contains(f.Message, mention) {
			t.Errorf("%s: wanted %q, got %+v", step, mention, f)
		} else if page, err := outcome.Trace(); err != nil || !strings.Contains(string(page), `class="step failed"`) {
			t.Errorf("%s: the trace shows no failure (%v)", step, err)
		}
	}
	home := t.TempDir()
	if f := runCase(t, mustParse(t, steps2("write_files: {~/a: b}")), Options{Environment: []string{"HOME=" + home}}).Failure; f == nil {
		t.Error("a test wrote in the person's own home folder")
	}
}

func TestAssertionsAreTriedAgain(t *testing.T) {
	const late = `launch_tui: {command: 'echo early; sleep 0.4; printf "\033[H\033[Jlate"; read x', timeout: 60}`
	const lateBox = `launch_tui: {command: 'echo early; sleep 0.4; printf "┌Log─┐\n│late│\n└────┘"; read x', timeout: 60}`
	for _, step := range []string{
		"assert_contains: {text: late}", "assert_contains: {text: early, absent: true}", "assert_at_position: {text: late, row: 0, col: 0}",
		"find_text: {pattern: late}", "{find_text: {pattern: early}, want: {matches: []}}", "assert_snapshot: {path: a.snap}",
		"{find_text: {pattern: early|late}, want: {matches: [text: late]}}",
		"{assert_contains: {text: late}, want: {success: true, error: null}}",
	} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			c := mustParse(t, steps2(late, "wait_for: {text: early|late}", step))
			if err := writeFileAs(c.dir+"/a.snap", []byte("mcp-tui-test snapshot 1\nsize 80x24\n\nscreen\n|late|\n\nend\n"), 0o666); err != nil {
				t.Fatal(err)
			}
			mustPass(t, c, Options{})
		})
	}
	mustPass(t, mustParse(t, steps2(lateBox, "find_text: {pattern: late, area: {panel: Log}}")), Options{})
	// These would wait for ten minutes.
	mustPass(t, mustParse(t, steps2("launch_tui: {command: 'echo b; cat', timeout: 600}", "{assert_contains: {text: a}, want: {passed: false}}",
		"{assert_file: {path: a}, want: {passed: false}}")), Options{})
}

func TestAClickWaitsForItsText(t *testing.T) {
	mustPass(t, mustParse(t, steps2(`launch_tui: {command: 'sleep 0.4; printf "\033[?1000h(OK)"; read x', timeout: 60}`, "{send_mouse: {text: (OK)}, want: {col: 1}}",
		"{send_mouse: {text: gone, timeout: 0}, want: {error_code: timeout}}")), Options{})
}

func TestAProgramGetsToFinish(t *testing.T) {
	for _, trap := range []string{`trap "sleep 0.6; touch done; exit" TERM`, `trap "" TERM; trap "sleep 0.6; touch done; exit" HUP`} {
		for _, last := range []string{"get_status", "close_session", "launch_tui: {command: cat, session_id: a}"} {
			c := mustParse(t, steps2("launch_tui: {command: '"+trap+"; echo ready; read x', session_id: a}", "wait_for: {text: ready}", last))
			if mustPass(t, c, Options{}); !exists(c.dir + "/done") {
				t.Errorf("%s, then %s: it was cut short", trap, last)
			}
		}
	}
}

func TestATraceKeepsItsOrderWhenAClockRunsAhead(t *testing.T) {
	testenv.VirtualClock(t)
	outcome := mustPass(t, mustParse(t, steps2("run: 'true'", "launch_tui: {command: cat, clock: virtual}", "advance_clock: {seconds: 600}", "launch_tui: {command: cat}")), Options{})
	page, _ := outcome.Trace()
	if !regexp.MustCompile(`(?s)<h2>1. run.*<h2>3. advance_clock.*<h2>4. launch_tui`).Match(page) {
		t.Error("the steps are out of order")
	}
}

func TestFilesAndCommandsAreTriedAgain(t *testing.T) {
	mustPass(t, mustParse(t, "isolate: true\n"+steps2(
		`launch_tui: {command: 'sleep 0.2; echo late > a; read x', timeout: 60}`, `assert_file: {path: a, equals: "late\n"}`,
		`{run: {command: 'echo >> tries; wc -l < tries | tr -d " "', retry: true}, want: {stdout: "3\n"}}`,
	)), Options{})
}

func TestTeardownFollowsAFailureOrAnInterruption(t *testing.T) {
	const teardown = "teardown: [run: exit 5, run: touch done]"
	c := mustParse(t, steps2("run: exit 4", "run: touch skipped")+teardown)
	outcome := runCase(t, c, Options{})
	left, _ := filepath.Glob(c.dir + "/*")
	if outcome.Failure.Line != 3 || len(outcome.Warnings) != 1 || !slices.Equal(left, []string{c.dir + "/done"}) {
		t.Errorf("%+v, %v, %v", outcome.Failure, outcome.Warnings, left)
	}

	c = mustParse(t, steps2("run: sleep 600 & echo $! > pid", "run: touch begun; sleep 600")+teardown)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		(&run{}).retry(ctx, rawjson.Object{rawjson.NewMember("timeout", 60)}, true, func() bool { return exists(c.dir + "/begun") })
	}()
	if _, err := c.Run(ctx, Options{Environment: os.Environ()}); err == nil || !exists(c.dir+"/done") {
		t.Errorf("no teardown after %v", err)
	}
	text, _ := os.ReadFile(c.dir + "/pid")
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	gone := func() bool {
		state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return !host.IsRunning(pid) || strings.Contains(string(state), ") Z ")
	}
	if (&run{}).retry(t.Context(), nil, true, gone); pid == 0 || !gone() {
		t.Errorf("process %d outlived its test", pid)
	}
}

func TestAnInterruptedTeardownKeepsTheFailureBeforeIt(t *testing.T) {
	c := mustParse(t, steps2("run: exit 4")+"teardown: [run: 'touch begun; until test -e go; do sleep 0.01; done']")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		(&run{}).retry(ctx, rawjson.Object{rawjson.NewMember("timeout", 60)}, true, func() bool { return exists(c.dir + "/begun") })
		cancel()
		_ = writeFileAs(c.dir+"/go", nil, 0o666)
	}()
	if outcome, err := c.Run(ctx, Options{Environment: os.Environ()}); err != nil || outcome.Failure == nil {
		t.Error(err, outcome.Failure)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestTheNearestLayerDecidesAVariable(t *testing.T) {
	c := mustParse(t, "env: {A: file, B: file, C: file, D: null}\nlaunch: {env: {B: launch, E: launch}, unset_env: C, mode: stream, timeout: 1}\n"+
		steps2("launch_tui: {command: a, env: {D: 'null', E: ~}, timeout: 2}"))
	const want = `{"command":"a","timeout":2,"mode":"stream","env":{"D":"null","B":"launch","A":"file"},"unset_env":["E","C"]}`
	if got := lastArguments(t, c).Raw(); string(got) != want {
		t.Errorf("got %s", got)
	}
	old := mustParse(t, "version: 1\nsteps:\n  - launch_tui: {command: 'echo $CI', env: {CI: null}}\n  - expect_text: {pattern: 'null'}")
	mustPass(t, old, Options{})
}

func TestEachCellHasItsOwnSnapshot(t *testing.T) {
	var paths []string
	for _, c := range mustParse(t, "matrix: {a: [j, J, ../x y, ''], b: b}\n"+steps2("launch_tui: {command: 'a ${{ matrix.a }}'}", "assert_snapshot: {path: '${{ matrix.b }}/s.snap'}")).Cases() {
		paths = append(paths, lastArguments(t, c).Text("path"))
	}
	if want := []string{"b/s.j-7f6567cb.snap", "b/s.J-440b4703.snap", "b/s.x-y.snap", "b/s.00000000.snap"}; !slices.Equal(paths, want) {
		t.Errorf("%q", paths)
	}
}

func TestAMatrixChoosesBooleans(t *testing.T) {
	cases := mustParse(t, "matrix: {plain: [true, no], text: '1+1'}\n"+steps2(
		"launch_tui: {command: 'echo 1+1; read x', timeout: 600}",
		"wait_for: {text: '${{ matrix.text }}', literal: '${{ matrix.plain }}', timeout: 60}",
		"{assert_contains: {text: '1+1', absent: '${{ matrix.plain }}', timeout: 0}, want: {passed: [true, false]}}",
		"{assert_file: {path: a, absent: '${{ matrix.plain }}'}, want: {passed: '${{ matrix.plain }}'}}",
	)).Cases()
	for _, c := range cases {
		mustPass(t, c, Options{})
	}
	cases = mustParse(t, "matrix: {gone: [true, false]}\n"+steps2("assert_file: {path: a, absent: '${{ matrix.gone }}'}")).Cases()
	if mustPass(t, cases[0], Options{}); runCase(t, cases[1], Options{}).Failure == nil {
		t.Error("a missing file passed for one that exists")
	}
}

func TestAnUpdateDoesNotLetTwoScreensShareASnapshot(t *testing.T) {
	update := func(text string) (failures []string) {
		suite := Suite{Options: Options{Update: true, Environment: os.Environ()}, Jobs: 2, Repeat: 1, Progress: func(*Tally) {}}
		tallies, err := suite.Run(t.Context(), mustParse(t, text).Cases())
		if err != nil {
			t.Fatal(err)
		}
		for _, tally := range tallies {
			if tally.Failure != nil {
				failures = append(failures, tally.Failure.Message)
			}
		}
		return failures
	}
	const ended = "wait_for: {exit: true}"
	tests := func(a, b string) string {
		const test = "- {name: %s, steps: [launch_tui: {command: echo %s}, " + ended + ", assert_snapshot: {path: %s}]}\n"
		return "version: 2\ntests:\n" + fmt.Sprintf(test, "a", a, "s.snap") + fmt.Sprintf(test, "b", b, "./s.snap")
	}
	if failures := update(tests("same", "same")); failures != nil {
		t.Errorf("equal screens may share a file: %q", failures)
	}
	sizes := "sizes: [9x2, 9x3]\n" + steps2("launch_tui: {command: echo}", ended, "assert_snapshot: {path: '${{ width }}.snap'}")
	for _, text := range []string{tests("one", "two"), sizes, strings.Replace(sizes, "version: 2", "version: 1", 1)} {
		if failures := update(text); len(failures) != 1 || !strings.Contains(failures[0], "a path of its own") {
			t.Errorf("%s: got %q", text, failures)
		}
	}
}

func TestAFileIsTriedAgainWhenAVirtualClockHasRunOut(t *testing.T) {
	testenv.VirtualClock(t)
	// The command takes real time, so the program's ten minutes are over first. The test's limit is the real ones.
	c := mustParse(t, steps2("launch_tui: {command: cat, clock: virtual}", "run: (sleep 2; touch a) &", "assert_file: {path: a, timeout: 600}"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if outcome, err := c.Run(ctx, Options{Environment: os.Environ()}); err != nil || outcome.Failure != nil {
		t.Error(err, outcome.Failure)
	}
}

func TestARetryEndsWithItsRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit = time.Second
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		started := time.Now()
		(&run{}).retry(ctx, nil, true, func() bool {
			if ctx.Err() != nil {
				t.Error("it tried again after the interruption")
			}
			return false
		})
		if waited := time.Since(started); waited != limit {
			t.Errorf("it ended after %v", waited)
		}
	})
}

func TestAFolderSearchMissesNoScenarioForItsSpelling(t *testing.T) {
	for text, isScenario := range map[string]bool{
		`{"version": 2, "steps": [{"run": "x"}]}`:              true,
		"  version: 2\n  steps : [run: x]":                     true,
		"version: 2\nstep: [run: x]":                           true,
		"version: 2\ntest: [{name: a, steps: [include: b]}]":   true,
		"version: 2\njobs: {build: {steps: [run: x]}}":         false,
		"version: 2\nupdates: [{directory: /}]":                false,
		"version: 2\nhooks: [run: make]":                       false,
		"version: '1.1'\ntests: {x: {steps: [a]}}":             false,
		"tests: [{name: a, steps: [include: b]}]":              true,
		"version: 2\ntests:\n- name: [\n  steps: [include: b]": true,
		"version: 2\nsetup: [include: b]":                      true,
		"setup: [run: x]":                                      false,
		"hooks: [run: x]":                                      false,
	} {
		inFolder(t, map[string]string{"a.yaml": text})
		if found, err := Load([]string{"."}); (len(found) > 0 || err != nil) != isScenario {
			t.Errorf("%q: %v, %v", text, found, err)
		}
	}
}

func TestASnapshotHoldsNoPartOfASecret(t *testing.T) {
	c := mustParse(t, "env: {A: '${{ secret.A }}'}\n"+steps2(`launch_tui: {command: 'printf "[%.11s]\n[%s]" $A ${A#???}'}`, "wait_for: {exit: true}", "assert_snapshot: {path: a.snap}"))
	mustPass(t, c, Options{Update: true, Environment: []string{"A=QWERTY.UIOP+GHJKL"}})
	if text, err := os.ReadFile(c.dir + "/a.snap"); err != nil || !strings.Contains(string(text), "|[           ] ") || !strings.Contains(string(text), "|[              ] ") {
		t.Errorf("%s%v", text, err)
	}
}

func TestIsolationLeavesTheRepositoryOfAGitHookAlone(t *testing.T) {
	mustPass(t, mustParse(t, "isolate: true\n"+steps2(`run: test -z "$GIT_DIR$GIT_INDEX_FILE"`)), Options{Environment: []string{"GIT_DIR=/a", "GIT_INDEX_FILE=/b"}})
}
