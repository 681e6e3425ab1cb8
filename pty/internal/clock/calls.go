//go:build linux && (amd64 || arm64)

package clock

import "syscall"

// Package syscall was frozen before these, which have one number on every architecture.
const (
	sysIOUringSetup = 425
	sysIOUringEnter = 426
	sysClone3       = 435
	sysEpollPwait2  = 441
	sysFutexWaitv   = 449
	sysFutexWait    = 455
)

// call is what is known of a system call.
type call struct {
	// handle is run when a thread enters the call with arguments that meet every condition. It must resume the thread.
	handle func(*Supervisor, *thread)
	when   []condition
	// pretended makes the call succeed without being made, under the same conditions.
	pretended bool

	// timeout describes a wait that needs no handler of its own.
	timeout *timeout
	// kernelTimed names the timeout that a thread which sleeps in the call has, if it cannot be taken over.
	kernelTimed func(s *Supervisor, t *thread, fd int) CauseKind
	// fragile calls fail with EINTR for any signal that wakes them. A traced thread is woken even by one that it ignores.
	fragile bool
}

const sturdy, fragile = false, true

// waits is a call whose timeout needs no more than a description.
func waits(limit timeout, fragile bool) call {
	given := nonNull(limit.arg)
	if limit.unit == inMilliseconds {
		given = positive(limit.arg)
	}
	return call{
		handle: func(s *Supervisor, t *thread) { s.beginWait(t, limit) },
		when:   []condition{given}, timeout: &limit, fragile: fragile,
	}
}

