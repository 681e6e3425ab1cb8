package tools

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

type advanceIn struct {
	inSession
	Seconds seconds `json:"seconds" required:"true" range:"0 86400"`
	capturing
}

type advanceOut struct {
	sessionStatus
	settling
	Elapsed *float64 `json:"elapsed" doc:"The program's seconds since its launch."`
	captured
}

func advanceClock() *Tool {
	return define(definition[advanceIn, advanceOut]{
		Tool: Tool{
			Name: "advance_clock", Role: calls.Input, Title: "Let time pass", Destructive: true, OpenWorld: true,
			Description: "Run a virtual clock forward, firing every timer on the way. On the real clock this waits, up to 600 s.",
		},
		run: func(c *call, in *advanceIn, out *advanceOut) (err error) {
			if clock, _ := c.session.Clock(); clock == session.RealClock && in.Seconds > maxSeconds {
				return fault.InvalidArgument.Errorf("seconds is %v, but on the real clock the limit is %d; launch the program on a virtual one", in.Seconds, maxSeconds)
			}
			out.Settled, err = c.session.Advance(c, in.Seconds.duration())
			out.Elapsed = c.elapsed()
			out.fill(c, in.Capture)
			return err
		},
	})
}

func (c *call) elapsed() *float64 { return new(float64(c.session.Elapsed().Milliseconds()) / 1000) }
