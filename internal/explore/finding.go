package explore

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

type faultKind uint8

const (
	noFault faultKind = iota
	crash
	badExit
	hang
	leftover
	// traced is a stack trace from a program that goes on, or exits as if all were well.
	traced
)

// fault is something that a program should not do. Two that are equal count as the same bug.
type fault struct {
	kind faultKind
	// description follows "the program".
	description string
	// marker is text of the stack trace, if there is one.
	marker string
}

// Finding is a fault, and how to bring it about.
type Finding struct {
	fault
	inputs []action
	// evidence is what the terminal showed.
	evidence string
}

// faultAtExit judges a program that has ended.
func faultAtExit(exit pty.Exit, unrestored []string, allowed []int) fault {
	crashSignals := [...]string{"SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGABRT", "SIGTRAP", "SIGSYS"}
	switch {
	case slices.Contains(crashSignals[:], host.SignalName(exit.Signal)):
		return fault{kind: crash, description: session.DescribeExit(exit)}
	case exit.Signal != 0:
		return fault{}
	case exit.Code != 0 && !slices.Contains(allowed, exit.Code):
		return fault{kind: badExit, description: session.DescribeExit(exit)}
	}
	if len(unrestored) == 0 {
		return fault{}
	}
	return fault{kind: leftover, description: "exited and left the terminal " + describeUnrestored(unrestored)}
}

func describeUnrestored(names []string) string {
	words := map[string]string{
		"raw_mode": "in raw mode", "no_echo": "without echo", "hidden_cursor": "with the cursor hidden", "alt_screen": "on the alternate screen",
		"mouse": "reporting the mouse", "bracketed_paste": "in bracketed paste mode", "kitty_keyboard": "in the kitty keyboard protocol",
		"modify_other_keys": "with modifyOtherKeys on",
	}
	var left []string
	for _, name := range names {
		// Raw mode has no echo either.
		if name != "no_echo" || names[0] != "raw_mode" {
			left = append(left, words[name])
		}
	}
	if last := len(left) - 1; last > 0 {
		return strings.Join(left[:last], ", ") + " and " + left[last]
	}
	return left[0]
}

// steps are the inputs and then a check that fails because of the fault, and holds once it is gone.
func (f *Finding) steps(launch scenariofile.Step, allowed []int) []scenariofile.Step {
	steps := []scenariofile.Step{launch}
	for _, step := range f.Inputs() {
		step.Arguments = rawjson.ObjectOf([]byte(scenariofile.Literal(string(step.Arguments.Raw()))))
		steps = append(steps, step)
	}
	return f.appendCheck(steps, allowed)
}

// appendCheck adds what fails because of the fault, and holds once it is gone.
func (f fault) appendCheck(steps []scenariofile.Step, allowed []int) []scenariofile.Step {
	codes := []*int{nil, new(0)}
	for _, code := range allowed {
		codes = append(codes, &code)
	}
	status := call("get_status")
	status.Comment = "The program must still run, or have ended normally."
	status.Want = rawjson.Object{rawjson.NewMember[*string]("signal", nil), rawjson.NewMember("exit_code", codes)}
	switch f.kind {
	case hang:
		steps[len(steps)-1].Want = rawjson.Object{rawjson.NewMember("settled", true)}
	case traced:
		steps = append(steps, call("assert_contains", rawjson.NewMember("text", f.marker), rawjson.NewMember("use_buffer", false), rawjson.NewMember("absent", true), atOnce))
	case leftover:
		steps = append(steps, call("wait_for", rawjson.NewMember("exit", true)))
		status.Comment, status.Want = "", append(status.Want, rawjson.NewMember("unrestored", []string{}))
	default:
	}
	return append(steps, status)
}

// atOnce keeps a check from trying again until the fault has passed by.
var atOnce = rawjson.NewMember("timeout", 0)

// Description says what the program did, to follow "the program".
func (f *Finding) Description() string { return f.description }

// Evidence is what the terminal showed.
func (f *Finding) Evidence() string { return f.evidence }

// Inputs are the calls that bring the fault about.
func (f *Finding) Inputs() []scenariofile.Step {
	steps := make([]scenariofile.Step, len(f.inputs))
	for i, input := range f.inputs {
		steps[i] = input.step()
	}
	return steps
}

// launchFrom is the launch as a scenario file at path has it.
func (c *Config) launchFrom(path string) scenariofile.Step {
	folder := scenariofile.Folder(path)
	locate := func(path string) string {
		if path = scenariofile.RelativeTo(folder, path); filepath.IsAbs(path) {
			return scenariofile.Literal(shell.Quote(path))
		}
		return scenariofile.Reference("dir") + scenariofile.Literal(shell.Quote("/"+path))
	}
	return c.launchStep(commandLine(c.Command, locate, scenariofile.Literal), scenariofile.Reference("scratch"))
}

// Scenario is the content of a file at path that fails because of the finding.
func (c *Config) Scenario(finding *Finding, path string) []byte {
	return scenariofile.File{
		Version: 2,
		Comment: fmt.Sprintf("The program %s. Found by mcp-tui-test explore --seed %d.", finding.description, c.Seed),
		Name:    scenariofile.NameFor(path), Steps: finding.steps(c.launchFrom(path), c.AllowedExits),
	}.Bytes()
}