// knownCalls is the table of system calls, to which adaptCalls adds an architecture's own.
// All others go to the kernel unseen, at full speed.
func knownCalls() map[uint64]call {
	type s = Supervisor
	const all = ^uint32(0)
	when := func(conditions ...condition) []condition { return conditions }
	// onFile is a call that may wait on a terminal's or a socket's own timeout.
	onFile := func(c call) call {
		c.kernelTimed, c.fragile = (*s).fileTimeout, true
		return c
	}
	transfers := onFile(call{})

	calls := map[uint64]call{
		// Reading the time. Most reads go to the vDSO instead.
		syscall.SYS_CLOCK_GETTIME: {handle: (*s).clockGettime, when: when(
			oneOf(0, all, clockRealtime, clockMonotonic, clockMonotonicRaw, clockRealtimeCoarse, clockMonotonicCoarse,
				clockBoottime, clockRealtimeAlarm, clockBoottimeAlarm, clockTAI),
			differs(2, realClockMark))},
		syscall.SYS_GETTIMEOFDAY: {handle: (*s).gettimeofday},
		syscall.SYS_TIMES:        {handle: (*s).times},

		// Waiting with a timeout.
		syscall.SYS_NANOSLEEP:       waits(timeout{arg: 0, sleeps: true}, sturdy),
		syscall.SYS_CLOCK_NANOSLEEP: {handle: (*s).clockNanosleep},
		syscall.SYS_PPOLL:           waits(timeout{arg: 2, countsDown: true}, sturdy),
		syscall.SYS_PSELECT6:        waits(timeout{arg: 4, countsDown: true, hasSets: true}, sturdy),
		syscall.SYS_EPOLL_PWAIT:     waits(timeout{arg: 3, unit: inMilliseconds, ofEventLoop: true}, fragile),
		sysEpollPwait2:              waits(timeout{arg: 3}, fragile),
		syscall.SYS_RT_SIGTIMEDWAIT: waits(timeout{arg: 2, failure: syscall.EAGAIN}, fragile),
		syscall.SYS_SEMTIMEDOP:      waits(timeout{arg: 3, failure: syscall.EAGAIN}, fragile),
		syscall.SYS_SEMOP:           {fragile: true},
		syscall.SYS_IO_GETEVENTS:    waits(timeout{arg: 4}, fragile),
		sysIOPgetevents:             waits(timeout{arg: 4}, sturdy),
		syscall.SYS_MQ_TIMEDSEND:    waits(deadlineAt(4, clockRealtime), sturdy),
		syscall.SYS_MQ_TIMEDRECEIVE: waits(deadlineAt(4, clockRealtime), sturdy),
		syscall.SYS_FUTEX: {handle: (*s).futex, when: when(
			oneOf(1, futexCommand, futexWait, futexWaitBitset, futexLockPI, futexLockPI2, futexWaitRequeuePI), nonNull(3))},
		sysFutexWaitv:               {handle: waitsOnNamedClock(3), when: when(nonNull(3))},
		sysFutexWait:                {handle: waitsOnNamedClock(4), when: when(nonNull(4))},
		syscall.SYS_RESTART_SYSCALL: {handle: (*s).resumeWait},

		// Timers.
		syscall.SYS_SETITIMER:        {handle: (*s).setitimer, when: when(oneOf(0, all, itimerReal))},
		syscall.SYS_GETITIMER:        {handle: (*s).getitimer, when: when(oneOf(0, all, itimerReal))},
		syscall.SYS_TIMER_CREATE:     {handle: (*s).timerCreate},
		syscall.SYS_TIMER_SETTIME:    {handle: onPOSIXTimer((*s).timerSettime)},
		syscall.SYS_TIMER_GETTIME:    {handle: onPOSIXTimer((*s).timerGettime)},
		syscall.SYS_TIMER_GETOVERRUN: {handle: onPOSIXTimer((*s).timerGetoverrun)},
		syscall.SYS_TIMER_DELETE:     {handle: onPOSIXTimer((*s).timerDelete)},
		syscall.SYS_TIMERFD_SETTIME:  {handle: (*s).timerfdSettime},
		syscall.SYS_TIMERFD_GETTIME:  {handle: (*s).timerfdGettime},

		// The times of files.
		syscall.SYS_FSTAT:     showsFileTimes(statCall{fd: 0, path: noArg, flags: noArg, result: 1, layout: statTimes}),
		sysFstatat:            showsFileTimes(statCall{fd: 0, path: 1, result: 2, flags: 3, layout: statTimes}),
		sysStatx:              showsFileTimes(statCall{fd: 0, path: 1, flags: 2, result: 4, layout: statxTimes}),
		syscall.SYS_OPENAT:    opensFile(2),
		syscall.SYS_UTIMENSAT: {handle: (*s).utimensat},

		// Timeouts that belong to a terminal, a socket or a ring.
		syscall.SYS_READ:     transfers,
		syscall.SYS_READV:    transfers,
		syscall.SYS_RECVFROM: transfers,
		syscall.SYS_RECVMSG:  transfers,
		syscall.SYS_RECVMMSG: transfers,
		syscall.SYS_WRITE:    transfers,
		syscall.SYS_WRITEV:   transfers,
		syscall.SYS_SETSOCKOPT: {handle: (*s).noteSocketTimeout, when: when(
			oneOf(1, all, syscall.SOL_SOCKET), oneOf(2, all, syscall.SO_RCVTIMEO, syscall.SO_SNDTIMEO, soRcvtimeoNew, soSndtimeoNew))},
		sysIOUringSetup: {handle: (*s).noteRing},
		sysIOUringEnter: {kernelTimed: func(*s, *thread, int) CauseKind { return RingWait }, fragile: true},

		// Reaching a peer, which may be outside the tree.
		syscall.SYS_CONNECT: onFile(call{handle: reachesPeerAt(1)}),
		syscall.SYS_ACCEPT:  onFile(call{handle: (*s).accept}),
		syscall.SYS_ACCEPT4: onFile(call{handle: (*s).accept}),
		syscall.SYS_SENDTO:  onFile(call{handle: reachesPeerAt(4), when: when(nonNull(4))}),
		syscall.SYS_SENDMSG: onFile(call{handle: (*s).sendMessage}),
		sysSendmmsg:         onFile(call{handle: (*s).sendMessage}),

		// Unlocking a new terminal, through which bytes can be on their way while every thread sleeps.
		syscall.SYS_IOCTL: {handle: (*s).noteInnerTerminal, when: when(oneOf(1, all, syscall.TIOCSPTLCK))},
		// Being a Go program.
		syscall.SYS_SCHED_GETAFFINITY: {handle: (*s).noteGoRuntime, when: when(oneOf(1, all, goAffinitySize))},
		// Tracing, which cannot work.
		syscall.SYS_PTRACE: {handle: (*s).noteTracer},
		syscall.SYS_CLONE:  {handle: (*s).noteTracer, when: when(anyBit(0, syscall.CLONE_UNTRACED))},
		// A process that made itself undumpable would read the virtual clock, and have timeouts that nobody may read.
		syscall.SYS_PRCTL: {pretended: true, when: when(oneOf(0, all, syscall.PR_SET_DUMPABLE), oneOf(1, all, 0))},
	}
	adaptCalls(calls)
	return calls
}
