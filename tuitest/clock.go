package tuitest

import (
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// VirtualClock runs the program on a clock that stands still between calls, and that waits skip ahead. It starts at
// start, or now if that is zero. Where it cannot work, as on macOS, Launch fails.
func VirtualClock(start time.Time) Option {
	return func(l *launch) {
		if l.Clock, l.Time = string(session.VirtualClock), ""; !start.IsZero() {
			l.Time = start.Format(time.RFC3339Nano)
		}
	}
}

// AutoClock is VirtualClock from now where that works, and the real clock elsewhere.
func AutoClock() Option { return func(l *launch) { l.Clock = string(session.AutoClock) } }

// SettleTime is how long a timer that an input sets off is waited for, up to 10 seconds. The default is 350 ms, or 500 ms
// on a virtual clock. On the real clock, a program that ticks all the time takes the whole limit after each input.
func SettleTime(limit time.Duration) Option {
	return func(l *launch) { l.SettleTime = new(limit.Seconds()) }
}

// Advance lets the program's time pass: up to a day in moments on a virtual clock, or up to 10 minutes on the real one.
func (term *Terminal) Advance(length time.Duration) {
	term.t.Helper()
	do(term, "Advance", calls.AdvanceClock{Seconds: length.Seconds()})
}

// SetDate changes the date on a virtual clock, forwards or back. No time passes, and no timer fires.
func (term *Terminal) SetDate(date time.Time) {
	term.t.Helper()
	do(term, "SetDate", calls.SetDate{Time: date.Format(time.RFC3339Nano)})
}

// Elapsed is the program's time since its launch.
func (term *Terminal) Elapsed() time.Duration { return term.session.Elapsed() }
