package verdicts

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

// Each row starts the binary, and one with the race detector is slow to start.
func binary(t *testing.T) string { return harness.Build(t, "./cmd/mcp-tui-test") }

// call gives a step as a tool and its arguments.
func (s step) call() (string, harness.Args) {
	switch s.Verb {
	case "expect":
		return "expect_text", harness.Args{"pattern": s.Text, "literal": true, "timeout": patient}
	case "press":
		return "send_keys", harness.Args{"press": s.Text}
	}
	return "wait_for", harness.Args{"absent": s.Text}
}

// output runs a command in a folder, and gives what it printed and whether it succeeded.
func output(t *testing.T, folder string, words ...string) (string, bool) {
	command := exec.Command(words[0], words[1:]...)
	command.Dir = folder
	command.Env = append(harness.Environment(folder), "MCP_TUI_HOME="+folder, "MCP_TUI_TEST_BINARY="+binary(t),
		"PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH="+filepath.Join(testenv.Root(), "clients", "python"))
	printed, err := command.CombinedOutput()
	return string(printed), err == nil
}

func failureOf(t *testing.T, folder string, words ...string) string {
	if printed, succeeded := output(t, folder, words...); !succeeded {
		return cmp.Or(printed, "it failed without a word")
	}
	return ""
}

func TestMCP(t *testing.T) {
	agrees(t, func(t *testing.T, r row) string {
		server := harness.StartWith(t, harness.Options{Binary: binary(t)})
		server.Launch(r.Command, harness.Args{"timeout": r.Timeout})
		for _, s := range r.Steps {
			if failure := server.Call(s.call()).String("error"); failure != "" {
				return failure
			}
		}
		return server.OK("close_session", nil).String("problem")
	})
}

func TestCommandLine(t *testing.T) {
	agrees(t, func(t *testing.T, r row) string {
		folder := harness.Folder(t)
		run := func(words ...string) string { return failureOf(t, folder, append([]string{binary(t)}, words...)...) }
		defer run("stop")
		failure := run("call", "launch_tui", "--session-id=a", "--command", r.Command, "--timeout", fmt.Sprint(r.Timeout))
		for _, s := range r.Steps {
			words := map[string][]string{
				"expect": {"expect", "a", s.Text, "--literal", "--timeout", strconv.Itoa(patient)},
				"press":  {"call", "send_keys", "--press", s.Text}, "gone": {"wait", "a", "--absent", s.Text},
			}
			if failure == "" {
				failure = run(words[s.Verb]...)
			}
		}
		return cmp.Or(failure, run("close", "a"))
	})
}

func TestScenarios(t *testing.T) {
	for _, version := range []string{"1", "2"} {
		t.Run("version "+version, func(t *testing.T) {
			agrees(t, func(t *testing.T, r row) string {
				folder := harness.Folder(t)
				text := fmt.Sprintf("version: %s\nsteps:\n- launch_tui: {command: %q, timeout: %v}\n", version, r.Command, r.Timeout)
				for _, s := range r.Steps {
					tool, arguments := s.call()
					text += fmt.Sprintf("- %s: %s\n", tool, rawjson.Encode(arguments))
				}
				if err := os.WriteFile(filepath.Join(folder, "a.yaml"), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
				return failureOf(t, folder, binary(t), "test", "a.yaml")
			})
		})
	}
}

func inLibrary(t *testing.T, interpreter, script string) {
	script = filepath.Join(testenv.Root(), "tests", "verdicts", "testdata", script)
	agrees(t, func(t *testing.T, r row) string {
		return failureOf(t, harness.Folder(t), interpreter, script, string(rawjson.Encode(r)))
	})
}

func TestPython(t *testing.T)     { inLibrary(t, testenv.Python(t, "json"), "row.py") }
func TestJavaScript(t *testing.T) { inLibrary(t, testenv.NodeForTypeScript(t), "row.mjs") }

// recordingT keeps a failure from the real test.
type recordingT struct {
	testing.TB
	cleanups []func()
	failure  string
}

func (t *recordingT) Failed() bool                      { return t.failure != "" }
func (t *recordingT) Cleanup(cleanup func())            { t.cleanups = append(t.cleanups, cleanup) }
func (t *recordingT) Errorf(format string, args ...any) { t.failure += fmt.Sprintf(format, args...) }
func (t *recordingT) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	runtime.Goexit()
}

func TestGo(t *testing.T) {
	t.Setenv("TUITEST_TRACES", "")
	agrees(t, func(t *testing.T, r row) string {
		recorded, done := &recordingT{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			term := tuitest.Launch(recorded, r.Command, tuitest.Timeout(time.Duration(r.Timeout*float64(time.Second))))
			for _, s := range r.Steps {
				switch tool, arguments := s.call(); s.Verb {
				case "press":
					term.Press(s.Text)
				case "gone":
					term.ExpectGone(s.Text)
				default:
					term.Call(tool, arguments, nil)
				}
			}
		}()
		<-done
		for _, cleanup := range slices.Backward(recorded.cleanups) {
			cleanup()
		}
		return recorded.failure
	})
}

// explore has no checks, so it takes the rows in which one key decides how the program ends.
func TestExplore(t *testing.T) {
	for _, name := range []string{"answers and quits", "interrupted", "interrupted, with 130", "segfault", "exit code", "terminated"} {
		r := table(t)[name]
		printed, succeeded := output(t, harness.Folder(t), binary(t), "explore", "--seed=1", "--steps=3", "--no-mouse", "--no-resize",
			"--keys", r.Steps[1].Text, "--", "sh", "-c", r.Command)
		if succeeded != (r.reason == "") || !strings.Contains(printed, r.reason) {
			t.Errorf("%s: wanted the failure %q, but got:\n%s", name, r.reason, printed)
		}
	}
}
