package session

import (
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// A waiter looks at its first few changes at once. After that it is in a flood, and lets output gather.
	eagerLooks  = 16
	floodPacing = 2 * time.Millisecond
	// A search may run this far past its wait's time, so that a timeout of 0 still checks once.
	searchOvertime = 2 * time.Second
)

// Observation is one look at a session.
type Observation struct {
	Screen *screen.Snapshot
	// At is the program's time since its launch.
	At time.Duration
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
	// Timeout is followed by one more look, so that 0 checks once.
	Timeout time.Duration
	// LaterTimeout, if set, takes the place of Timeout. Until a value comes from it the wait only watches.
	LaterTimeout <-chan time.Duration
}

// Await is the one wait loop. It returns the last observation, and an error exactly when the outcome is Aborted.
func (s *Session) Await(ctx context.Context, wait Wait) (Observation, Outcome, error) {
	ended := s.Ended()
	timeLeft, expire := context.WithCancel(context.Background())
	defer expire()
	go func() {
		timeout := wait.Timeout
		if wait.LaterTimeout != nil {
			select {
			case timeout = <-wait.LaterTimeout:
			case <-timeLeft.Done():
			}
		}
		sleep(timeLeft, timeout)
		expire()
	}()
	if wait.LaterTimeout == nil && wait.Timeout <= 0 {
		expire()
	}
	late := overtime{expired: timeLeft.Done()}
	if wait.Search != nil {
		wait.Search.Pattern = wait.Search.Pattern.Until(func() bool { return s.interruption(ctx) != nil || late.runsOut() })
	}
	for looks := 1; ; looks++ {
		expired := timeLeft.Err() != nil
		seen, changed := s.observe(wait.Search)
		// Closing ends the program, which must not pass for its own exit.
		if err := s.interruption(ctx); err != nil {
			return seen, Aborted, err
		}
		if seen.Unfinished = late.over; seen.Unfinished {
			return seen, TimedOut, nil
		}
		holds, lookAgainIn := wait.Holds(seen)
		switch {
		case holds:
			return seen, Found, nil
		case seen.Ended && lookAgainIn == 0:
			return seen, EOF, nil
		case expired:
			return seen, TimedOut, nil
		case seen.Ended:
			ended = nil
		}
		var later <-chan time.Time
		if lookAgainIn > 0 {
			later = time.After(lookAgainIn)
		}
		if looks > eagerLooks && isClosed(changed) || looks > 4*eagerLooks {
			select {
			case <-time.After(floodPacing):
			case <-ended:
			}
		}
		select {
		case <-changed:
		case <-later:
		case <-ended:
		case <-timeLeft.Done():
		case <-s.life.Done():
		case <-ctx.Done():
		}
	}
}

// overtime follows how long a search has gone on since its wait expired.
type overtime struct {
	expired <-chan struct{}
	since   time.Time
	over    bool
}

func (o *overtime) runsOut() bool {
	if o.since.IsZero() && isClosed(o.expired) {
		o.since = time.Now()
	}
	o.over = !o.since.IsZero() && time.Since(o.since) > searchOvertime
	return o.over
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
	seen := Observation{Ended: s.HasEnded(), At: s.Elapsed()}
	if seen.Ended {
		seen.Exit, _ = s.Exit()
	}
	changed := func() <-chan struct{} {
		s.lockToRead()
		defer s.mutex.Unlock()
		seen.Screen = s.emulator.Snapshot()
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
