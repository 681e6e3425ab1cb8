package explore

import (
	"fmt"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
)

// Finding is a fault, and how to bring it about.
type Finding struct {
	fault  trial.Fault
	inputs []action
	// sentAt is the program's time at each input, on clock.
	sentAt   []time.Duration
	clock    session.Clock
	evidence string
}

// Description says what the program did, to follow "the program".
func (f *Finding) Description() string { return f.fault.Description }

// Evidence is what the terminal showed.
func (f *Finding) Evidence() string { return f.evidence }

// Inputs are the calls that bring the fault about.
func (f *Finding) Inputs() []scenariofile.Step {
	steps := make([]scenariofile.Step, len(f.inputs))
	for i, input := range f.inputs {
		steps[i] = trial.Step(input.call())
	}
	return steps
}

// Scenario is the content of a file at path that fails because of a finding, and passes once the fault is gone.
func (c Config) Scenario(finding *Finding, path string) []byte {
	if finding.clock == session.RealClock {
		c.Clock = string(session.RealClock)
	}
	steps := []scenariofile.Step{trial.Step(c.onClock(c.Command.LaunchFrom(path)))}
	for _, input := range finding.inputs {
		steps = append(steps, trial.LiteralStep(input.call()))
	}
	return scenariofile.File{
		Comment: fmt.Sprintf("The program %s. Found by mcp-tui-test explore --seed %d.", finding.Description(), c.Seed),
		Name:    scenariofile.NameFor(path), Steps: finding.fault.AppendCheck(steps, c.AllowedExits),
	}.Bytes()
}
