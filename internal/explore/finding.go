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
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

type faultKind uint8

const (
	noFault faultKind = iota
	crash
	badExit
	hang
	leftover
)

// fault is something that a program should not do. Two that are equal count as the same bug.
type fault struct {
	kind faultKind
	// description follows "the program".
	description string
}

// Finding is a fault, and how to bring it about.
type Finding struct {
	fault
	inputs []action
	// evidence is what the terminal showed.
	evidence string
}

// faultAtExit judges a program that has ended.
func faultAtExit(exit pty.Exit, terminal pty.Discipline, modes screen.Modes, allowed []int) fault {
	crashSignals := [...]string{"SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGABRT", "SIGTRAP", "SIGSYS"}
	switch {
	case slices.Contains(crashSignals[:], host.SignalName(exit.Signal)):
		return fault{crash, session.DescribeExit(exit)}
	case exit.Signal != 0:
		return fault{}
	case exit.Code != 0 && !slices.Contains(allowed, exit.Code):
		return fault{badExit, session.DescribeExit(exit)}
	}
	var left []string
	// The zero discipline is one that could not be read.
	if known := terminal != (pty.Discipline{}); known && !terminal.Canonical {
		left = append(left, "in raw mode")
	} else if known && !terminal.Echo {
		left = append(left, "without echo")
	}
	if modes.AltScreen {
		left = append(left, "on the alternate screen")
	}
	if len(left) == 0 {
		return fault{}
	}
	return fault{leftover, "exited and left the terminal " + strings.Join(left, " and ")}
}

// steps are the inputs and then a check that fails because of the fault, and holds once it is gone.
func (f *Finding) steps(launch scenariofile.Step, allowed []int) []scenariofile.Step {
	steps := []scenariofile.Step{launch}
	for _, step := range f.Inputs() {
		step.Arguments = rawjson.ObjectOf([]byte(scenariofile.Literal(string(step.Arguments.Raw()))))
		steps = append(steps, step)
	}
	status := call("get_status")
	switch f.kind {
	case hang:
		steps[len(steps)-1].Want = rawjson.Object{rawjson.NewMember("settled", true)}
		return steps
	case leftover:
		steps = append(steps, call("wait_for", rawjson.NewMember("exit", true)))
		status.Want = rawjson.Object{
			rawjson.NewMember("canonical", []*bool{new(true), nil}), rawjson.NewMember("echo", []*bool{new(true), nil}),
			rawjson.NewMember("alt_screen", false),
		}
	default:
		codes := []*int{nil, new(0)}
		for _, code := range allowed {
			codes = append(codes, &code)
		}
		status.Comment = "The program must still run, or have ended normally."
		status.Want = rawjson.Object{rawjson.NewMember[*string]("signal", nil), rawjson.NewMember("exit_code", codes)}
	}
	return append(steps, status)
}

// Scenario is the content of a file at path that fails because of the finding.
func (c *Config) Scenario(finding *Finding, path string) []byte {
	folder := scenariofile.Folder(path)
	locate := func(path string) string {
		if path = scenariofile.RelativeTo(folder, path); filepath.IsAbs(path) {
			return scenariofile.Literal(shell.Quote(path))
		}
		return scenariofile.Reference("dir") + scenariofile.Literal(shell.Quote("/"+path))
	}
	launch := c.launchStep(commandLine(c.Command, locate, scenariofile.Literal), scenariofile.Reference("scratch"))
	return scenariofile.File{
		// Version 2 would also judge the exit status, and so fail on one that is allowed.
		Version: 1,
		Comment: fmt.Sprintf("The program %s. Found by mcp-tui-test explore --seed %d.", finding.description, c.Seed),
		Name:    scenariofile.NameFor(path), Steps: finding.steps(launch, c.AllowedExits),
	}.Bytes()
}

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
