package session

import (
	"cmp"
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// A waiter looks at its first few changes at once. After that it is in a flood, and lets output gather.
	eagerLooks  = 16
	floodPacing = 2 * time.Millisecond
)

// Observation is one look at a session.
type Observation struct {
	Screen *screen.Snapshot
	// At is the program's time since its launch.
	At time.Duration
	// Activity is set if the wait asked for it. It is from just before Screen.
	Activity pty.Activity
	// Match is what the wait's search found, or nil.
	Match *Match
	// Dropped says that output was gone before the search could see it.
	Dropped bool
	// Unfinished says that the search was too slow to get through the text in time.
	Unfinished bool
	// Ended says that the program has exited, and that Screen has all it wrote. Exit then says how.
	Ended bool
	Exit  pty.Exit
}

// Outcome is why a wait ended.
type Outcome string

// The outcomes.
const (
	Found    Outcome = "found"
	TimedOut Outcome = "timeout"
	EOF      Outcome = "eof"
	Aborted  Outcome = "error"
)

// Wait is something to wait for.
type Wait struct {
	// Search may be nil.
	Search *Search
	// Holds judges each observation. If time alone can make it true, it also says after how long.
	Holds func(Observation) (holds bool, lookAgainIn time.Duration)
	// WithActivity says that Holds needs the activity. Nothing announces a change of that, so it is looked at often.
	WithActivity bool
	// Timeout is followed by one more look, so that 0 checks once. A virtual clock skips that far ahead first.
	Timeout time.Duration
	// LaterTimeout, if set, takes the place of Timeout. Until a value comes from it the wait only watches.
	LaterTimeout <-chan time.Duration
}

// Await is the one wait loop. It returns the last observation, and an error exactly when the outcome is Aborted.
func (s *Session) Await(ctx context.Context, wait Wait) (Observation, Outcome, error) {
	return s.BeginWait(ctx, wait)()
}

// BeginWait is Await in two steps, for a wait that must miss nothing from now on. The caller must call await.
func (s *Session) BeginWait(ctx context.Context, wait Wait) (await func() (Observation, Outcome, error)) {
	timeLeft, expire := context.WithCancel(context.Background())
	w := &waiter{
		Wait: wait, session: s, ctx: ctx, began: s.Elapsed(),
		expired: timeLeft.Done(), decided: make(chan struct{}),
	}
	if wait.Search != nil {
		wait.Search.Pattern = wait.Search.Pattern.Until(func() bool { return s.interruption(ctx) != nil || w.guard.Stop() })
	}
	// On a virtual clock a screen may last only microseconds.
	leave := s.process.Observe(func() { w.look() })
	return func() (Observation, Outcome, error) {
		defer expire()
		defer leave()
		ctx, cancel := s.bind(ctx)
		defer cancel()
		w.run(ctx, expire)
		w.mutex.Lock()
		defer w.mutex.Unlock()
		// Closing ends the program, which must not pass for its own exit.
		if err := s.interruption(ctx); err != nil {
			w.outcome = Aborted
			return w.seen, Aborted, err
		}
		w.outcome = cmp.Or(w.outcome, TimedOut)
		return w.seen, w.outcome, nil
	}
}

// Look observes the session once, with a search from the last input.
func (s *Session) Look(query Query) Observation {
	search := s.NewSearch(query)
	defer search.Close()
	seen, _ := s.observe(search)
	return seen
}

func (s *Session) observe(search *Search) (Observation, <-chan struct{}) {
	// Asking first means that an ended program's last output is in what follows.
	seen := Observation{Ended: s.HasEnded()}
	if seen.Ended {
		seen.Exit, _ = s.Exit()
	}
	changed := func() <-chan struct{} {
		s.lockToRead()
		defer s.endRead()
		// Outside the lock, a virtual clock could run on to another screen between the two.
		seen.At, seen.Screen = s.Elapsed(), s.emulator.Snapshot()
		if search != nil {
			search.take(seen.Screen)
			seen.Dropped = search.dropped
		}
		return s.nextChange()
	}()
	if search != nil {
		seen.Match = search.match(seen.Screen)
	}
	return seen, changed
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

// sleep is false if ctx ends first.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}
