package tools

import (
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// Neither a file nor a test's own condition says when it has changed, so it is tried again after pauses that double.
const firstPause, longestPause = 5 * time.Millisecond, 200 * time.Millisecond

// Retry paces the tries of a condition that is not about the screen. Its pauses are the program's time, so that a
// virtual clock moves. Once that has run for the timeout it stands, and what is outside gets as long in real time.
type Retry struct {
	program *session.Session
	timeout time.Duration
	pause   time.Duration
	// clockEnd and realEnd are the end of the timeout on the program's clock and on the real one.
	clockEnd time.Duration
	realEnd  time.Time
	// sawEnd says that the condition has been tried since the program ended.
	sawEnd bool
}

// NewRetry starts the timeout. With a nil program, only real time passes.
func NewRetry(program *session.Session, timeout time.Duration) *Retry {
	r := &Retry{program: program, timeout: timeout, pause: firstPause, realEnd: time.Now().Add(timeout)}
	if program != nil {
		r.clockEnd = program.Elapsed() + timeout
	}
	return r
}

// Pause comes between two tries. Its error says that there should be no more: the time is up, or the program has ended.
func (r *Retry) Pause(ctx context.Context) error {
	pause := r.pause
	r.pause = min(2*pause, longestPause)
	if r.program == nil {
		return r.sleep(ctx, pause)
	}
	if r.sawEnd {
		exit, _ := r.program.Exit()
		return fault.Exited.Errorf("the program %s, and the condition did not hold", session.DescribeExit(exit))
	}
	now := r.program.Elapsed()
	pause = min(pause, r.clockEnd-now)
	// A program that only computes holds a virtual clock for good.
	if stuck := time.Since(r.realEnd) > r.timeout; pause <= 0 || stuck {
		return r.sleep(ctx, r.pause)
	}
	last, _, err := r.program.Await(ctx, session.Wait{Timeout: pause, Holds: func(seen session.Observation) (bool, time.Duration) {
		return seen.Ended || seen.At >= now+pause, now + pause - seen.At
	}})
	r.sawEnd = last.Ended
	return err
}

func (r *Retry) sleep(ctx context.Context, pause time.Duration) error {
	left := time.Until(r.realEnd)
	if left <= 0 {
		return fault.Advise(fault.Timeout.Errorf("after %v s, the condition did not hold", r.timeout.Seconds()), session.RaiseTimeout())
	}
	select {
	case <-time.After(min(pause, left)):
		return nil
	case <-ctx.Done():
		return fault.Timeout.Errorf("the wait was cancelled: %w", context.Cause(ctx))
	}
}
