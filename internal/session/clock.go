package session

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// Clock names what a program reads the time from.
type Clock string

// The clocks. AutoClock is the virtual one where that works.
const (
	RealClock    Clock = "real"
	VirtualClock Clock = "virtual"
	AutoClock    Clock = "auto"
)

// These are the program's time on a virtual clock.
const (
	virtualReach  = 500 * time.Millisecond
	virtualKeyGap = 100 * time.Millisecond
	// ncurses and vim wait up to a second for the rest of a sequence.
	virtualEscapeGap = 1100 * time.Millisecond
)

// clock is a session's. Its first two fields do not change once the program has started.
type clock struct {
	virtual bool
	// whyReal is the reason why AutoClock could not be virtual.
	whyReal string
	// source is set once Start has returned, and output may come before that.
	source atomic.Pointer[pty.Process]

	// lastStamp belongs to the session's lock.
	lastStamp time.Duration

	mutex  sync.Mutex
	people int
}

func (s *Session) startOnClock(config pty.Config) (err error) {
	if s.clock.virtual = s.Spec.Clock == VirtualClock || s.Spec.Clock == AutoClock; s.clock.virtual {
		onVirtual := config
		onVirtual.VirtualTime = cmp.Or(s.Spec.Time, time.Now())
		if s.process, err = pty.Start(onVirtual); errors.Is(err, errors.ErrUnsupported) {
			if s.Spec.Clock == VirtualClock {
				return fault.Advise(fault.Unsupported.Errorf("the virtual clock cannot work here: %w", err),
					fault.Try("set %s to auto or real", fault.Argument("clock")))
			}
			s.clock.virtual, s.clock.whyReal = false, err.Error()
		}
	}
	if !s.clock.virtual {
		s.process, err = pty.Start(config)
	}
	if err != nil {
		return fault.LaunchFailed.Errorf("the program did not start: %w%s", err, launchAdvice(err))
	}
	s.clock.source.Store(s.process)
	return nil
}

// Clock is the one in force, with the reason if AutoClock fell back to the real one.
func (s *Session) Clock() (clock Clock, whyReal string) {
	if s.clock.virtual {
		return VirtualClock, ""
	}
	return RealClock, s.clock.whyReal
}

// Elapsed is the program's time since its launch.
func (s *Session) Elapsed() time.Duration {
	if !s.clock.virtual {
		return time.Since(s.started)
	}
	if source := s.clock.source.Load(); source != nil {
		return source.Elapsed()
	}
	return 0
}

// stamp is Elapsed for the recording, under the session's lock. A virtual clock stands still while things happen, and
// their order must not be lost.
func (s *Session) stamp() time.Duration {
	s.clock.lastStamp = max(s.Elapsed(), s.clock.lastStamp+1)
	return s.clock.lastStamp
}

// Attend notes that a person is watching until leave, for whom a virtual clock runs at real speed.
func (s *Session) Attend() (leave func()) {
	count := func(change int) {
		s.clock.mutex.Lock()
		defer s.clock.mutex.Unlock()
		s.clock.people += change
		s.process.SetRealSpeed(s.clock.people > 0)
	}
	count(1)
	return func() { count(-1) }
}

// Advance lets some of the program's time pass, and the program settle. It ends early if the program does.
func (s *Session) Advance(ctx context.Context, length time.Duration) (settled bool, err error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	if s.clock.virtual {
		return s.runClock(ctx, length, settleLimit), s.interruption(ctx)
	}
	select {
	case <-time.After(length):
	case <-s.Ended():
	case <-ctx.Done():
	}
	limited, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	return s.settle(limited, s.process.Settle), s.interruption(ctx)
}

// pass lets time go by between two inputs.
func (s *Session) pass(ctx context.Context, length time.Duration) {
	if s.clock.virtual {
		s.runClock(ctx, length, settleLimit)
	} else {
		sleep(ctx, length)
	}
}

// runClock runs the virtual clock, and then on until no frame is open.
func (s *Session) runClock(ctx context.Context, length, patience time.Duration) (settled bool) {
	if !s.runPatiently(ctx, length, patience, nil) {
		return false
	}
	if closed := func() bool { return s.changeInOpenFrame() == nil }; !closed() {
		settled = s.runPatiently(ctx, frameLimit, patience, closed)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.forceFrameEnd()
		return settled
	}
	return true
}

// runPatiently gives up on a program that has spent as long as patience with the clock all but standing, or past its goal.
func (s *Session) runPatiently(ctx context.Context, length, patience time.Duration, stop func() bool) (settled bool) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	from := s.Elapsed()
	goal := from + max(length, 0)
	go func() {
		defer giveUp()
		for s.process.Allow(ctx, patience) && isMoving(s.Elapsed()-from, patience) {
			if from = s.Elapsed(); from >= goal {
				s.process.Allow(ctx, goal+patience-from)
				return
			}
		}
	}()
	return s.process.Advance(ctx, max(length, 0), stop)
}

// isMoving says whether it is worth going on with a virtual clock that got this far in that much real time.
func isMoving(progress, realTime time.Duration) bool { return progress >= realTime/10 }
