// Package cli_test runs each file in testdata as a script of commands and their output, through the real binary.
//
// The language is that of [testscript], with the words that commands adds.
package cli_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestMain(m *testing.M) {
	// Scripts mostly wait for a program, so more than one fits on a core.
	_ = flag.Set("test.parallel", "4")
	harness.Main(m)
}

func TestSessions(t *testing.T)  { runScripts(t, "sessions") }
func TestDaemon(t *testing.T)    { runScripts(t, "daemon") }
func TestScenarios(t *testing.T) { runScripts(t, "scenarios") }
func TestExplore(t *testing.T)   { runScripts(t, "explore") }
func TestDoctor(t *testing.T)    { runScripts(t, "doctor") }
func TestInspect(t *testing.T)   { runScripts(t, "inspect") }

func TestAudit(t *testing.T) {
	programs := filepath.Join(testenv.Root(), "tests/cli/testdata")
	runScripts(t, "audit", "FAULTY="+filepath.Join(programs, "faulty.pl"), "INLINE="+filepath.Join(programs, "inline.pl"))
}

// A server asks the client in rounds of one call on the newer protocol, and in requests of its own on the older.
func TestInspectStubs(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"2026-07-28", "2025-11-25"} {
		t.Run(protocol, func(t *testing.T) { runScripts(t, "stubs", "PROTOCOL="+protocol) })
	}
}

var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"mcp-tui-test": positive(0, func(ts *testscript.TestScript, args []string) { run(ts, 0, "mcp-tui-test", args) }),
	"exits":        positive(2, exits),
	"eventually":   positive(1, eventually),
	"field":        positive(2, field),
	"xml":          positive(1, wellFormedXML),
	"keep":         positive(1, keep),
	"gone":         positive(1, gone),
	"needs":        positive(1, needs),
	"build":        positive(1, build),
}

// exits STATUS PROGRAM ARG... is exec for a program that must end with exactly that status.
func exits(ts *testscript.TestScript, args []string) {
	status, err := strconv.Atoi(args[0])
	ts.Check(err)
	run(ts, status, args[1], args[2:])
}

// eventually PROGRAM ARG... runs a program until it succeeds, to wait for one in the background.
func eventually(ts *testscript.TestScript, args []string) {
	harness.Eventually(testOf(ts), strings.Join(args, " ")+" succeeds", func() bool { return ts.Exec(args[0], args[1:]...) == nil })
}

// field PATH VALUE checks the JSON on stdout. A path such as matches.0.text may end in "length". A string needs no quotes.
func field(ts *testscript.TestScript, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[0], ".") {
		found := false
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[step]
		case []any:
			if index, err := strconv.Atoi(step); err == nil && index < len(parent) {
				value, found = parent[index], true
			} else if step == "length" {
				value, found = len(parent), true
			}
		}
		if !found {
			ts.Fatalf("%s has no %q", args[0], step)
		}
	}
	if encoded := string(rawjson.Encode(value)); encoded != args[1] && value != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], encoded, args[1])
	}
}

// xml FILE checks that a file is well-formed XML.
func wellFormedXML(ts *testscript.TestScript, args []string) {
	ts.Check(xml.Unmarshal([]byte(ts.ReadFile(args[0])), new(struct{})))
}

// keep NAME [PATTERN] sets a variable to the line on stdout, or to the pattern's group in stdout.
func keep(ts *testscript.TestScript, args []string) {
	pattern := `\A(.+)\n\z`
	if len(args) > 1 {
		pattern = args[1]
	}
	groups := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(groups) != 2 {
		ts.Fatalf("stdout does not match %#q with one group", pattern)
	}
	ts.Setenv(args[0], groups[1])
}

// gone PID waits until a process has ended.
func gone(ts *testscript.TestScript, args []string) {
	pid, err := strconv.Atoi(args[0])
	ts.Check(err)
	harness.AwaitGone(testOf(ts), pid)
}

// needs PROGRAM skips the script on a machine without that program, and fails it in CI.
func needs(ts *testscript.TestScript, args []string) { testenv.Program(testOf(ts), args[0]) }

// build PACKAGE compiles a program of this module, and puts it on PATH.
func build(ts *testscript.TestScript, args []string) {
	ts.Setenv("PATH", filepath.Dir(harness.Build(testOf(ts), args[0]))+":"+ts.Getenv("PATH"))
}

func positive(fewest int, command func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < fewest {
			ts.Fatalf("this command takes no !, and at least %d arguments", fewest)
		}
		command(ts, args)
	}
}

// A crash of Go's ends with 2, which is also the status of bad usage.
var crash = regexp.MustCompile(`(?m)DATA RACE|^panic: |^fatal error: |panicked`)

func run(ts *testscript.TestScript, want int, program string, args []string) {
	status, err := 0, ts.Exec(program, args...)
	if ended, ok := errors.AsType[*exec.ExitError](err); ok {
		status = ended.ExitCode()
	} else {
		ts.Check(err)
	}
	if status != want {
		ts.Fatalf("the exit status is %d, want %d", status, want)
	}
	if crash.MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("the program crashed")
	}
}

type testKey struct{}

func testOf(ts *testscript.TestScript) testing.TB { return ts.Value(testKey{}).(testing.TB) }

// runScripts gives each script a folder, and a daemon's home in it. The script's end stops that daemon.
func runScripts(t *testing.T, folder string, variables ...string) {
	t.Parallel()
	binary := harness.Binary(t)
	deadline, _ := t.Deadline()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", folder), Cmds: commands, RequireUniqueNames: true, Deadline: deadline,
		Setup: func(env *testscript.Env) error {
			test := env.T().(testing.TB)
			home := discovery.Home(filepath.Join(env.WorkDir, "home"))
			env.Values[testKey{}] = test
			env.Vars = append(append(env.Vars, harness.Environment(env.WorkDir)...), variables...)
			env.Setenv(discovery.Variable, string(home))
			env.Setenv("PATH", filepath.Dir(binary)+":"+os.Getenv("PATH"))
			stop := exec.Command(binary, "stop")
			stop.Env = slices.Clone(env.Vars)
			env.Defer(func() {
				_ = stop.Run()
				if log, _ := os.ReadFile(home.LogFile()); crash.Match(log) {
					test.Errorf("the daemon's log:\n%s", log)
				}
			})
			return nil
		},
	})
}
