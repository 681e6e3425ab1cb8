//go:build linux && (amd64 || arm64)

package clock

import (
	"syscall"
	"time"
)

// The kernel's own results for an interrupted call, from linux/errno.h. Programs never see them.
const (
	errRestartSys    syscall.Errno = 512
	errRestartNoIntr syscall.Errno = 513
	errRestartNoHand syscall.Errno = 514
	// errRestartBlock becomes EINTR if a handler runs, and otherwise a call of restart_syscall.
	errRestartBlock syscall.Errno = 516
)

const (
	futexWait          = 0
	futexLockPI        = 6
	futexWaitBitset    = 9
	futexWaitRequeuePI = 11
	futexLockPI2       = 13
	futexCommand       = 0x7f
	futexOnRealtime    = 0x100

	absoluteTime = 1
)

const (
	// A nap this short only yields the processor to another thread, as Go's scheduler and HotSpot's safepoints do by chance.
	// It takes no time, since runs would otherwise differ.
	longestNap = 10 * time.Microsecond
	// In each millisecond, this many naps end at once, and as many again at the next rest. A loop of them then moves on.
	freeNaps = 100
)

// tally counts what happens within one millisecond.
type tally struct {
	at    time.Duration
	count int
}

func (n *tally) add(now time.Duration) (count int) {
	if n.at != instant(now) {
		*n = tally{at: instant(now)}
	}
	n.count++
	return n.count
}

// timeout describes how a call takes its timeout, and how it ends.
type timeout struct {
	arg  int
	unit unit
	// absolute means a time on the clock, and not a length.
	absolute bool
	clock    int32
	// failure is the error at the timeout, if the result is not 0.
	failure syscall.Errno

	// ofEventLoop means that the caller keeps timers of its own, and reads the clock to see which are due. Such a timeout
	// counts from the start of the millisecond, so that what the loop's readings add does not pile up.
	ofEventLoop bool
	// sleeps means that the call waits for nothing else. Its next argument takes the remainder.
	sleeps bool
	// countsDown means that the call leaves the remainder in place of the timeout.
	countsDown bool
	// hasSets means select's three sets, which are empty after a timeout.
	hasSets bool
	// restarts means that a signal handler does not always make the call fail.
	restarts bool
}

func deadlineAt(arg int, clock int32) timeout {
	return timeout{arg: arg, absolute: true, clock: clock, failure: syscall.ETIMEDOUT, restarts: true}
}

// wait is a call that runs without its timeout, until the supervisor interrupts it.
type wait struct {
	timeout
	timer timer
	// regs are those with which the call was made.
	regs    registers
	expired bool
}

func (s *Supervisor) clockNanosleep(t *thread) {
	switch clock := t.intArg(0); clock {
	case clockRealtime, clockMonotonic, clockBoottime, clockTAI, clockRealtimeAlarm, clockBoottimeAlarm:
		s.beginWait(t, timeout{arg: 2, sleeps: true, clock: clock, absolute: t.arg(1)&absoluteTime != 0})
	default:
		t.proceed()
	}
}

func (s *Supervisor) futex(t *thread) {
	command, limit := t.arg(1)&futexCommand, deadlineAt(3, clockMonotonic)
	if t.arg(1)&futexOnRealtime != 0 || command == futexLockPI {
		limit.clock = clockRealtime
	}
	limit.absolute = command != futexWait
	limit.restarts = command != futexWait && command != futexWaitBitset
	s.beginWait(t, limit)
}

// waitsOnNamedClock handles a call whose deadline is followed by the ID of its clock.
func waitsOnNamedClock(arg int) func(*Supervisor, *thread) {
	return func(s *Supervisor, t *thread) {
		if clock := t.intArg(arg + 1); clock == clockRealtime || clock == clockMonotonic {
			s.beginWait(t, deadlineAt(arg, clock))
		} else {
			t.proceed()
		}
	}
}

func (t *thread) readTimeout(limit timeout) (time.Duration, bool) {
	if limit.unit == inMilliseconds {
		return time.Duration(t.intArg(limit.arg)) * time.Millisecond, true
	}
	var value splitTime
	if !t.read(t.arg(limit.arg), bytesOf(&value)) {
		return 0, false
	}
	if limit.unit == inTimeval {
		// select alone takes more than a second's worth of microseconds.
		value = splitTime{value.seconds + value.fraction/1e6, value.fraction % 1e6}
	}
	return limit.unit.join(value)
}

