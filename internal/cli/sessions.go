package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
)

func createCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "create COMMAND", Short: "Start a program in a new session, and print its ID", Args: takes(1, -1),
		Long: "Start a program with this shell's folder and environment, and print the session's ID once it has drawn.\n" +
			"One argument is a command line, with shell syntax if need be. Several are a program and its arguments.",
		Example: "  id=$(mcp-tui-test create 'vim notes.txt')\n  mcp-tui-test create --size 120x40 -- htop -d 5",
	}
	r, launch := newRemote(command), wire.Launch{}
	command.Flags().StringVar(&launch.Cwd, "cwd", "", "the working `folder` (default this one)")
	command.Flags().StringVar(&launch.Dimensions, "size", "", "the terminal's `WIDTHxHEIGHT` (default 80x24)")
	command.Flags().StringVar(&launch.Clock, "clock", "", "the program's `clock`: real, virtual, or auto for virtual where that works (default real)")
	command.Flags().StringVar(&launch.Time, "time", "", "the `time` at which a virtual clock starts, such as 2030-01-31T09:00:00Z (default now)")
	command.Flags().StringVar(&launch.SessionID, "name", "", "the session's `ID`, which replaces any session that has it (default a UUID)")
	command.Flags().Var(secondsFlag{&launch.TTL}, "ttl", "close it after this long without a call; 0 is never (default the daemon's, 900)")
	command.Flags().Var(secondsFlag{&launch.SettleTime}, "settle-time", "the longest timer that input waits out (default 0.35)")
	command.Flags().StringVar(&launch.Terminal, "terminal", "", "the `kind` of terminal: xterm, modern, basic or silent (default xterm)")
	command.Flags().Var(secondsFlag{&launch.ReplyDelay}, "reply-delay", "hold each of the terminal's answers back for this long")
	variables := command.Flags().StringArray("env", nil, "set `NAME=VALUE` for the program; may be repeated")
	addServerFlags(command, &launch)
	_ = command.MarkFlagDirname("cwd")
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; put -- before a program that has flags of its own, or see %s --help", err, command.CommandPath())
	})
	command.RunE = func(_ *cobra.Command, args []string) error {
		launch.Command, launch.Env = commandLine(args), map[string]string{}
		if command.Flags().Changed("name") && launch.SessionID == "" {
			return errEmptyID
		}
		for _, entry := range *variables {
			name, value, ok := strings.Cut(entry, "=")
			if launch.Env[name] = value; !ok {
				return fmt.Errorf("--env is %q, but must be NAME=VALUE", entry)
			}
		}
		return r.run(launch.Call(), func(fields wire.Fields) {
			if r.println(fields.SessionID); fields.ClockReason != "" {
				complain(command, "the clock is real: "+fields.ClockReason)
			}
		})
	}
	return command
}

func outputCommand() *cobra.Command {
	command := &cobra.Command{Use: "output [ID]", Short: "Print a session's screen", Args: takesID(0, 1), ValidArgsFunction: completeID}
	r, capture := newRemote(command), wire.Capture{UseBuffer: true}
	command.Flags().BoolVar(&capture.IncludeANSI, "ansi", false, "keep colours as escape sequences")
	command.Flags().IntVar(&capture.Scrollback, "scrollback", 0, "include this many `lines` from above the screen")
	command.Flags().BoolVar(&capture.Join, "join", false, "print a line that the terminal has wrapped as one")
	addViewFlag(command, &capture.View, "print the view, which marks highlights: `screen` or changes")
	command.MarkFlagsMutuallyExclusive("view", "ansi")
	command.MarkFlagsMutuallyExclusive("view", "scrollback")
	command.MarkFlagsMutuallyExclusive("view", "join")
	command.RunE = func(_ *cobra.Command, args []string) error {
		return r.run(wire.NewCall("capture_screen", optionalID(args), capture), func(fields wire.Fields) { r.println(cmp.Or(fields.View, fields.Screen)) })
	}
	return command
}

type expectArguments struct {
	Pattern    string   `json:"pattern"`
	Timeout    *float64 `json:"timeout,omitempty"`
	Literal    bool     `json:"literal,omitempty"`
	IgnoreCase bool     `json:"ignore_case,omitempty"`
	NewOnly    bool     `json:"new_only,omitempty"`
	AfterMatch bool     `json:"after_match,omitempty"`
}

func expectCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "expect ID PATTERN", Short: "Wait for text, and print the match", Args: takesID(2, 2), ValidArgsFunction: completeID,
		Long: "Wait for an RE2 pattern, and print what matched. If it does not come, show the screen and exit with 1.\n" +
			"Put -- before a pattern that starts with a dash.",
	}
	r, expect := newRemote(command), expectArguments{}
	flags := command.Flags()
	flags.Var(secondsFlag{&expect.Timeout}, "timeout", "how long to wait; 0 looks once (default the session's, 10)")
	flags.BoolVar(&expect.Literal, "literal", false, "the pattern is plain text")
	flags.BoolVar(&expect.IgnoreCase, "ignore-case", false, "match in any letter case")
	flags.BoolVar(&expect.NewOnly, "new-only", false, "ignore text from before the last input")
	flags.BoolVar(&expect.AfterMatch, "after-match", false, "ignore the output up to the last match that had this flag")
	command.RunE = func(_ *cobra.Command, args []string) error {
		expect.Pattern = args[1]
		return r.run(wire.NewCall("expect_text", args[0], expect), func(fields wire.Fields) { r.println(fields.Match) })
	}
	return command
}

func advanceCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "advance ID SECONDS", Short: "Run a session's virtual clock forward", Args: takesID(2, 2), ValidArgsFunction: completeID,
		Long: "Let some of the program's time pass, and print its seconds since the launch. On the real clock this waits.",
	}
	r := newRemote(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		var seconds *float64
		if err := (secondsFlag{&seconds}).Set(args[1]); err != nil {
			return fmt.Errorf("SECONDS is %q: %w", args[1], err)
		}
		call := wire.NewCall("advance_clock", args[0], rawjson.Object{rawjson.NewMember("seconds", seconds)})
		return r.run(call, func(fields wire.Fields) { r.println(strconv.FormatFloat(fields.Elapsed, 'f', -1, 64)) })
	}
	return command
}

func describeState(listed wire.Listed) string {
	switch {
	case listed.Signal != nil:
		return "exited (" + *listed.Signal + ")"
	case listed.ExitCode != nil:
		return fmt.Sprintf("exited (%d)", *listed.ExitCode)
	}
	return "running"
}

func statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "status [ID]", Short: "Say whether a session's program, or the daemon, is running", Args: takesID(0, 1), ValidArgsFunction: completeID,
		Long: "Print \"running\", or \"exited\" with the program's status or signal.\n" +
			"Without an ID, print the daemon's address and control file, or exit with 1 if there is no daemon.",
	}
	r := newRemote(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return showDaemon(command, r.json)
		}
		return r.run(wire.Call{Tool: "get_status", Session: args[0]}, func(fields wire.Fields) { r.println(describeState(fields.Listed)) })
	}
	return command
}

type daemonStatus struct {
	wire.Status
	URL         string `json:"url"`
	ControlFile string `json:"control_file"`
}

func showDaemon(command *cobra.Command, asJSON bool) error {
	home, err := discovery.FindHome()
	if err != nil {
		return err
	}
	running, err := client.FindAnyVersion(command.Context(), home)
	if client.IsAbsent(err) {
		return &failure{err, exitFailed}
	} else if err != nil {
		return err
	}
	out := bufio.NewWriter(command.OutOrStdout())
	if status := rawjson.Encode(daemonStatus{running.Status, running.URL(), home.ControlFile()}); asJSON {
		fmt.Fprintf(out, "%s\n", status)
	} else {
		fmt.Fprintln(out, plain.Text(describeFields(status)))
	}
	return out.Flush()
}

func listCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "List the sessions", Args: takes(0, 0), ValidArgsFunction: cobra.NoFileCompletions,
		Long: "Print a line for each session, in launch order: its ID, state, size, command and folder.",
	}
	r := newRemote(command)
	command.RunE = func(*cobra.Command, []string) error {
		return r.run(wire.Call{Tool: "list_sessions"}, func(fields wire.Fields) {
			table := tabwriter.NewWriter(r.out, 0, 0, 2, ' ', 0)
			for _, s := range fields.Sessions {
				fmt.Fprintf(table, "%s\t%s\t%dx%d\t%s (%s)\n", s.SessionID, describeState(s), s.Width, s.Height, oneLine(s.Command), oneLine(s.Cwd))
			}
			_ = table.Flush()
			for _, id := range slices.Sorted(maps.Keys(fields.Reaped)) {
				complain(command, id+" was reaped because "+fields.Reaped[id])
			}
		})
	}
	return command
}
