package tuitest

import (
	"os"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Run runs a command in the terminal's bash, zsh or fish, checks that it ends with 0, and returns its output.
func (term *Terminal) Run(command string) string {
	term.t.Helper()
	return term.runCommand("Run", tools.ExpectCommand{Command: command})
}

// RunWithStatus is Run for a command that should end with another exit code.
func (term *Terminal) RunWithStatus(command string, status int) string {
	term.t.Helper()
	return term.runCommand("RunWithStatus", tools.ExpectCommand{Command: command, Status: status})
}

func (term *Terminal) runCommand(method string, call tools.ExpectCommand) string {
	term.t.Helper()
	return calls.Decode[calls.RunCommandResult](term.callByName(method, call.Tool(), rawjson.Encode(call))).Output
}

var environmentAtStart = os.Environ()

// setByTest names the variables that t.Setenv or the like has changed.
func setByTest() (names []string) {
	for _, entry := range os.Environ() {
		if !slices.Contains(environmentAtStart, entry) {
			name, _, _ := strings.Cut(entry, "=")
			names = append(names, name)
		}
	}
	return names
}
