package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// passJSONOn lets --json stand before a subcommand, which cobra would otherwise take for the flag's value.
func passJSONOn(command *cobra.Command) (given *bool) {
	given = command.Flags().Bool("json", false, "")
	_ = command.Flags().MarkHidden("json")
	return given
}

// takes checks the number of arguments, with most < 0 for any number.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		problem := "an argument is missing"
		if most >= 0 && len(args) > most {
			problem = fmt.Sprintf("the argument %q is one too many", args[most])
		} else if len(args) >= least {
			return nil
		}
		return fmt.Errorf("%s; usage: %s", problem, command.UseLine())
	}
}

// errEmptyID keeps an unset variable from meaning the only session.
var errEmptyID = errors.New("the session ID is empty")

// takesID is takes for a command whose first argument is a session.
func takesID(least, most int) cobra.PositionalArgs {
	return cobra.MatchAll(takes(least, most), func(_ *cobra.Command, args []string) error {
		if len(args) > 0 && args[0] == "" {
			return errEmptyID
		}
		return nil
	})
}

// optionalID is empty for the only session.
func optionalID(args []string) string { return strings.Join(args, "") }

// completeID offers the sessions as a first argument. It starts no daemon.
func completeID(command *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if ctx := command.Context(); len(args) == 0 {
		sessions, _ := ask(ctx, client.Find, func(running *client.Client) ([]session.Listed, error) { return running.List(ctx) })
		for _, listed := range sessions {
			if strings.HasPrefix(listed.ID, prefix) {
				ids = append(ids, cobra.CompletionWithDesc(listed.ID, oneLine(listed.Command)))
			}
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// commandLine takes one argument as a command line, and several as a program and its arguments.
func commandLine(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	return shell.Command(args[0], args[1:]...)
}

// oneLine keeps a caller's text from breaking a listing.
func oneLine(text string) string {
	if plain.Line(text) != text {
		return strconv.Quote(text)
	}
	return text
}

// splitKeys reads lists of keys with commas or blanks between them. A comma alone is that key.
func splitKeys(lists []string) (keys []string) {
	for _, list := range lists {
		if list == "," {
			keys = append(keys, list)
		}
		keys = append(keys, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
	}
	return keys
}

func addClockFlag(set *pflag.FlagSet, clock *string) {
	set.StringVar(clock, "clock", string(session.AutoClock), "the program's `clock`: real, virtual, or auto for virtual where that works")
}

func checkClock(clock string) error {
	if !slices.Contains([]session.Clock{session.RealClock, session.VirtualClock, session.AutoClock}, session.Clock(clock)) {
		return fmt.Errorf("--clock is %q, but must be real, virtual or auto", clock)
	}
	return nil
}
