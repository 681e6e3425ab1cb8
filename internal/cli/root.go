// Package cli is every command, and the person's terminal.
package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

const sharedGroup = "shared"

// Root returns the top command, which is the stdio server.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:   version.Name,
		Short: "Drive and test terminal programs",
		Long: "Drive and test terminal programs in real pseudo-terminals, with no sleeps and no stale screens.\n\n" +
			"With no command, this is an MCP server on stdin and stdout: add it to your MCP host's configuration.",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	makeStdioServer(root)
	root.AddGroup(&cobra.Group{ID: sharedGroup, Title: "Shared sessions:"})
	for _, command := range []*cobra.Command{
		createCommand(), sendCommand(), outputCommand(), expectCommand(), advanceCommand(), statusCommand(), listCommand(), closeCommand(),
		callCommand(), controlCommand(), attachCommand(), serveCommand(), stopCommand(),
	} {
		command.GroupID = sharedGroup
		root.AddCommand(command)
	}
	root.AddCommand(testCommand(), exploreCommand(), inspectCommand())
	requireShell(root)
	return root
}

// requireShell keeps completion from answering an unknown shell with its help and success, which a profile would source.
func requireShell(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Args = cobra.ArbitraryArgs
		completion.RunE = func(*cobra.Command, []string) error {
			return errors.New("name a shell: bash, zsh, fish or powershell")
		}
	}
}

// Run executes the command that the process's arguments name, and returns the exit status.
func Run() int {
	root := Root()
	err := root.Execute()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	complain(root, err.Error())
	return int(exitTrouble)
}

func complain(command *cobra.Command, message string) {
	fmt.Fprintf(command.ErrOrStderr(), "%s: %s\n", version.Name, message)
}
