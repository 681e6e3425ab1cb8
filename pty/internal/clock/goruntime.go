//go:build linux && (amd64 || arm64)

package clock

import (
	"syscall"
	"time"
	"unsafe"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// Go's runtime has habits that would make runs differ, and slow. This file knows them from its source: sysmon,
// retake and findRunnable in proc.go, netpoll in netpoll_epoll.go, and nanotime1 in sys_linux_*.s.
// A runtime that is not recognised still runs correctly.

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
	// With nothing blocked and no time passing in work, it has only chores that can wait. Left alone it sleeps this long.
	idleNap = time.Minute

	// Past this many timers within one millisecond, the others fire together. A rest for each would be slow.
	maxCloseTimers = 32

	// It reads the time on its scheduler's stack. If its own stack pointer was this near, the scheduler itself is reading.
	// How often that does so is chance, and the garbage collector spins there while it waits for a thread.
	goSchedulerReach = 128
)

// goRuntime is what is known of a Go program.
type goRuntime struct {
	monitor *thread
	// napEnd is when the monitor asked to be woken.
	napEnd time.Duration
	// newlyBlocked means that a goroutine has blocked, for which the monitor is then owed looks.
	newlyBlocked bool
	looksOwed    int
	// pollerRetried means that the poller's last wait was ended at once, for want of a deadline.
	pollerRetried bool
	closeTimers   tally
}

func (s *Supervisor) noteGoRuntime(t *thread) {
	if t.process.goRuntime == nil {
		t.process.goRuntime = &goRuntime{}
		t.overwrite(t.process.vdso+s.patch.goReachAt, bytesOf(new(uint64(goSchedulerReach))))
	}
	t.proceed()
}

// adjust may move the end of a wait that the runtime itself has begun.
func (g *goRuntime) adjust(t *thread, w *wait, now, length time.Duration) {
	switch t.regs.number() {
	case syscall.SYS_EPOLL_PWAIT:
		if t.intArg(2) == goPollEvents {
			g.adjustPoll(t, w, now, length)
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

// adjustPoll ends the poller's wait when its next timer is due. Go cuts that delay to whole milliseconds, and then runs all
// timers that are due, in no fixed order. So a frame at 99.999996 ms would race with a spinner at 100 ms.
func (g *goRuntime) adjustPoll(t *thread, w *wait, now, length time.Duration) {
	due, found := findPollDeadline(t, now, length)
	// The timer may have come due through a reading since the poller looked.
	retry := !found && length == time.Millisecond && !g.pollerRetried
	g.pollerRetried = retry
	switch {
	case retry:
		w.timer.due, w.timer.exact = now, true
	case found && instant(due) == instant(now) && g.closeTimers.add(now) > maxCloseTimers:
		w.timer.due = max(due, instant(now)+slack-1)
	case found:
		w.timer.due = due
	}
}

// findPollDeadline looks for the scheduler's variable pollUntil, which is on the stack above the poller's events. No other
// number there is likely to be a time that fits the timeout, and if one is, Go just waits again.
func findPollDeadline(t *thread, now, length time.Duration) (due time.Duration, found bool) {
	const eventsSize = goPollEvents * uint64(unsafe.Sizeof(syscall.EpollEvent{}))
	var stack [64]time.Duration
	t.read((t.arg(1)+eventsSize)&^7, bytesOf(&stack))
	earliest, latest := max(now+length-grain, now+1), now+length+grain
	for _, value := range stack {
		if at := value - uptimeAtStart; at >= earliest && at <= latest {
			due, latest, found = at, at, true
		}
	}
	return due, found
}

// nextLook wakes the monitor when it has something to do. Work that waits for a processor thus goes on at the same
// instant, as it does in a run where one happened to be free.
func (g *goRuntime) nextLook(now time.Duration) (at time.Duration, exact bool) {
	owed := g.looksOwed
	g.looksOwed = max(owed-1, 0)
	switch owed {
	case 0:
		return instant(now) + idleNap, false
	case 1:
		return instant(now) + goRetakeDelay, false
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
func (g *goRuntime) noteSleep(t *thread, call proc.Call) {
	if t == g.monitor || call.Number == syscall.SYS_FUTEX && call.Args[1] == goFutexWait ||
		call.Number == syscall.SYS_EPOLL_PWAIT && call.Args[2] == goPollEvents {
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
