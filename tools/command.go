package tools

import (
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const maxCommandBytes, maxCommandOutputBytes = 64 << 10, 4 << 10

type runCommandIn struct {
	inSession
	Command *string  `json:"command" syntax:"command" doc:"Omit to go on waiting for the last."`
	Timeout *seconds `json:"timeout"`
	viewing

	text string
}

func (in *runCommandIn) check() error {
	if in.Command == nil {
		return nil
	}
	in.text = strings.Trim(strings.ReplaceAll(*in.Command, "\r\n", "\n"), "\n")
	isKey := func(char rune) bool { return unicode.IsControl(char) && char != '\n' && char != '\t' }
	switch {
	case strings.TrimSpace(in.text) == "":
		return fault.InvalidArgument.Errorf("command is empty; leave it out to go on waiting for the last one")
	case len(in.text) > maxCommandBytes:
		return fault.InvalidArgument.Errorf("command has %d bytes, past the limit of 64 KiB; use a script", len(in.text))
	case strings.ContainsFunc(in.text, isKey):
		return fault.Advise(fault.InvalidArgument.Errorf("command holds a control character, which would be a key"),
			fault.Try("write it as an escape of the shell's"), fault.Try("press keys with %s", fault.Tool("send_keys")))
	}
	return nil
}

type runCommandOut struct {
	sessionStatus
	State        *string `json:"state" enum:"done asking running" doc:"Whether the command has ended, waits for input, or was still at work at the timeout."`
	ExitCode     *int    `json:"exit_code" doc:"Null until it is done, and in a shell that does not tell it."`
	Output       string  `json:"output" doc:"All of it so far, without prompt or echo. Past 4 KiB, its start and end."`
	OmittedLines int     `json:"omitted_lines" doc:"How many lines output leaves out. read_output has them."`
	doing
	viewed
}

func runCommand() *Tool {
	return define(definition[runCommandIn, runCommandOut]{
		Tool: Tool{
			Name: "run_command", Role: calls.Input, Title: "Run a shell command", Destructive: true, OpenWorld: true,
			Description: "Run a command in the session's shell or REPL. Returns when it ends (state done, " +
				"with exit_code), waits for input (asking: answer with send_keys), or at the timeout (running).",
		},
		run: runRunCommand,
	})
}

func runRunCommand(c *call, in *runCommandIn, out *runCommandOut) (err error) {
	var result session.CommandResult
	if timeout := in.Timeout.or(c.session.Spec.Timeout); in.Command == nil {
		result, err = c.session.AwaitCommand(c, timeout)
	} else {
		result, err = c.session.RunCommand(c, in.text, timeout)
	}
	if err != nil {
		return err
	}
	// The output says it all, unless something such as a pager has the screen.
	if in.View == "" && result.State != session.Asking && !result.MayBeAsking {
		in.View = noView
	}
	total := result.Output.Count()
	part := portion{head: total, tail: total, room: maxCommandOutputBytes}
	// What a full-screen program has written reads far better as the view.
	if in.viewKind(c) != noView && result.State == session.Asking && c.session.Screen().Modes.AltScreen {
		part = portion{}
	}
	short := part.of(result.Output.First(), result.Output.Lines, total)
	out.State, out.ExitCode = new(string(result.State)), result.ExitCode
	out.Output, out.OmittedLines = short.text, short.omitted
	return nil
}
