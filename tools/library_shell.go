package tools

import (
	"maps"
	"os"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// ExpectCommand is the arguments of the libraries' tool that runs a command and checks its exit code.
type ExpectCommand struct {
	SessionID string   `json:"session_id"`
	Command   string   `json:"command" required:"true"`
	Status    int      `json:"status"`
	Timeout   *seconds `json:"timeout"`
}

func (in *ExpectCommand) sessionID() string { return in.SessionID }

// Tool is the tool's name.
func (ExpectCommand) Tool() string { return "expect_command" }

func expectCommand() *Tool {
	return define(definition[ExpectCommand, runCommandOut]{
		Tool: Tool{Name: ExpectCommand{}.Tool(), Role: calls.Input, standsFor: calls.RunCommandTool},
		runRecording: func(c *call, in *ExpectCommand, out *runCommandOut) (rawjson.Object, error) {
			recorded := c.plainArguments().Without("status")
			run := runCommandIn{Command: &in.Command, Timeout: in.Timeout}
			if err := run.check(); err != nil {
				return recorded, err
			}
			if err := runRunCommand(c, &run, out); err != nil {
				return recorded, err
			}
			return recorded, in.compare(out)
		},
	})
}

func (in *ExpectCommand) compare(out *runCommandOut) error {
	command := fault.Brief(in.Command)
	unchecked := fault.Try("if it should, run it with %s", fault.Tool(calls.RunCommandTool))
	switch {
	case session.CommandState(*out.State) == session.Running:
		return fault.Advise(fault.Timeout.Errorf("`%s` has not ended", command), session.RaiseTimeout())
	case session.CommandState(*out.State) == session.Asking:
		return fault.Advise(fault.Assertion.Errorf("`%s` waits for input", command), unchecked)
	case out.ExitCode == nil:
		return fault.Advise(fault.Assertion.Errorf("`%s` has ended, but its shell has given no exit code", command),
			fault.Try("use bash, zsh or fish"), fault.Try("run it with %s", fault.Tool(calls.RunCommandTool)))
	case *out.ExitCode != in.Status:
		return fault.Assertion.Errorf("`%s` exited with status %d, not %d", command, *out.ExitCode, in.Status)
	}
	return nil
}

// withTestsVariables adds what the test has set to the env of a launch, whose own arguments come first.
func (c *call) withTestsVariables(env map[string]string, unset []string) map[string]string {
	if len(c.step.SetByTest) == 0 {
		return env
	}
	all := map[string]string{}
	for _, name := range c.step.SetByTest {
		// PWD follows the test's folder, which need not be the program's.
		if value, isSet := os.LookupEnv(name); isSet && name != "PWD" && !slices.Contains(unset, name) {
			all[name] = value
		}
	}
	maps.Copy(all, env)
	return all
}
