package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/mcpserver"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

func serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the daemon that hosts shared sessions",
		Long: "Run the daemon in the foreground. It offers GraphQL at /graphql, screens at /sse/ID and MCP at /mcp.\n" +
			"Every request needs the token in control.json. Other commands start a daemon by themselves when they need one.\n\n" +
			"With --toolset control beside a running daemon, it serves only /mcp, on that daemon's sessions and with its token.",
		Args: takes(0, 0), ValidArgsFunction: cobra.NoFileCompletions,
	}
	var config daemon.Config
	flags := command.Flags()
	settings := addServerSettings(flags)
	flags.StringVar(&config.Host, "host", "127.0.0.1", "the `address` to listen on; beyond loopback, others can reach the daemon, without TLS")
	flags.IntVar(&config.Port, "port", 0, "the port to listen on (default a free one)")
	idleSeconds := flags.Float64("idle-exit", 0, "leave after this many `seconds` without sessions; 0 is never")
	settings.bind("port", "MCP_TUI_PORT")
	settings.bind("idle-exit", client.IdleVariable)

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		var limits session.Config
		if config.Toolset, limits, err = settings.apply(); err != nil {
			return err
		}
		switch {
		case config.Host == "":
			return errors.New("--host is empty; give an address, or leave it out for loopback")
		case checkPort(config.Port) != nil:
			return checkPort(config.Port)
		case !(*idleSeconds >= 0):
			return fmt.Errorf("--idle-exit is %v, but must be seconds, or 0 for never", *idleSeconds)
		}
		if config.Home, err = discovery.FindHome(); err != nil {
			return err
		}
		config.IdleExit = duration(*idleSeconds)
		config.Listening = func(url string) { fmt.Printf("listening on %s; the token is in %s\n", url, config.Home.ControlFile()) }
		ctx, stop := host.UntilSignal(command.Context())
		defer stop()
		// Whoever read the daemon's output may be gone.
		host.SurviveBrokenPipe()
		err = daemon.Serve(ctx, config, newServerSessions(ctx, limits))
		// The person's program usually comes first, and has started a daemon.
		if running := new(daemon.RunningError); errors.As(err, &running) && config.Toolset.Name == mcpserver.ControlToolset {
			return daemon.Relay(ctx, config)
		}
		return err
	}
	return command
}

func checkPort(port int) error {
	if port < 0 || port > math.MaxUint16 {
		return fmt.Errorf("--port is %d, but must be from 0 to %d", port, math.MaxUint16)
	}
	return nil
}

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "End the daemon and all its sessions", Args: takes(0, 0), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			_, err := ask(ctx, client.FindAnyVersion, func(running *client.Client) (struct{}, error) { return struct{}{}, running.Stop(ctx) })
			if client.IsAbsent(err) {
				complain(command, err.Error())
				return nil
			}
			return err
		},
	}
}
