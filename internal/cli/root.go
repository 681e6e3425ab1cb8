// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/exit"
	"github.com/mcp-tui-test/mcp-tui-test/internal/version"
)

const sharedGroup = "shared"

// Root returns the top command, which is the stdio server, with the commands for shared sessions and the given ones.
func Root(subcommands ...*cobra.Command) *cobra.Command {
	root := bareRoot()
	makeStdioServer(root)
	root.AddGroup(&cobra.Group{ID: sharedGroup, Title: "Shared sessions:"})
	for _, command := range []*cobra.Command{
		createCommand(), sendCommand(), outputCommand(), expectCommand(), statusCommand(), listCommand(), closeCommand(),
		callCommand(), controlCommand(), attachCommand(), serveCommand(), stopCommand(),
	} {
		command.GroupID = sharedGroup
		root.AddCommand(command)
	}
	root.AddCommand(subcommands...)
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

func bareRoot() *cobra.Command {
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
	return root
}

// Run executes a command with the process's arguments, and returns the exit status.
func Run(root *cobra.Command) int { return execute(context.Background(), root) }

func execute(ctx context.Context, root *cobra.Command) int {
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exit.Status](err); ok {
		return int(status)
	}
	complain(root, err.Error())
	return int(exit.Trouble)
}

func complain(command *cobra.Command, message string) {
	fmt.Fprintf(command.ErrOrStderr(), "%s: %s\n", version.Name, message)
}