func (s *Supervisor) beginWait(t *thread, limit timeout) {
	length, valid := t.readTimeout(limit)
	if !valid || length == 0 {
		t.proceed()
		return
	}
	now := s.page.Now()
	w := &wait{timeout: limit, regs: t.regs}
	w.timer = timer{set: now, due: after(now, length), owner: t.tid, rank: t.birth, fire: func(uint64) {
		w.expired, s.suspect = true, t
		_ = t.ptrace(ptraceInterrupt, 0)
	}}
	switch {
	case limit.absolute:
		w.timer.due = s.page.timeAt(limit.clock, length)
	case limit.ofEventLoop && s.page.flowing.Load() == 0:
		w.timer.due = after(instant(now), length)
	case length < grain:
		w.timer.due = roundUp(w.timer.due)
	}
	if limit.sleeps && !limit.absolute && length <= longestNap {
		if count := s.naps.add(now); count <= freeNaps {
			t.answer(0)
			return
		} else if count <= 2*freeNaps {
			w.timer.due, w.timer.exact = now, true
		}
	}
	if g := t.process.goRuntime; g != nil {
		g.adjust(t, w, now, length)
	}
	s.enterWait(t, w)
}

// resumeWait goes on with a wait after a signal that had no handler, or after a stop.
func (s *Supervisor) resumeWait(t *thread) {
	if w := t.wait; w != nil && w.regs.PC() == t.regs.PC() && w.regs.stack() == t.regs.stack() {
		t.setCall(w.regs.number())
		s.enterWait(t, w)
	} else {
		t.proceed()
	}
}

func (s *Supervisor) enterWait(t *thread, w *wait) {
	switch {
	case w.sleeps:
		t.sleepForever()
	case w.unit == inMilliseconds:
		*t.regs.argument(w.arg) = ^uint64(0)
	default:
		*t.regs.argument(w.arg) = 0
	}
	t.wait = w
	t.storeRegs()
	t.follow(func() { s.endWait(t, w) })
	if w.timer.due <= s.page.Now() && !w.timer.exact {
		// The call still runs, since being ready counts for more than being late.
		w.timer.fire(1)
	} else {
		s.schedule.arm(&w.timer, w.timer.due)
	}
}

func (s *Supervisor) endWait(t *thread, w *wait) {
	s.schedule.disarm(&w.timer)
	result := t.result()
	t.regs, t.wait = w.regs, nil
	left := max(w.timer.due-s.page.Now(), 0)
	if w.countsDown {
		t.writeTime(t.arg(w.arg), w.unit, left)
	}
	switch errno := syscall.Errno(-result); {
	case !isInterruption(errno):
	case w.expired:
		result = failure(w.failure)
		if w.hasSets {
			s.clearSets(t)
		}
	case !w.restarts:
		result, t.wait = failure(errRestartBlock), w
		if w.sleeps && !w.absolute && t.arg(w.arg+1) != 0 {
			t.writeTime(t.arg(w.arg+1), inTimespec, left)
		}
		if errno == syscall.EINTR {
			t.keepRestartPending()
		}
	}
	t.setResult(result)
}

// keepRestartPending is needed because the kernel acts on its own results only while something is pending.
func (t *thread) keepRestartPending() { _ = t.ptrace(ptraceInterrupt, 0) }

func isInterruption(errno syscall.Errno) bool {
	switch errno {
	case syscall.EINTR, errRestartSys, errRestartNoIntr, errRestartNoHand, errRestartBlock:
		return true
	}
	return false
}

func (s *Supervisor) clearSets(t *thread) {
	const wordBits = 64
	count := int(t.intArg(0))
	if count > wordBits {
		// Programs pass their limit on open files with far smaller sets. The kernel stops at the size of its table.
		count = min(count, int(field(s.reader.File(t.path("status")), "FDSize:", 10)))
	}
	empty := make([]byte, (count+wordBits-1)/wordBits*8)
	for arg := 1; arg <= 3; arg++ {
		if t.arg(arg) != 0 {
			t.write(t.arg(arg), empty)
		}
	}
}
