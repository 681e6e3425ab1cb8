package session

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

const (
	// While a wait skips ahead, a program that keeps the clock standing is looked at this often.
	busyLookInterval = 200 * time.Millisecond
	// A wait for an activity looks this often at first.
	shortestActivityPause = 2 * time.Millisecond
)

// waiter is the state of one wait. Any call that runs a virtual clock makes it look.
type waiter struct {
	Wait
	session *Session
	// ctx is the caller's, for the looks that other calls make. began is the program's time.
	ctx   context.Context
	began time.Duration
	// decided is closed once a look has set the outcome.
	decided chan struct{}
	// expired is closed when its time is up.
	expired <-chan struct{}
	guard   match.Guard

	mutex sync.Mutex
	sight
	// afterExit is added to a virtual clock once nothing can change the screen any more.
	afterExit time.Duration
	// activityAt is the program's time at the last look at its activity.
	activityAt time.Duration
}

// sight is what the last look found.
type sight struct {
	seen    Observation
	outcome Outcome
	// changed is closed when there is something new to see. lookAgainIn is that of Holds.
	changed     <-chan struct{}
	lookAgainIn time.Duration
}

func (w *waiter) look() sight {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.outcome != "" {
		return w.sight
	}
	if w.seen.Ended && w.session.clock.virtual && w.session.process.OutputEnded() {
		w.afterExit += w.lookAgainIn
	}
	activity := w.lookAtActivity()
	w.guard.BeginLook()
	w.seen, w.changed = w.session.observe(w.Search)
	w.seen.At, w.seen.Unfinished, w.seen.Activity = w.seen.At+w.afterExit, w.guard.Err() != nil, activity
	holds := false
	if !w.seen.Unfinished {
		holds, w.lookAgainIn = w.Holds(w.seen)
	}
	// The program may have exited since its activity was read.
	if w.WithActivity && activity.Kind != pty.Exited {
		again := max(shortestActivityPause, (w.seen.At-w.began)/32)
		w.lookAgainIn = min(cmp.Or(w.lookAgainIn, again), again)
	}
	switch {
	case w.seen.Unfinished:
		w.outcome = TimedOut
	case holds:
		w.outcome = Found
	case w.seen.Ended && w.lookAgainIn == 0:
		w.outcome = EOF
	default:
		return w.sight
	}
	close(w.decided)
	return w.sight
}

// lookAtActivity also keeps an eye on a program whose virtual clock skips, so that a failure can say for how long it has
// been doing what.
func (w *waiter) lookAtActivity() pty.Activity {
	now := w.session.Elapsed()
	isDue := w.session.clock.virtual && now-max(w.activityAt, w.began) >= activityInterval(now-w.began)
	if !w.WithActivity && !isDue {
		return pty.Activity{}
	}
	w.activityAt = now
	return w.session.Activity(w.ctx)
}

// run returns once the wait is decided, out of time or interrupted.
func (w *waiter) run(ctx context.Context, expire func()) {
	timeout := w.Timeout
	if w.LaterTimeout != nil {
		given := make(chan struct{})
		go func() {
			timeout = <-w.LaterTimeout
			close(given)
		}()
		if !w.watch(ctx, given) {
			return
		}
	}
	if timeout <= 0 {
		expire()
	}
	w.guard.Allow(timeout)
	defer time.AfterFunc(timeout, expire).Stop()
	if timeout > 0 {
		w.session.pace().runWait(ctx, w, timeout)
	}
	if w.watch(ctx, w.expired) {
		w.look()
	}
}

// watch looks at each change in real time. It is true if the wait is still open when until is closed.
func (w *waiter) watch(ctx context.Context, until <-chan struct{}) bool {
	ended := w.session.Ended()
	for looks := 1; !isClosed(until); looks++ {
		now := w.look()
		if now.outcome != "" || ctx.Err() != nil {
			return false
		}
		if now.seen.Ended {
			ended = nil
		}
		var later <-chan time.Time
		if now.lookAgainIn > 0 {
			later = time.After(now.lookAgainIn)
		}
		if looks > eagerLooks && isClosed(now.changed) || looks > 4*eagerLooks {
			select {
			case <-time.After(floodPacing):
			case <-ended:
			}
		}
		select {
		case <-now.changed:
		case <-later:
		case <-ended:
		case <-w.decided:
		case <-until:
		case <-ctx.Done():
		}
	}
	return true
}

// skipAhead runs the virtual clock to the first rest at which the wait holds, or for all of timeout.
func (w *waiter) skipAhead(ctx context.Context, timeout time.Duration) {
	s := w.session
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		// A look during work has no rest at which to stop the clock.
		select {
		case <-w.decided:
			stop()
		case <-ctx.Done():
		}
	}()
	end := s.Elapsed() + timeout
	// next is when time alone may make the wait hold, or else the end.
	next := func(now sight) time.Duration {
		if now.lookAgainIn > 0 {
			return min(now.seen.At+now.lookAgainIn, end)
		}
		return end
	}
	for now := w.look(); now.outcome == "" && ctx.Err() == nil && now.seen.At < end; {
		if now.seen.Ended && !s.process.OutputEnded() {
			// What the program has left behind runs at real speed.
			return
		}
		goal, from := next(now), s.Elapsed()
		limited, cancel := context.WithCancel(ctx)
		go func() {
			defer cancel()
			s.process.Allow(limited, busyLookInterval)
		}()
		settled := s.process.Advance(limited, max(goal-from, 0), func() bool {
			now = w.latest()
			return now.outcome != "" || next(now) < goal
		})
		cancel()
		moving := isMoving(s.Elapsed()-from, busyLookInterval)
		if !settled && !moving && isClosed(w.expired) {
			return
		}
		// A screen between two rests would depend on the machine, and is looked at only for want of a rest.
		if settled || !moving || s.Elapsed() >= goal {
			now = w.look()
		}
	}
}

func (w *waiter) latest() sight {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.sight
}
