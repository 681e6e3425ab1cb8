package session

import (
	"cmp"
	"errors"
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

// clock is a session's. Its first two fields do not change once the program has started.
type clock struct {
	virtual bool
	// whyReal is the reason why AutoClock could not be virtual.
	whyReal string
	// source is set once Start has returned, and output may come before that.
	source atomic.Pointer[pty.Process]

	// lastStamp belongs to the session's lock.
	lastStamp time.Duration

	holds paceHolds
}

func (s *Session) startOnClock(config pty.Config) (err error) {
	config.SettleTime = s.Spec.SettleTime
	if s.Spec.Clock == AutoClock {
		s.clock.whyReal = needsRealClock(s.Spec.Command, s.Spec.Dir, s.env)
	}
	s.clock.virtual = s.Spec.Clock == VirtualClock || s.Spec.Clock == AutoClock && s.clock.whyReal == ""
	if s.clock.virtual {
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

// Clock is the one in force, with the reason if AutoClock fell back to the real one, or if a virtual one does not skip.
func (s *Session) Clock() (clock Clock, reason string) {
	if s.clock.virtual {
		return VirtualClock, s.whyNotSkipping()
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
