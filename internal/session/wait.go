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
)

// Observation is one look at a session.
type Observation struct {
	Screen *screen.Snapshot
	// Match is what the wait's search found, or nil.
	Match *Match
	// Dropped says that output was gone before the search could see it.
	Dropped bool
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
	// Expired is closed when the time is up. There is one more look after that.
	Expired <-chan struct{}
}

// Await is the one wait loop. It returns the last observation, and an error exactly when the outcome is Aborted.
func (s *Session) Await(ctx context.Context, wait Wait) (Observation, Outcome, error) {
	ended := s.Ended()
	for looks := 1; ; looks++ {
		expired := isClosed(wait.Expired)
		seen, changed := s.observe(wait.Search)
		// Closing ends the program, which must not pass for its own exit.
		if err := s.interruption(ctx); err != nil {
			return seen, Aborted, err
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
		case <-wait.Expired:
		case <-s.life.Done():
		case <-ctx.Done():
		}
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

const (
	// settleLimit is how long a program may take to settle before the caller is told that it has not.
	settleLimit = time.Second
	// Monitors sleep between two samples before they draw anything: htop for 75 ms, top for 150.
	startUpNap = 175 * time.Millisecond
	napCheck   = 10 * time.Millisecond
)

// Settle waits until a new program has finished starting and no frame is open, for at most a second.
func (s *Session) Settle(ctx context.Context) bool {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	deadline := time.Now().Add(settleLimit)
	if !s.settle(ctx, deadline) {
		return false
	}
	if !s.napsUndrawn() {
		return true
	}
	for end := time.Now().Add(startUpNap + napCheck); s.napsUndrawn() && time.Now().Before(end); {
		select {
		case <-time.After(napCheck):
		case <-s.Ended():
		case <-ctx.Done():
			return false
		}
	}
	return s.settle(ctx, deadline)
}

func (s *Session) napsUndrawn() bool {
	_, exited := s.Exit()
	return !exited && s.Screen().Text() == "" && s.process.Napping(startUpNap)
}

func (s *Session) settle(ctx context.Context, deadline time.Time) bool {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for s.process.Settle(ctx) {
		changed := s.changeInOpenFrame()
		if changed == nil {
			return true
		}
		select {
		case <-changed:
		case <-s.Ended():
		case <-ctx.Done():
			return false
		}
	}
	return false
}

// changeInOpenFrame is nil unless a frame is open that the program may still finish.
func (s *Session) changeInOpenFrame() <-chan struct{} {
	s.lockToRead()
	defer s.mutex.Unlock()
	if _, open := s.emulator.OpenFrame(); !open {
		return nil
	}
	return s.nextChange()
}
