package pty

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

const (
	getTermios       = unix.TCGETS
	setTermios       = unix.TCSETS
	inputQueueLength = unix.TIOCINQ
	maxCanonicalLine = 4095
	noFreeTerminal   = unix.ENOSPC
)

// ownExecutable still works after the binary on disk was replaced or removed.
func ownExecutable() (string, error) { return "/proc/self/exe", nil }

// pauseBriefly waits for less than the millisecond that Go's timers round up to on Linux.
func pauseBriefly(d time.Duration) {
	duration := unix.NsecToTimespec(int64(d))
	_ = unix.Nanosleep(&duration, nil)
}

// isStopped also covers a traced process, whose state is t.
func isStopped(pid int) bool {
	state := new(proc.Reader).Stat(pid, pid).State
	return state == 'T' || state == 't'
}
