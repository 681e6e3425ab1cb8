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

func isStopped(pid int) bool {
	var reader proc.Reader
	if state := reader.Stat(pid, pid).State; state != 't' {
		return state == 'T'
	}
	// A traced process has this state when it is stopped, and also for a moment at each call that is trapped.
	before := string(reader.Task(pid, pid, "schedstat"))
	pauseBriefly(20 * time.Millisecond)
	return reader.Stat(pid, pid).State == 't' && string(reader.Task(pid, pid, "schedstat")) == before
}
