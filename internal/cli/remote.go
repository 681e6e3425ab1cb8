package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/exit"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/version"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const (
	createUsage  = "`" + version.Name + " create COMMAND`"
	createAdvice = "start one with " + createUsage
)

// inCommands makes an error's advice name commands and flags.
func inCommands(message string) string {
	return wire.Terms{Launch: createUsage, Close: "`" + version.Name + " close ID`", Choose: "--session-id"}.Reword(message)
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
	ctx := r.command.Context()
	if hosted, ok := ctx.Value(callerKey{}).(daemon.Caller); ok {
		return hosted(ctx, call)
	}
	find := client.Find
	// The other tools need a session, which a new daemon would not have.
	if call.Tool == "launch_tui" || call.Tool == "list_sessions" {
		find = client.Starter()
	}
	result, err = ask(ctx, find, func(running *client.Client) (tools.Result, error) { return running.Call(ctx, call) })
	if problem := new(wire.Problem); err == nil || errors.As(err, &problem) {
		return result, err
	}
	return client.Fail(tools.Full().Tool(call.Tool), call.Arguments, err, createAdvice)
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
	if reworded := inCommands(result.Error); reworded != result.Error {
		result.Error = reworded
		result = withField(result, "error", reworded)
	}
	fields := wire.FieldsOf(result)
	r.out = bufio.NewWriter(r.command.OutOrStdout())
	switch {
	case r.json:
		r.println(string(result.JSON))
	case result.ErrorCode != "":
		complain(r.command, result.Error)
		if seen := fields.ScreenExcerpt + fields.Screen; seen != "" {
			fmt.Fprintf(r.command.ErrOrStderr(), "--- screen ---\n%s\n", seen)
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
		return exit.Failed
	}
	return exit.Trouble
}

func (r *remote) println(text string) { fmt.Fprintln(r.out, text) }

// withField returns a result in which one field is replaced.
func withField[T any](result tools.Result, name string, value T) tools.Result {
	var fields map[string]json.RawMessage
	if json.Unmarshal(result.JSON, &fields) == nil {
		fields[name] = wire.Encode(value)
		result.JSON = wire.Encode(fields)
	}
	return result
}
