package tools

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

type closeTerminalIn struct {
	inSession
	Timeout *seconds `json:"timeout" doc:"How long the program and its children get to end."`
}

type survivor struct {
	PID     int    `json:"pid"`
	Command string `json:"command"`
	Busy    bool   `json:"busy" doc:"It keeps a processor busy."`
}

type closeTerminalOut struct {
	sessionStatus
	ending
	Survivors []survivor `json:"survivors" doc:"The processes that still have the terminal open, or are busy, after the timeout; at most 50."`
}

func closeTerminal() *Tool {
	return define(definition[closeTerminalIn, closeTerminalOut]{
		Tool: Tool{
			Name: "close_terminal", Role: calls.Input, Title: "Close the terminal", Destructive: true,
			Description: "Hang up, as closing the window does, to test that the program ends. Returns what lives on. " +
				"The session still needs close_session.",
		},
		run: func(c *call, in *closeTerminalIn, out *closeTerminalOut) error {
			const maxSurvivors, maxCommandBytes = 50, 200
			survivors, err := c.session.HangUp(c, in.Timeout.or(c.session.Spec.Timeout))
			out.ending, out.Survivors = endingOf(drainedExit(c.session)), []survivor{}
			for _, s := range survivors[:min(len(survivors), maxSurvivors)] {
				out.Survivors = append(out.Survivors, survivor{s.PID, plain.Clip(s.Command, maxCommandBytes), s.Busy})
			}
			return err
		},
	})
}
