//go:build linux && (amd64 || arm64)

package clock

import (
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

const (
	// Work takes no virtual time, which is what makes runs alike. But work that does not end may be waiting for a timer, or
	// go on beside one. After this much processor time, or real time, the clock keeps pace until the next rest.
	freeWork     = 2 * time.Second
	freeBusyTime = 6 * time.Second
	// Before the first rest this takes the place of freeWork. Node.js needs over a second to load even a small Ink program.
	freeStartWork = 4 * time.Second

	// Waiting for a processor or a disk is the machine's doing, and must not change a run. It counts for one part in this
	// many, so that even a dead disk is given up on.
	heldUpDiscount = 10
)

// busyStretch is the time since the last rest, as far as there was an order.
type busyStretch struct {
	// These are processor time.
	allowed, spent time.Duration
	// These are real time. Excused is the part of length that does not count.
	length, excused time.Duration
	// seenAt is the real time of the last look, or 0.
	seenAt time.Duration
	gaps   gaps
	// endless is set once the clock keeps pace with the work.
	endless *Cause
}

func (b *busyStretch) keepsPace() bool { return b.endless != nil }

func (b *busyStretch) pause() time.Duration { return min(max(b.length/8, shortestPause), longestPause) }

func (b *busyStretch) isLong() bool {
	return b.spent >= b.allowed || b.length-b.excused >= freeBusyTime
}

// untilNextLook keeps a tree that stops very often from being slowed by a look after each stop. A thread that has begun a
// timed wait is always worth one.
func (s *Supervisor) untilNextLook() time.Duration {
	if s.busy.seenAt == 0 || s.suspect == nil || s.suspect.wait != nil {
		return 0
	}
	return s.busy.seenAt + s.busy.pause() - realNow()
}

// accompanyWork is the step while the tree is not at rest.
func (s *Supervisor) accompanyWork(serial uint32) time.Duration {
	now, passed := realNow(), time.Duration(0)
	if s.busy.seenAt != 0 {
		passed = now - s.busy.seenAt
	}
	s.busy.seenAt = now
	if s.busy.length += passed; s.busy.length > longestPause {
		s.measureWork()
		// Running and waiting to run look alike. What was running is charged as processor time.
		if s.suspect != nil && s.suspect.needsMachine() {
			excused := passed - passed/heldUpDiscount
			s.busy.excused += excused
			s.page.heldUp.Add(int64(excused))
		}
	}
	if !s.busy.keepsPace() && s.page.flowing.Load() == 0 {
		if measured := s.followGaps(); measured > 0 || s.busy.isLong() {
			s.busy.endless, passed = s.blameWork(), passed+measured
		}
	}
	if s.busy.keepsPace() && s.page.flowing.Load() == 0 {
		s.move(s.page.Now()+passed, serial, s.page.Inputs())
	}
	return s.busy.pause()
}

func (s *Supervisor) blameWork() *Cause {
	if s.suspect == nil {
		return &Cause{Kind: EndlessWork}
	}
	return newCause(EndlessWork, s.suspect.process)
}

// needsMachine says whether a thread has a processor, or waits for one or for a disk.
func (t *thread) needsMachine() bool {
	if state := t.state(); state != 'D' {
		return state == 'R'
	}
	// The parent of a vfork has that state too, for as long as its child likes.
	var buffer callText
	call, _ := proc.ParseCall(t.readView(&t.view.syscall, "syscall", buffer[:]))
	return !makesProcess(call.Number)
}

// measureWork adds up the processor time that the tree has used, and says whether there was any since the last call.
func (s *Supervisor) measureWork() (worked bool) {
	for _, p := range s.processes {
		// This is how clock_getcpuclockid(3) names the clock of a process.
		if spent := kernelTime(int32(^p.pid<<3 | 2)); spent != p.spent {
			more := max(spent-p.spent, 0)
			s.busy.spent += more
			s.page.heldUp.Add(-int64(more))
			p.spent, worked = spent, true
		}
	}
	if worked {
		s.lastWorked = realNow()
	}
	return worked
}
