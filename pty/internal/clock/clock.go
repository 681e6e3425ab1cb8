// Package clock runs a process tree on a virtual clock. It works on Linux on amd64 and arm64; elsewhere there are
// only its types.
//
// The keeper runs a Supervisor, which traces the tree. The server steers it through a Page of shared memory, from which
// the tree also reads the time. docs/internals/clock.md explains the method, and calls.go lists every system call
// that it knows.
//
// It must not import os, fmt, strings or bytes; see package keeper.
package clock

import (
	"math"
	"time"
)

// Never is later than every timer.
const Never = time.Duration(math.MaxInt64)

const (
	// The clock moves by whole milliseconds. That bounds the number of steps, and hides what readings add (see readings.go).
	grain = time.Millisecond
	// A timer that is due this soon after a whole millisecond belongs to it. It is late only by the readings before it was
	// set. A frame at 60 a second, which can be a third of a millisecond past, is not.
	slack = 300 * time.Microsecond
)

// instant is the millisecond that a time belongs to. The server sees no finer times.
func instant(t time.Duration) time.Duration {
	if t == Never {
		return Never
	}
	return t.Truncate(grain)
}

func roundUp(t time.Duration) time.Duration {
	if t > Never-grain {
		return Never
	}
	return (t + grain - 1) / grain * grain
}

// after adds a length to a time, and stops at Never.
func after(start, length time.Duration) time.Duration {
	return start + min(length, Never-max(start, 0))
}

// Goal is where an advance ends: on a whole millisecond, like the timers that are due by then.
func Goal(start, length time.Duration) time.Duration {
	if length <= 0 {
		return start
	}
	return roundUp(after(start, length))
}

// Order asks for the next rest that is at or after Until, or that follows output which has not been seen. Unless the
// server is Watching, that is only output to which the terminal replied.
type Order struct {
	Until       time.Duration
	OutputsSeen uint64
	Watching    bool
}

// Rest is a moment at which every thread was asleep, and the terminal held no output.
type Rest struct {
	At, NextTimer time.Duration
	// Inputs and Outputs count what had passed through the terminal.
	Inputs, Outputs uint64
}

// Timer is an armed timer of the tree.
type Timer struct {
	// TID is the thread that waits, or the process that owns an alarm, a POSIX timer or a timerfd.
	TID int
	// Set is when it was armed.
	Set, Due time.Duration
}

// Unsupported says why a program cannot run on the virtual clock.
type Unsupported uint32

// The reasons.
const (
	TracingDenied Unsupported = iota + 1
	FilterDenied
	Not64Bit
	Privileged
	Unreadable
	UnknownVDSO
)

func (u Unsupported) Error() string {
	switch u {
	case TracingDenied:
		return "this system does not let the program be traced (ptrace is denied, or a debugger already follows it)"
	case FilterDenied:
		return "this system does not let the program's system calls be filtered (seccomp is denied)"
	case Not64Bit:
		return "the program is a 32-bit program"
	case Privileged:
		return "the program is setuid or setgid, or has file capabilities, and would lose those rights"
	case Unreadable:
		return "the program's memory cannot be read, as when its file may be run but not read"
	}
	return "this kernel's code for reading the time (the vDSO) is missing or cannot be replaced"
}
