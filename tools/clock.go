package tools

import (
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// pacing is embedded in a result that says why the clock does not skip.
type pacing struct {
	ClockReason *string `json:"clock_reason" doc:"Why auto uses the real clock, or why a virtual one runs at real speed now."`
}

func (c *call) pacing() pacing {
	if _, reason := c.session.Clock(); reason != "" {
		return pacing{&reason}
	}
	return pacing{}
}

type advanceIn struct {
	inSession
	Seconds seconds `json:"seconds" required:"true" range:"0 86400"`
	capturing
}

type advanceOut struct {
	sessionStatus
	settling
	Elapsed *float64 `json:"elapsed" doc:"The program's seconds since its launch."`
	pacing
	captured
}

func advanceClock() *Tool {
	return define(definition[advanceIn, advanceOut]{
		Tool: Tool{
			Name: "advance_clock", Role: calls.Input, Title: "Let time pass", Destructive: true, OpenWorld: true,
			Description: "Run a virtual clock forward, firing every timer on the way. At real speed this waits, up to 600 s.",
		},
		run: func(c *call, in *advanceIn, out *advanceOut) (err error) {
			defer func() { out.Elapsed, out.pacing = c.elapsed(), c.pacing() }()
			if err = in.checkLength(c); err != nil {
				return err
			}
			out.Settled, err = c.session.AdvanceWithin(c, in.Seconds.duration(), seconds(calls.MaxSeconds).duration())
			out.fill(c, in.Capture)
			return err
		},
	})
}

// checkLength gives a clock that does not skip the limit of any other wait.
func (in *advanceIn) checkLength(c *call) error {
	switch clock, reason := c.session.Clock(); {
	case in.Seconds <= calls.MaxSeconds:
	case clock == session.RealClock && reason == "":
		return fault.InvalidArgument.Errorf(
			"seconds is %v, but on the real clock the limit is %d; launch the program on a virtual one", in.Seconds, calls.MaxSeconds)
	case reason != "":
		return fault.InvalidArgument.Errorf(
			"seconds is %v, but the limit is %d while the clock runs at real speed: %s", in.Seconds, calls.MaxSeconds, reason)
	}
	return nil
}

type setDateIn struct {
	inSession
	Time string `json:"time" required:"true" doc:"In RFC 3339."`

	time time.Time
}

type setDateOut struct {
	sessionStatus
	Elapsed *float64 `json:"elapsed" doc:"The program's seconds since its launch."`
}

func (in *setDateIn) check() (err error) {
	in.time, err = parseDate(in.Time)
	return err
}

func parseDate(text string) (time.Time, error) {
	date, err := time.Parse(time.RFC3339, strings.ToUpper(text))
	if err != nil || pty.CheckDate(date) != nil {
		return date, fault.InvalidArgument.Errorf(
			"time is %q, but must be like 2030-01-31T09:00:00Z, between the years 1970 and 2200", fault.Brief(text))
	}
	return date, nil
}

func setDate() *Tool {
	return define(definition[setDateIn, setDateOut]{
		Tool: Tool{
			Name: "set_date", Role: calls.Input, Title: "Set the date", Destructive: true,
			Description: "Set a virtual clock's date, forwards or back. No time passes and no timer fires.",
		},
		run: func(c *call, in *setDateIn, out *setDateOut) error {
			defer func() { out.Elapsed = c.elapsed() }()
			clock, reason := c.session.Clock()
			switch {
			case clock == session.VirtualClock:
				return c.session.SetDate(c, in.time)
			case reason != "":
				return fault.Unsupported.Errorf("the date can be set only on a virtual clock, and there is none: %s", reason)
			}
			return fault.Advise(fault.Unsupported.Errorf("the date can be set only on a virtual clock"),
				fault.Try("set %s to virtual", fault.ArgumentOf("launch_tui", "clock")))
		},
	})
}

func (c *call) elapsed() *float64 { return new(float64(c.session.Elapsed().Milliseconds()) / 1000) }
