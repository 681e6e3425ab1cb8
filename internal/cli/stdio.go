package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/mcpserver"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

func makeStdioServer(command *cobra.Command) {
	settings := addServerSettings(command.Flags())
	shared := command.Flags().Bool("shared", false, "act on the daemon's sessions, which outlive this server and which people can watch")
	settings.bind("shared", "MCP_TUI_SHARED")
	command.Flags().Bool("stdio", true, "serve on stdin and stdout, as it does anyway")
	misplaced := passJSONOn(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *misplaced {
			return errors.New("--json goes with a command, such as list; see " + version.Name + " --help")
		}
		toolset, config, err := settings.apply()
		if err != nil {
			return err
		}
		ctx, stop := host.UntilSignal(command.Context())
		defer stop()
		// A write to a closed stdout then fails, instead of killing the server.
		host.SurviveBrokenPipe()
		if term.IsTerminal(int(os.Stdin.Fd())) {
			fmt.Fprintf(os.Stderr, "%s: waiting for an MCP client on stdin; press Ctrl+C to quit, or see --help\n", version.Name)
		}
		if !*shared && toolset.Name != mcpserver.ControlToolset {
			sessions := newServerSessions(ctx, config)
			var backend mcpserver.Backend = mcpserver.Local{Sessions: sessions}
			if toolset.Name == tools.LibraryToolset {
				backend = mcpserver.Library{Local: mcpserver.Local{Sessions: sessions}, Test: tools.NewTest(sessions, tools.TestSettings{})}
			}
			return mcpserver.ServeStdio(ctx, mcpserver.New(ctx, toolset, backend), os.Stdin, os.Stdout, sessions.Shutdown)
		}
		home, err := discovery.FindHome()
		if err != nil {
			return err
		}
		calls, endCalls := context.WithCancel(ctx)
		backend := client.Backend{Home: home, Toolset: toolset.Name, Find: client.Starter(settings.daemonFlags()...), Life: calls}
		// A new daemon would have no program under control either.
		if toolset.Name == mcpserver.ControlToolset {
			backend.Find = client.Find
		}
		return mcpserver.ServeStdio(ctx, mcpserver.New(calls, toolset, backend), os.Stdin, os.Stdout, endCalls)
	}
}
