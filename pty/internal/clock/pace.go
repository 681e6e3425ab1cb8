//go:build linux && (amd64 || arm64)

package clock

import (
	"cmp"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// reviewPause spaces the checks of whether the clock must run at real speed.
const reviewPause = 20 * time.Millisecond

// pace holds the reasons for real speed that can be found only at a rest. Each is nil if there is none.
type pace struct {
	outsidePeer, kernelTimer *Cause
	// unreviewed means that the tree has done something since they were checked, at reviewedAt.
	unreviewed bool
	reviewedAt time.Duration
}

// newCause names a process as the reason for something.
func newCause(kind CauseKind, p *process) *Cause {
	cause := &Cause{Kind: kind}
	copy(cause.Program[:], new(proc.Reader).Stat(p.pid, p.pid).Name)
	return cause
}

// keepPace lets the clock run at real speed for as long as anything needs that, and says whether it does.
func (s *Supervisor) keepPace() (flowing bool) {
	cause := cmp.Or(s.pace.outsidePeer, s.pace.kernelTimer)
	for _, t := range s.threads {
		cause = cmp.Or(cause, t.process.foreign, t.process.kernelTimer)
	}
	flowing = cause != nil || s.page.realSpeed.Load() || s.state >= outliving
	s.page.setFlowing(flowing)
	// This also follows a date that the server has set.
	s.noteDate()
	s.page.slowness.publish(cmp.Or(cause, s.busy.endless))
	return flowing
}

// review finds out, at a rest, what needs real speed. It is false if that rest missed a connection within the tree.
func (s *Supervisor) review(seen observation) (restHolds bool) {
	pace := &s.pace
	pace.kernelTimer, pace.unreviewed = seen.kernelTimer, false
	switch {
	case pace.outsidePeer != nil && realNow() < pace.reviewedAt+reviewPause:
		pace.unreviewed = true
	case pace.outsidePeer != nil || s.peers.changed:
		pace.outsidePeer, s.peers.changed, pace.reviewedAt = s.findOutsidePeer(), false, realNow()
		return pace.outsidePeer != nil || len(s.peers.innerTCP) == 0
	}
	return true
}

// reviewWhileStanding is the step without an order, during which a connection may still come or go.
func (s *Supervisor) reviewWhileStanding() (pause time.Duration) {
	mayHaveChanged := s.peers.changed || s.pace.outsidePeer != nil || s.pace.kernelTimer != nil
	if !s.pace.unreviewed || !mayHaveChanged {
		return Never
	}
	if wait := s.pace.reviewedAt + reviewPause - realNow(); wait > 0 {
		return wait
	}
	if seen, atRest := s.observeRest(); atRest {
		s.review(seen)
	}
	s.pace.reviewedAt = realNow()
	return 0
}

// noteTracer is for a call that leads to tracing, which must fail, since a thread can have only one tracer.
// LeakSanitizer makes its own with CLONE_UNTRACED, and that one's calls are not seen here.
func (s *Supervisor) noteTracer(t *thread) {
	s.page.hindrance.publish(newCause(TriedToTrace, t.process))
	t.proceed()
}
