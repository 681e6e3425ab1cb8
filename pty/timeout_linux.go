package pty

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	futexWait          = 0
	futexWaitBitset    = 9
	futexCommandMask   = 0x7f
	futexClockRealtime = 0x100
)

// blockedCall is a system call that a thread sleeps in.
type blockedCall struct {
	tid    int
	number int
	args   [6]uint64
}

func parseCall(tid int, syscallFile []byte) (call blockedCall, known bool) {
	call.tid = tid
	fields := strings.Fields(string(syscallFile))
	if len(fields) <= 1+len(call.args) {
		return call, false
	}
	// A 32-bit program has other numbers for its calls, and other layouts. Its stack gives it away.
	if stack, _ := strconv.ParseUint(fields[1+len(call.args)], 0, 64); stack <= math.MaxUint32 {
		return call, false
	}
	call.number, _ = strconv.Atoi(fields[0])
	for i := range call.args {
		call.args[i], _ = strconv.ParseUint(fields[i+1], 0, 64)
	}
	return call, true
}

// watchesFiles says whether the call may wait on more than the standard streams.
func (c blockedCall) watchesFiles() bool {
	switch c.number {
	case sysEpollWait, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2, sysPoll, unix.SYS_PPOLL:
		return true
	case sysSelect, unix.SYS_PSELECT6:
		return int32(c.args[0]) > 3
	case unix.SYS_READ:
		return int32(c.args[0]) > 2
	}
	return false
}

func (c blockedCall) isRead() bool { return c.number == unix.SYS_READ || c.number == unix.SYS_READV }

func (c blockedCall) isPlainSleep(left time.Duration) bool {
	// Go's monitor thread sleeps up to this long whenever the program has run, which is not the program's own doing.
	const monitorSleep = 10 * time.Millisecond
	switch c.number {
	case unix.SYS_NANOSLEEP:
		return left > monitorSleep
	case sysSelect, unix.SYS_PSELECT6:
		return int32(c.args[0]) == 0
	case sysPoll, unix.SYS_PPOLL:
		return uint32(c.args[1]) == 0
	}
	return c.number == unix.SYS_CLOCK_NANOSLEEP
}

// hasDeadline says whether the call names the time at which it ends, and not a length.
func (c blockedCall) hasDeadline() bool {
	return c.number == unix.SYS_CLOCK_NANOSLEEP && c.args[1]&unix.TIMER_ABSTIME != 0 ||
		c.number == unix.SYS_FUTEX && c.args[1]&futexCommandMask == futexWaitBitset
}

// timeLeft gives the most that the thread may sleep, if that is known.
func (c blockedCall) timeLeft() (time.Duration, bool) {
	switch c.number {
	case sysPoll:
		return milliseconds(c.args[2]), true
	case sysEpollWait, unix.SYS_EPOLL_PWAIT:
		return milliseconds(c.args[3]), true
	case sysSelect:
		return c.readDuration(c.args[4], time.Microsecond)
	case unix.SYS_PSELECT6:
		return c.readDuration(c.args[4], time.Nanosecond)
	case unix.SYS_PPOLL, unix.SYS_RT_SIGTIMEDWAIT:
		return c.readDuration(c.args[2], time.Nanosecond)
	case unix.SYS_EPOLL_PWAIT2:
		return c.readDuration(c.args[3], time.Nanosecond)
	case unix.SYS_NANOSLEEP:
		return c.readDuration(c.args[0], time.Nanosecond)
	case unix.SYS_CLOCK_NANOSLEEP:
		if c.hasDeadline() {
			return c.readDeadline(c.args[2], int32(c.args[0]))
		}
		return c.readDuration(c.args[2], time.Nanosecond)
	case unix.SYS_FUTEX:
		return c.futexTimeLeft()
	case unix.SYS_RESTART_SYSCALL:
		// An interrupted sleep goes on, and only the kernel knows which.
		return 0, false
	}
	return forever, true
}

func (c blockedCall) futexTimeLeft() (time.Duration, bool) {
	switch operation := c.args[1]; {
	case operation&futexCommandMask == futexWait:
		return c.readDuration(c.args[3], time.Nanosecond)
	case operation&futexCommandMask != futexWaitBitset:
		return forever, true
	case operation&futexClockRealtime != 0:
		return c.readDeadline(c.args[3], unix.CLOCK_REALTIME)
	}
	return c.readDeadline(c.args[3], unix.CLOCK_MONOTONIC)
}

func milliseconds(argument uint64) time.Duration {
	if int32(argument) < 0 {
		return forever
	}
	return time.Duration(int32(argument)) * time.Millisecond
}

// readDuration reads a timespec or timeval from the thread's memory.
func (c blockedCall) readDuration(address uint64, fraction time.Duration) (time.Duration, bool) {
	if address == 0 {
		return forever, true
	}
	var value [2]int64
	local := unix.Iovec{Base: (*byte)(unsafe.Pointer(&value))}
	local.SetLen(int(unsafe.Sizeof(value)))
	remote := unix.RemoteIovec{Base: uintptr(address), Len: int(unsafe.Sizeof(value))}
	if _, err := unix.ProcessVMReadv(c.tid, []unix.Iovec{local}, []unix.RemoteIovec{remote}, 0); err != nil {
		return 0, false
	}
	if value[0] >= int64(forever/time.Second) {
		return forever, true
	}
	return time.Duration(value[0])*time.Second + time.Duration(value[1])*fraction, true
}

func (c blockedCall) readDeadline(address uint64, clock int32) (time.Duration, bool) {
	deadline, known := c.readDuration(address, time.Nanosecond)
	if deadline == forever {
		return forever, known
	}
	var now unix.Timespec
	if !known || unix.ClockGettime(clock, &now) != nil {
		return 0, false
	}
	return deadline - time.Duration(now.Nano()), true
}
