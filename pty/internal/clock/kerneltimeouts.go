//go:build linux && (amd64 || arm64)

package clock

import (
	"syscall"
	"time"
	"unsafe"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

const (
	soRcvtimeoNew = 66
	soSndtimeoNew = 67
)

func (s *Supervisor) noteSocketTimeout(t *thread) {
	var length splitTime
	if t.read(t.arg(3), bytesOf(&length)) && length != (splitTime{}) {
		s.uses.socketTimeouts, t.process.stopsAtEveryCall = true, !restartsAtSignal
	}
	t.proceed()
}

func (*Supervisor) noteRing(t *thread) {
	t.process.hasRing = true
	t.proceed()
}

// fileTimeout names the timeout by which a wait on the file may end.
func (s *Supervisor) fileTimeout(t *thread, fd int) CauseKind {
	name := proc.FileName(t.tid, fd)
	_, isSocket := proc.SocketInode(name)
	switch {
	case isTerminalSlave(name):
		var timeout time.Duration
		check := func(fd int) { timeout = proc.TerminalTimeout(fd) }
		if t.process.borrow(fd, check) != 0 {
			check(s.files.Terminal)
		}
		if timeout != proc.Forever {
			return TerminalTimeout
		}
	case isSocket && s.uses.socketTimeouts:
		timed := true
		_ = t.process.borrow(fd, func(fd int) {
			timed = socketHasTimeout(fd, syscall.SO_RCVTIMEO) || socketHasTimeout(fd, syscall.SO_SNDTIMEO)
		})
		if timed {
			return SocketTimeout
		}
	}
	return NoCause
}

func socketHasTimeout(fd int, option uintptr) bool {
	var length splitTime
	size := uint32(unsafe.Sizeof(length))
	_, _, _ = syscall.RawSyscall6(syscall.SYS_GETSOCKOPT,
		uintptr(fd), syscall.SOL_SOCKET, option, uintptr(unsafe.Pointer(&length)), uintptr(unsafe.Pointer(&size)), 0)
	return length != splitTime{}
}
