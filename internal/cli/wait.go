package cli

import (
	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
)

type waitArguments struct {
	Exit    bool     `json:"exit,omitempty"`
	Absent  *string  `json:"absent,omitempty"`
	Stable  *float64 `json:"stable,omitempty"`
	Timeout *float64 `json:"timeout,omitempty"`
}

func waitCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "wait ID", Short: "Wait for a session's program to end, and print how it did",
		Args: takesID(1, 1), ValidArgsFunction: completeID,
		Long: "Wait for the program to end, and print \"exited\" with its status or signal.\n" +
			"With a condition, wait for that instead. If it does not come, show the screen and exit with 1.",
		Example: "  mcp-tui-test wait $id --timeout 60\n  mcp-tui-test wait $id --absent Loading",
	}
	r, wait := newRemote(command), waitArguments{}
	flags := command.Flags()
	flags.Var(secondsFlag{&wait.Timeout}, "timeout", "how long to wait; 0 looks once (default the session's, 10)")
	flags.Var(secondsFlag{&wait.Stable}, "stable", "wait until the screen has not changed for this long")
	absent := flags.String("absent", "", "wait until this `pattern` is not on the screen")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if flags.Changed("absent") {
			wait.Absent = absent
		}
		wait.Exit = wait == waitArguments{Timeout: wait.Timeout}
		return r.run(wire.NewCall("wait_for", args[0], wait), func(fields wire.Fields) {
			if wait.Exit {
				r.println(describeState(fields.Listed))
			}
		})
	}
	return command
}
