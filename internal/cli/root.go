// Package cli is every command, and the person's terminal.
package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
)

const sharedGroup = "shared"

// Root returns the top command, which is the stdio server, with every command below it.
func Root() *cobra.Command {
	root, addTools := newRoot()
	addTools()
	return root
}

// newRoot leaves the commands of call to be added by whichever command needs them.
func newRoot() (root *cobra.Command, addTools func()) {
	call, addTools := callCommand()
	root = &cobra.Command{
		Use:   version.Name,
		Short: "Drive and test terminal programs",
		Long: "Drive and test terminal programs in real pseudo-terminals, with no sleeps and no stale screens.\n\n" +
			"With no command, this is an MCP server on stdin and stdout: add it to your MCP host's configuration.",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(command *cobra.Command, _ []string) {
			if name := command.Name(); name == "help" || name == cobra.ShellCompRequestCmd {
				addTools()
			}
		},
	}
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	makeStdioServer(root)
	root.AddGroup(&cobra.Group{ID: sharedGroup, Title: "Shared sessions:"})
	for _, command := range []*cobra.Command{
		createCommand(), sendCommand(), runCommand(), outputCommand(), expectCommand(), waitCommand(), advanceCommand(), mockCommand(),
		statusCommand(), listCommand(), closeCommand(), call, controlCommand(), attachCommand(), serveCommand(), stopCommand(),
	} {
		command.GroupID = sharedGroup
		root.AddCommand(command)
	}
	root.AddCommand(testCommand(), recordCommand(), exploreCommand(), auditCommand(), inspectCommand(), doctorCommand())
	requireShell(root)
	return root, addTools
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

// Run executes the command that args name, and returns the exit status.
func Run(args []string) int {
	root, _ := newRoot()
	root.SetArgs(args)
	command, err := root.ExecuteC()
	if status, said := errors.AsType[exitStatus](err); said || err == nil {
		return int(status)
	}
	if _, inFile := errors.AsType[*scenario.Mistake](err); inFile {
		// Editors link only lines that start with the file and the line.
		fmt.Fprintln(root.ErrOrStderr(), plain.Text(err.Error()))
	} else {
		complain(root, err.Error())
	}
	if wantsJSON(command, args) {
		fmt.Fprintln(root.OutOrStdout(), asJSON(err))
	}
	if other, ok := errors.AsType[*failure](err); ok {
		return int(other.status)
	}
	return int(exitTrouble)
}

func complain(command *cobra.Command, message string) {
	fmt.Fprintf(command.ErrOrStderr(), "%s: %s\n", version.Name, plain.Text(message))
}
