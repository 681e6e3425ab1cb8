//go:build linux && (amd64 || arm64)

package clock

import (
	"syscall"
	"time"
	"unsafe"
)

// childEvents is an eventfd that is written at each SIGCHLD, so that one ppoll can wait for the tree and the server.
// A signalfd would need the signal blocked in all threads, which Go does not allow, and os/signal imports os.
var childEvents uintptr

func watchChildEvents() error {
	const onStack, restart, hasRestorer, maskSize = 0x08000000, 0x10000000, 0x04000000, 8
	var errno syscall.Errno
	if childEvents, _, errno = syscall.RawSyscall(syscall.SYS_EVENTFD2, 0, syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0); errno != 0 {
		return errno
	}
	_, _, handler, restorer := routines()
	action := struct {
		handler  *byte
		flags    uint64
		restorer *byte
		mask     uint64
	}{handler, onStack | restart | hasRestorer, restorer, ^uint64(0)}
	_, _, errno = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGCHLD), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

type pollRequest struct {
	fd             int32
	wanted, events int16
}

const (
	pollIn  = 0x1
	pollOut = 0x4
)

func poll(requests []pollRequest, limit time.Duration, tellRuntime bool) (ready bool) {
	var timeout *splitTime
	if limit != Never {
		timeout = new(inTimespec.split(limit))
	}
	var count uintptr
	if tellRuntime {
		count, _, _ = syscall.Syscall6(syscall.SYS_PPOLL,
			uintptr(unsafe.Pointer(&requests[0])), uintptr(len(requests)), uintptr(unsafe.Pointer(timeout)), 0, 0, 0)
	} else {
		count, _, _ = syscall.RawSyscall6(syscall.SYS_PPOLL,
			uintptr(unsafe.Pointer(&requests[0])), uintptr(len(requests)), uintptr(unsafe.Pointer(timeout)), 0, 0, 0)
	}
	return count != 0
}

// lingering is how long the supervisor stays on its processor before it sleeps. The next stop is seldom further off, and
// in a virtual machine it takes longer to wake an idle processor than to handle a stop.
const lingering = 300 * time.Microsecond

// On a busy machine lingering does harm. A thread that yields waits for the others' turns to end, while one that sleeps
// is run as soon as it is woken. So a yield that took this long stops the lingering for a while.
const slowYield, busyMachinePause = 500 * time.Microsecond, 200 * time.Millisecond

// lingerer remembers when lingering last did harm.
type lingerer struct{ resumeAt time.Duration }

// linger is poll without a sleep. Other work on the same processor goes first.
func (l *lingerer) linger(requests []pollRequest, limit time.Duration) (ready bool, spent time.Duration) {
	begun := realNow()
	for now := begun; now >= l.resumeAt && now-begun < limit; spent = now - begun {
		if poll(requests, 0, false) {
			return true, spent
		}
		_, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0)
		before := now
		if now = realNow(); now-before > slowYield {
			l.resumeAt = now + busyMachinePause
		}
	}
	return false, spent
}

// pollInStages lingers, then sleeps unknown to Go's runtime, and only then tells it.
func (l *lingerer) pollInStages(requests []pollRequest, limit time.Duration) {
	ready, spent := l.linger(requests, min(limit, lingering))
	if ready {
		return
	}
	if limit != Never {
		limit = max(limit-spent, 0)
	}
	// Telling Go's runtime of a wait wakes its monitor thread. Not telling it keeps that thread awake, and teardown waiting.
	const brief = 2 * time.Millisecond
	if poll(requests, min(limit, brief), false) || limit <= brief {
		return
	}
	if limit != Never {
		limit -= brief
	}
	poll(requests, limit, true)
}

// await returns when a thread may have stopped, when the server has written to the link, or after the limit.
func (s *Supervisor) await(limit time.Duration) {
	sources := []pollRequest{{fd: int32(childEvents), wanted: pollIn}, {fd: int32(s.files.Link), wanted: pollIn}}
	if s.state >= closing {
		poll(sources[:1], limit, true)
	} else {
		s.lingerer.pollInStages(sources, limit)
	}
	var buffer [64]byte
	for _, source := range sources {
		if source.events == 0 {
			continue
		}
		n, _, errno := syscall.RawSyscall(syscall.SYS_READ, uintptr(source.fd), uintptr(unsafe.Pointer(&buffer)), uintptr(len(buffer)))
		if int(source.fd) == s.files.Link && (n == 0 || errno != 0 && errno != syscall.EINTR) {
			s.reach(closing)
			s.owner.HungUp()
		}
	}
}
