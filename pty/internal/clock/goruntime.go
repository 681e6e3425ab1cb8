//go:build linux && amd64

package clock

import (
	"syscall"
	"time"
)

// Go's runtime has habits that would make runs differ, and slow. This file knows them from its source: sysmon and
// retake in proc.go, and netpoll in netpoll_epoll.go. A runtime that is not recognised still runs correctly.

const (
	// Go asks for its processors with a mask of this size, before anything else.
	goAffinitySize = 8192
	// Its poller asks for this many events.
	goPollEvents = 128
	// Its idle threads wait with FUTEX_WAIT_PRIVATE.
	goFutexWait = 128

	// The first sleep of its monitor thread is this long.
	goFirstNap = 20 * time.Microsecond
	// The monitor takes a processor from a goroutine that blocks in a system call. It does so at its second look if other
	// work is waiting, and otherwise at a look after this long.
	goRetakeDelay = 10 * time.Millisecond
	looksPerBlock = 3
	// With nothing blocked and no time passing in work, it has only chores that can wait.
	idleNap = 10 * time.Second

	// The garbage collector spins on the clock while it waits for a thread, which on a busy machine can take long.
	goFreeReads = 3_000_000
)

// goRuntime is what is known of a Go program.
type goRuntime struct {
	monitor *thread
	// napEnd is when the monitor asked to be woken.
	napEnd time.Duration
	// newlyBlocked means that a goroutine has blocked, for which the monitor is then owed looks.
	newlyBlocked bool
	looksOwed    int
}

func (s *Supervisor) noteGoRuntime(t *thread) {
	if t.process.goRuntime == nil {
		t.process.goRuntime = &goRuntime{}
		if left := s.page.readsLeft.Load(); left >= 0 {
			s.page.readsLeft.CompareAndSwap(left, goFreeReads)
		}
	}
	t.proceed()
}

// readAllowance is how often the tree may read the clock after a rest without moving it.
func (s *Supervisor) readAllowance() int64 {
	for _, p := range s.processes {
		if p.goRuntime != nil {
			return goFreeReads
		}
	}
	return freeReads
}

// adjust may move the end of a wait that the runtime itself has begun.
func (g *goRuntime) adjust(t *thread, w *wait, now, length time.Duration) {
	switch t.regs.Orig_rax {
	case syscall.SYS_EPOLL_PWAIT:
		// The poller takes any delay under a millisecond for a whole one, and then runs all timers that are due, in no fixed
		// order. So a frame at 99.999996 ms would race with a spinner at 100 ms. A stop just before tells them apart.
		if length == time.Millisecond && t.intArg(2) == goPollEvents {
			w.timer.due, w.timer.exact = max(roundUp(now+1)-1, now+1), true
		}
	case syscall.SYS_NANOSLEEP:
		if g.monitor == nil && length == goFirstNap && t.tid != t.process.pid {
			g.monitor = t
		}
		if g.monitor == t {
			g.napEnd, w.timer.owner = w.timer.due, 0
			w.timer.due, w.timer.exact = g.nextLook(now)
		}
	}
}

// nextLook wakes the monitor when it has something to do. Work that waits for a processor thus goes on at the same
// instant, as it does in a run where one happened to be free.
func (g *goRuntime) nextLook(now time.Duration) (at time.Duration, exact bool) {
	owed := g.looksOwed
	g.looksOwed = max(owed-1, 0)
	switch owed {
	case 0:
		return now + idleNap, false
	case 1:
		return now + goRetakeDelay, false
	}
	return now, true
}

// nap is the monitor's present sleep, if it is in one.
func (g *goRuntime) nap() *timer {
	if g == nil || g.monitor == nil || g.monitor.wait == nil || !g.monitor.wait.sleeps || !g.monitor.wait.timer.armed {
		return nil
	}
	return &g.monitor.wait.timer
}

// noteSleep is told of each thread that sleeps in a call.
func (g *goRuntime) noteSleep(t *thread, call blockedCall) {
	if t == g.monitor || call.number == syscall.SYS_FUTEX && call.args[1] == goFutexWait ||
		call.number == syscall.SYS_EPOLL_PWAIT && call.args[2] == goPollEvents {
		return
	}
	var buffer [64]byte
	if runs := t.readView(&t.view.schedstat, "schedstat", buffer[:]); string(runs) != t.view.runs {
		t.view.runs, g.newlyBlocked = string(runs), true
	}
}

// alertMonitors follows a rest.
func (s *Supervisor) alertMonitors() {
	for _, p := range s.processes {
		if g := p.goRuntime; g != nil && g.newlyBlocked {
			g.newlyBlocked, g.looksOwed = false, looksPerBlock
			if nap := g.nap(); nap != nil {
				var due time.Duration
				due, nap.exact = g.nextLook(s.page.Now())
				s.schedule.arm(nap, due)
			}
		}
	}
}

// freeMonitors lets them sleep as they meant to. That is for when time passes during work, which they must preempt.
func (s *Supervisor) freeMonitors() {
	for _, p := range s.processes {
		if nap := p.goRuntime.nap(); nap != nil && nap.due > p.goRuntime.napEnd {
			s.schedule.arm(nap, p.goRuntime.napEnd)
		}
	}
}
