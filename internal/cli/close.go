package cli

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

func closeCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "close ID | --all", Short: "End a session's program and all its child processes",
		Long: "End a session's program and all its child processes.\n" +
			"With an ID, it exits with 1 if the program had crashed or failed, or hangs.",
		ValidArgsFunction: completeID,
	}
	r := newRemote(command)
	all := command.Flags().Bool("all", false, "close every session")
	status := command.Flags().String("status", "", "the program should have ended with this exit code or `signal`")
	command.MarkFlagsMutuallyExclusive("all", "status")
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
		return r.closeOne(args[0], *status)
	}
	return command
}

// closeOne fails, as any test does, on the program's problem. An end that was expected is none.
func (r *remote) closeOne(id, status string) error {
	result, err := r.call(wire.Call{Tool: calls.CloseSessionTool, Session: id})
	if err == nil {
		err = r.report(result, nil)
	}
	if err != nil {
		return err
	}
	closed := calls.Decode[calls.CloseSessionResult](result.JSON)
	ended := closed.Signal
	if closed.ExitCode != nil {
		ended = strconv.Itoa(*closed.ExitCode)
	}
	switch {
	case status != "" && status != ended:
		complain(r.command, fmt.Sprintf("the program's status is %s, not %s", ended, fault.Brief(status)))
	case status == "" && closed.Problem != "":
		complain(r.command, closed.Problem+"; if it should end so, say that with --status")
	default:
		return nil
	}
	return exitFailed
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
		result, callErr := r.call(wire.NewCall(calls.CloseSessionTool, "", rawjson.Object{rawjson.NewMember("session_id", listed.ID)}))
		if callErr == nil && result.ErrorCode != string(fault.NoSession) {
			callErr = r.report(result, nil)
		}
		err = cmp.Or(err, callErr)
	}
	return err
}
