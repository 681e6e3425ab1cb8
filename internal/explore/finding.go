package explore

import (
	"slices"
	"strings"
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/internal/scenariofile"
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
	crashSignals := [...]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGABRT, syscall.SIGTRAP, syscall.SIGSYS}
	switch {
	case slices.Contains(crashSignals[:], exit.Signal):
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
	for _, input := range f.inputs {
		step := input.step()
		step.Arguments = scenariofile.FieldsOf([]byte(scenariofile.Literal(string(step.Arguments.JSON()))))
		steps = append(steps, step)
	}
	status := call("get_status")
	switch f.kind {
	case hang:
		steps[len(steps)-1].Want = scenariofile.Fields{scenariofile.NewField("settled", true)}
		return steps
	case leftover:
		steps = append(steps, call("wait_for", scenariofile.NewField("exit", true)))
		status.Want = scenariofile.Fields{
			scenariofile.NewField("canonical", []*bool{new(true), nil}), scenariofile.NewField("echo", []*bool{new(true), nil}),
			scenariofile.NewField("alt_screen", false),
		}
	default:
		codes := []*int{nil, new(0)}
		for _, code := range allowed {
			codes = append(codes, &code)
		}
		status.Comment = "The program must still run, or have ended normally."
		status.Want = scenariofile.Fields{scenariofile.NewField[*string]("signal", nil), scenariofile.NewField("exit_code", codes)}
	}
	return append(steps, status)
}
