package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

func closeCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "close ID | --all", Short: "End a session's program and all its child processes", ValidArgsFunction: completeID,
	}
	r := newRemote(command)
	all := command.Flags().Bool("all", false, "close every session")
	command.Args = func(command *cobra.Command, args []string) error {
		if *all {
			return takes(0, 0)(command, args)
		}
		return takesID(1, 1)(command, args)
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		if *all {
			return r.closeAll()
		}
		return r.run(wire.Call{Tool: "close_session", Session: args[0]}, nil)
	}
	return command
}

// closeAll reports each session in turn. It starts no daemon.
func (r *remote) closeAll() error {
	ctx := r.command.Context()
	sessions, err := ask(ctx, client.Find, func(running *client.Client) ([]session.Listed, error) { return running.List(ctx) })
	if client.IsAbsent(err) {
		return nil
	}
	for _, listed := range sessions {
		// The exact ID, since as a prefix it could name another session once this one has gone.
		result, callErr := r.call(wire.NewCall("close_session", "", rawjson.Object{rawjson.NewMember("session_id", listed.ID)}))
		if callErr == nil && result.ErrorCode != string(fault.NoSession) {
			callErr = r.report(result, nil)
		}
		err = cmp.Or(err, callErr)
	}
	return err
}
