//go:build linux && amd64

package clock

import "syscall"

// Package syscall was frozen before these.
const (
	sysProcessVMReadv  = 310
	sysProcessVMWritev = 311
	sysSendmmsg        = 307
	sysMemfdCreate     = 319
	sysIOPgetevents    = 333
	sysIOUringSetup    = 425
	sysIOUringEnter    = 426
	sysPidfdOpen       = 434
	sysClone3          = 435
	sysPidfdGetfd      = 438
	sysEpollPwait2     = 441
	sysFutexWaitv      = 449
	sysFutexWait       = 455
)

// call is what is known of a system call.
type call struct {
	// handle is run when a thread enters the call with arguments that meet every condition. It must resume the thread.
	handle func(*Supervisor, *thread)
	when   []condition
	// pretended makes the call succeed without being made, under the same conditions.
	pretended bool

	// kernelTimed says whether a thread that sleeps in the call has a timeout that cannot be taken over.
	kernelTimed func(s *Supervisor, t *thread, fd int) bool
	// fragile calls fail with EINTR for any signal that wakes them. A traced thread is woken even by one that it ignores.
	fragile bool
}

// knownCalls is the table of system calls. All others go to the kernel unseen, at full speed.
func knownCalls() map[uint64]call {
	type s = Supervisor
	const all = ^uint32(0)
	when := func(conditions ...condition) []condition { return conditions }
	// waits is a call whose timeout needs no more than a description.
	waits := func(t timeout, fragile bool) call {
		given := nonNull(t.arg)
		if t.unit == inMilliseconds {
			given = positive(t.arg)
		}
		return call{handle: func(s *Supervisor, caller *thread) { s.beginWait(caller, t) }, when: when(given), fragile: fragile}
	}
	const sturdy, fragile = false, true
	// onFile is a call that may wait on a terminal's or a socket's own timeout.
	onFile := func(c call) call {
		c.kernelTimed, c.fragile = (*s).fileHasTimeout, true
		return c
	}
	transfers := onFile(call{})

	return map[uint64]call{
		// Reading the time. Most reads go to the vDSO instead.
		syscall.SYS_CLOCK_GETTIME: {handle: (*s).clockGettime, when: when(
			oneOf(0, all, clockRealtime, clockMonotonic, clockMonotonicRaw, clockRealtimeCoarse, clockMonotonicCoarse,
				clockBoottime, clockRealtimeAlarm, clockBoottimeAlarm, clockTAI),
			differs(2, realClockMark))},
		syscall.SYS_GETTIMEOFDAY: {handle: (*s).gettimeofday},
		syscall.SYS_TIME:         {handle: (*s).time},
		syscall.SYS_TIMES:        {handle: (*s).times},

		// Waiting with a timeout.
		syscall.SYS_NANOSLEEP:       waits(timeout{arg: 0, sleeps: true}, sturdy),
		syscall.SYS_CLOCK_NANOSLEEP: {handle: (*s).clockNanosleep},
		syscall.SYS_POLL:            waits(timeout{arg: 2, unit: inMilliseconds}, sturdy),
		syscall.SYS_PPOLL:           waits(timeout{arg: 2, countsDown: true}, sturdy),
		syscall.SYS_SELECT:          waits(timeout{arg: 4, unit: inTimeval, countsDown: true, hasSets: true}, sturdy),
		syscall.SYS_PSELECT6:        waits(timeout{arg: 4, countsDown: true, hasSets: true}, sturdy),
		syscall.SYS_EPOLL_WAIT:      waits(timeout{arg: 3, unit: inMilliseconds}, fragile),
		syscall.SYS_EPOLL_PWAIT:     waits(timeout{arg: 3, unit: inMilliseconds}, fragile),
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
		syscall.SYS_ALARM:            {handle: (*s).alarm},
		syscall.SYS_SETITIMER:        {handle: (*s).setitimer, when: when(oneOf(0, all, itimerReal))},
		syscall.SYS_GETITIMER:        {handle: (*s).getitimer, when: when(oneOf(0, all, itimerReal))},
		syscall.SYS_TIMER_CREATE:     {handle: (*s).timerCreate},
		syscall.SYS_TIMER_SETTIME:    {handle: onPOSIXTimer((*s).timerSettime)},
		syscall.SYS_TIMER_GETTIME:    {handle: onPOSIXTimer((*s).timerGettime)},
		syscall.SYS_TIMER_GETOVERRUN: {handle: onPOSIXTimer((*s).timerGetoverrun)},
		syscall.SYS_TIMER_DELETE:     {handle: onPOSIXTimer((*s).timerDelete)},
		syscall.SYS_TIMERFD_SETTIME:  {handle: (*s).timerfdSettime},
		syscall.SYS_TIMERFD_GETTIME:  {handle: (*s).timerfdGettime},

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
		sysIOUringEnter: {kernelTimed: func(*s, *thread, int) bool { return true }, fragile: true},

		// Reaching a peer, which may be outside the tree.
		syscall.SYS_CONNECT: onFile(call{handle: (*s).connect}),
		syscall.SYS_ACCEPT:  onFile(call{handle: (*s).accept}),
		syscall.SYS_ACCEPT4: onFile(call{handle: (*s).accept}),
		syscall.SYS_SENDTO:  onFile(call{handle: (*s).connect, when: when(nonNull(4))}),
		syscall.SYS_SENDMSG: onFile(call{handle: (*s).sendMessage}),
		sysSendmmsg:         onFile(call{handle: (*s).sendMessage}),

		// Unlocking a new terminal, through which bytes can be on their way while every thread sleeps.
		syscall.SYS_IOCTL: {handle: (*s).noteInnerTerminal, when: when(oneOf(1, all, syscall.TIOCSPTLCK))},
		// Being a Go program.
		syscall.SYS_SCHED_GETAFFINITY: {handle: (*s).noteGoRuntime, when: when(oneOf(1, all, goAffinitySize))},
		// A process that made itself undumpable would read the virtual clock, and have timeouts that nobody may read.
		syscall.SYS_PRCTL: {pretended: true, when: when(oneOf(0, all, syscall.PR_SET_DUMPABLE), oneOf(1, all, 0))},
	}
}
