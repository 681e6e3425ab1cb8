package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// vocabulary is how a remedy names commands, and the flags that this one has.
func vocabulary(command *cobra.Command) fault.Vocabulary {
	usage := func(words string) string { return "`" + version.Name + " " + words + "`" }
	v := fault.Vocabulary{
		Tools: map[string]string{
			"launch_tui": usage("create COMMAND"), "close_session": usage("close ID"), "expect_text": usage("expect ID PATTERN"), "send_keys": usage("send"),
		},
		OtherTools: usage("call %s"), Arguments: map[string]string{}, MaxSessions: wire.MaxSessionsSetting, Screen: "the screen below",
	}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) { v.Arguments[strings.ReplaceAll(flag.Name, "-", "_")] = "--" + flag.Name })
	// That of send is about its words, and not about a pattern.
	if command.Name() == "send" {
		delete(v.Arguments, "literal")
	}
	if asJSON, _ := command.Flags().GetBool("json"); asJSON {
		v.Screen = ""
	}
	return v
}

// viewer names the caller whose last view counts. Each command is a new process, so that is the shell that runs them.
func viewer() string {
	if name := os.Getenv("MCP_TUI_VIEWER"); name != "" {
		return "named " + name
	}
	// An orphan's parent is that of every other.
	if parent := os.Getppid(); parent > 1 {
		return "parent " + strconv.Itoa(parent)
	}
	return ""
}

// addViewFlag adds the argument view.
func addViewFlag(command *cobra.Command, view *string, usage string) {
	command.Flags().StringVar(view, "view", "", usage)
	_ = command.RegisterFlagCompletionFunc("view", cobra.FixedCompletions([]string{"changes", "screen"}, cobra.ShellCompDirectiveNoFileComp))
}

// ask is client.Ask in the folder that the environment names.
func ask[Answer any](ctx context.Context, find client.Finder, request func(*client.Client) (Answer, error)) (answer Answer, err error) {
	home, err := discovery.FindHome()
	if err != nil {
		return answer, err
	}
	return client.Ask(ctx, home, find, request)
}

// remote is the part of a command that calls tools in the daemon and reports their results.
type remote struct {
	command *cobra.Command
	json    bool
	// out is stdout during a report. It keeps the first failure for Flush, so that lost output is no success.
	out *bufio.Writer
}

func newRemote(command *cobra.Command) *remote {
	r := &remote{command: command}
	command.Flags().BoolVar(&r.json, "json", false, "print the structured result")
	return r
}

// call gives a result even without a daemon. The error is a call that does not fit the tool.
func (r *remote) call(call wire.Call) (result tools.Result, err error) {
	call.Vocabulary, call.Viewer = new(vocabulary(r.command)), viewer()
	ctx := fault.WithVocabulary(r.command.Context(), *call.Vocabulary)
	find := client.Find
	// The other tools need a session, which a new daemon would not have.
	if call.Tool == "launch_tui" || call.Tool == "list_sessions" {
		find = client.Starter()
	}
	result, err = ask(ctx, find, func(running *client.Client) (tools.Result, error) { return running.Call(ctx, call) })
	if problem := new(wire.Problem); err == nil || errors.As(err, &problem) {
		return result, err
	}
	return tools.Full().Tool(call.Tool).Refuse(ctx, call.Request(), client.AsFault(err, session.LaunchOne()))
}

// run makes a call and reports it. show prints a success for a person.
func (r *remote) run(call wire.Call, show func(wire.Fields)) error {
	result, err := r.call(call)
	if err != nil {
		return err
	}
	return r.report(result, show)
}

// report prints a result, and gives the exit status for it.
func (r *remote) report(result tools.Result, show func(wire.Fields)) error {
	fields := wire.FieldsOf(result)
	r.out = bufio.NewWriter(r.command.OutOrStdout())
	switch {
	case r.json:
		fmt.Fprintln(r.out, plain.JSON(string(result.JSON)))
	case result.ErrorCode != "":
		complain(r.command, result.Error)
		if seen := cmp.Or(fields.View, fields.ScreenExcerpt+fields.Screen); seen != "" {
			fmt.Fprintf(r.command.ErrOrStderr(), "--- screen ---\n%s\n", plain.Text(seen))
		}
	case show != nil:
		show(fields)
	}
	if err := r.out.Flush(); err != nil {
		return err
	}
	switch outcome := session.Outcome(fields.Outcome); {
	case result.Held:
		return nil
	case result.ErrorCode == "" || outcome == session.TimedOut || outcome == session.EOF:
		return exitFailed
	}
	return exitTrouble
}

// println prints a program's text. Only escape sequences that the caller asked for reach the terminal.
func (r *remote) println(text string) {
	wanted := func(flag string) bool {
		return r.command.Flags().Changed(flag) && r.command.Flag(flag).Value.String() != "false"
	}
	if !wanted("ansi") && !wanted("include-ansi") {
		text = plain.Text(text)
	}
	fmt.Fprintln(r.out, text)
}
