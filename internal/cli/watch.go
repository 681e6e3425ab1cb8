package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/coder/websocket"
	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

func controlCommand() *cobra.Command {
	var port int
	command := &cobra.Command{
		Use: "control -- COMMAND", Short: "Run a program in this terminal, where an agent can drive it too", Args: takes(1, -1),
		Long: "Run a program in this terminal as a shared session, and exit with its status. Use it as usual; an agent on\n" +
			"mcp-tui-test --toolset control reads the same screen, and you see its keys land.",
		Example: "  mcp-tui-test control -- vim notes.txt",
		RunE: func(command *cobra.Command, args []string) error {
			hello := wire.Hello{Command: commandLine(args), Caller: wire.Here()}
			if hello.Command == "" {
				return errors.New("the command is empty; give a program to run")
			}
			find, err := starterOn(port)
			if err != nil {
				return err
			}
			end, err := view(command, find, hello, nil)
			if end == nil {
				return err
			}
			if end.Closed {
				complain(command, end.Reason)
			}
			return exitStatus(end.Status)
		},
	}
	command.Flags().SetInterspersed(false)
	command.Flags().IntVar(&port, "port", 0, "the port that the daemon must listen on (default any)")
	return command
}

// starterOn is client.Starter for a daemon on a port, or on any if that is 0.
func starterOn(port int) (client.Finder, error) {
	if port == 0 {
		return client.Starter(), nil
	}
	return func(ctx context.Context, home discovery.Home) (*client.Client, error) {
		running, err := client.Starter("--port="+strconv.Itoa(port))(ctx, home)
		if err == nil && running.Port() != port {
			running.Close()
			return nil, fmt.Errorf("--port is %d, but a daemon is already running at %s; use that, end it with `%s stop`, or set %s to run another",
				port, running.URL(), version.Name, discovery.Variable)
		}
		return running, err
	}, checkPort(port)
}

func attachCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "attach [ID]", Short: "Watch a session live, and type in it", Args: takesID(0, 1), ValidArgsFunction: completeID,
		Long: "Show a session in this terminal until you press the detach key, which leaves it running.\n" +
			"Meanwhile it has this terminal's size, unless you are read-only. Without an ID it is the only session.",
	}
	readOnly := command.Flags().Bool("read-only", false, "only watch; Ctrl+C detaches too")
	detachKey := command.Flags().String("detach-key", "ctrl+]", "the `key` that detaches")
	command.RunE = func(command *cobra.Command, args []string) error {
		names := []string{*detachKey}
		if *readOnly {
			names = append(names, "ctrl+c")
		}
		keys, err := newDetachKeys(names...)
		if err != nil {
			return fmt.Errorf("--detach-key: %w", err)
		}
		switch end, err := view(command, client.Find, wire.Hello{Session: optionalID(args), ReadOnly: *readOnly}, keys); {
		case client.IsAbsent(err):
			return errors.New(vocabulary(command).Explain(client.AsFault(err, session.LaunchOne())))
		case err != nil:
			return err
		case end == nil:
			complain(command, "detached; the session goes on")
		default:
			complain(command, end.Reason)
		}
		return nil
	}
	return command
}

// view gives neither an end nor an error after a detach.
func view(command *cobra.Command, find client.Finder, hello wire.Hello, detach detachKeys) (*wire.End, error) {
	ctx := command.Context()
	hello.Vocabulary = vocabulary(command)
	if err := checkTerminal(); err != nil {
		return nil, err
	}
	conn, err := ask(ctx, find, func(running *client.Client) (*websocket.Conn, error) { return running.Attach(ctx) })
	if err != nil {
		return nil, err
	}
	outcome, err := joinTerminal(ctx, conn, hello, detach)
	if outcome.Signal != 0 {
		return nil, exitStatus(128 + outcome.Signal)
	}
	if err != nil {
		return nil, err
	}
	return outcome.End, nil
}
