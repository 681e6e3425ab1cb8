package pty

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	getTermios       = unix.TIOCGETA
	setTermios       = unix.TIOCSETA
	inputQueueLength = 0x4004667f // FIONREAD
	maxCanonicalLine = 1023
	noFreeTerminal   = unix.ENXIO
)

func ownExecutable() (string, error) { return os.Executable() }

func pauseBriefly(d time.Duration) { <-time.After(d) }

func isStopped(pid int) bool {
	const stopped = 4 // SSTOP
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat == stopped
}
