//go:build linux && amd64

package clock

import (
	"syscall"
	"unsafe"
)

const (
	soRcvtimeoNew = 66
	soSndtimeoNew = 67
)

func (s *Supervisor) noteSocketTimeout(t *thread) {
	var length splitTime
	if t.read(t.arg(3), bytesOf(&length)) && length != (splitTime{}) {
		s.usesSocketTimeouts = true
	}
	t.proceed()
}

func (*Supervisor) noteRing(t *thread) {
	t.process.hasRing = true
	t.proceed()
}

// fileHasTimeout says whether a wait on the file may end by itself.
func (s *Supervisor) fileHasTimeout(t *thread, fd int) bool {
	switch name := linkTarget(t.filePath(fd)); {
	case isTerminalSlave(name):
		var timed bool
		check := func(fd int) { timed = terminalHasTimeout(fd) }
		if t.process.borrow(fd, check) != 0 {
			check(s.files.Terminal)
		}
		return timed
	case isSocket(name) && s.usesSocketTimeouts:
		timed := true
		_ = t.process.borrow(fd, func(fd int) {
			timed = socketHasTimeout(fd, syscall.SO_RCVTIMEO) || socketHasTimeout(fd, syscall.SO_SNDTIMEO)
		})
		return timed
	}
	return false
}

func terminalHasTimeout(fd int) bool {
	var settings syscall.Termios
	// With a minimum of one byte, the timer between bytes never starts.
	return ioctl(fd, syscall.TCGETS, &settings) && settings.Lflag&syscall.ICANON == 0 &&
		settings.Cc[syscall.VTIME] != 0 && settings.Cc[syscall.VMIN] != 1
}

func socketHasTimeout(fd int, option uintptr) bool {
	var length splitTime
	size := uint32(unsafe.Sizeof(length))
	_, _, _ = syscall.RawSyscall6(syscall.SYS_GETSOCKOPT,
		uintptr(fd), syscall.SOL_SOCKET, option, uintptr(unsafe.Pointer(&length)), uintptr(unsafe.Pointer(&size)), 0)
	return length != splitTime{}
}
