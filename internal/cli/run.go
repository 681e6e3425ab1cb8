package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// exitUnfinished is what timeout(1) exits with.
const exitUnfinished exitStatus = 124

type runArguments struct {
	Command *string  `json:"command,omitempty"`
	Timeout *float64 `json:"timeout,omitempty"`
}

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run ID [COMMAND]", Short: "Run a command in a session's shell",
		Args: takesID(1, 2), ValidArgsFunction: completeID,
		Long: "Run a command in a session's shell, print its output, and exit with its status.\n" +
			"If it waits for input, or is still at work at the timeout, exit with 124 and leave it running.\n" +
			"Without COMMAND, go on waiting for the last one.",
		Example: "  id=$(mcp-tui-test create bash)\n  mcp-tui-test run $id 'make test' --timeout 120",
	}
	r, arguments := newRemote(command), runArguments{}
	command.Flags().Var(secondsFlag{&arguments.Timeout}, "timeout", "how long to wait (default the session's, 10)")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) > 1 {
			arguments.Command = &args[1]
		}
		result, err := r.call(wire.NewCall("run_command", args[0], arguments))
		if err != nil {
			return err
		}
		if err := r.report(result, func(fields wire.Fields) { showCommand(r, fields) }); err != nil {
			return err
		}
		switch fields := wire.FieldsOf(result); {
		case session.CommandState(fields.State) != session.Done:
			return exitUnfinished
		case fields.ExitCode != nil:
			return exitStatus(*fields.ExitCode)
		}
		return nil
	}
	return command
}

func showCommand(r *remote, fields wire.Fields) {
	if fields.Output != "" {
		r.println(fields.Output)
	}
	if fields.OmittedLines > 0 {
		complain(r.command, fmt.Sprintf("%d lines are left out; call read_output has them", fields.OmittedLines))
	}
	switch who := cmp.Or(fields.Foreground, "the command"); session.CommandState(fields.State) {
	case session.Asking:
		complain(r.command, who+" is waiting for input; answer with send, and then go on with run ID")
	case session.Running:
		complain(r.command, who+" is still at work; go on waiting with run ID")
	}
}
