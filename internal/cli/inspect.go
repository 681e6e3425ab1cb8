package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui"
)

// inspectCommand returns the inspect command.
func inspectCommand() *cobra.Command {
	settings := &inspectSettings{}
	cmd := &cobra.Command{
		Use:   "inspect",
		Short: "Explore any MCP server, in a TUI or from the command line",
		Long: `Explore any MCP server. With no subcommand this opens a TUI.

Exit status: 0 fine, 1 the tool or a check failed, 2 bad usage or no connection.`,
		Example: `  mcp-tui-test inspect
  mcp-tui-test inspect --cmd 'node server.js' tool call search query=pty limit=5
  mcp-tui-test inspect --url http://localhost:3000/mcp verify`,
		Args:          cobra.ArbitraryArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return needSubcommand(cmd, args)
			}
			return runInspectorTUI(cmd, settings)
		},
	}
	settings.register(cmd.PersistentFlags())
	cmd.Flags().SortFlags = false
	cmd.AddCommand(settings.commands()...)
	return cmd
}

func runInspectorTUI(cmd *cobra.Command, settings *inspectSettings) error {
	if settings.Target.Address() != "" {
		if _, err := settings.Target.Checked(); err != nil {
			return err
		}
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("the TUI needs a terminal; in a script use a subcommand, such as: inspect --cmd 'COMMAND LINE' tool list")
	}
	ctx, stop := host.UntilSignal(cmd.Context())
	defer stop()
	return tui.Run(ctx, tui.Config{Target: settings.Target, Options: settings.Options(), Timeout: settings.Timeout})
}
