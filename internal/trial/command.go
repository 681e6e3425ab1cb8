// Package trial is what the crash finder and the audit share: it launches a program that has no test, tells whether it
// has broken, and writes the steps of a scenario that shows so.
package trial

import (
	"os"
	"path/filepath"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// The terminal's size at the launch.
const Width, Height = 80, 24

// Command is a program and its arguments, or else one word that is a line for the shell.
type Command []string

// LaunchIn runs the command in a folder.
func (c Command) LaunchIn(folder string) calls.LaunchTUI {
	return launchIn(commandLine(c, shell.Quote, func(text string) string { return text }), folder)
}

// LaunchFrom is the launch in a scratch folder, as a scenario file at path has it.
func (c Command) LaunchFrom(path string) calls.LaunchTUI {
	folder := scenariofile.Folder(path)
	locate := func(path string) string {
		if path = scenariofile.RelativeTo(folder, path); filepath.IsAbs(path) {
			return scenariofile.Literal(shell.Quote(path))
		}
		return scenariofile.Reference("dir") + scenariofile.Literal(shell.Quote("/"+path))
	}
	return launchIn(commandLine(c, locate, scenariofile.Literal), scenariofile.Reference("scratch"))
}

// launchIn keeps the program's files in a folder, as far as it follows conventions.
func launchIn(command, folder string) calls.LaunchTUI {
	env := map[string]string{"HOME": folder, "TMPDIR": folder}
	for _, name := range [...]string{"CONFIG", "DATA", "STATE", "CACHE"} {
		// These are inside HOME unless they are set.
		if name = "XDG_" + name + "_HOME"; os.Getenv(name) != "" {
			env[name] = folder
		}
	}
	return calls.LaunchTUI{Command: command, Cwd: folder, Env: env}
}
