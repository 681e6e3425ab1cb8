//go:build unix

package pty

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"syscall"

	creack "github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// A cell's size in pixels, from which programs scale pictures. The emulator reports the same.
const cellWidth, cellHeight = 8, 16

// terminal is a pseudo-terminal.
type terminal struct {
	// master does not block, so that a Close can end its reads.
	master *os.File
	// slave blocks, as programs expect. It is held only to ask about the input queue, and until release, since holding it
	// hides the end of output.
	slave    *os.File
	released atomic.Bool
}

func openTerminal(width, height int) (*terminal, error) {
	master, slave, err := openPair(width, height)
	return &terminal{master: master, slave: slave}, err
}

func openPair(width, height int) (master, slave *os.File, err error) {
	opened, openedSlave, err := creack.Open()
	if errors.Is(err, noFreeTerminal) {
		return nil, nil, fmt.Errorf("the system has no free pseudo-terminal: %w", err)
	}
	if err != nil {
		return nil, nil, err
	}
	defer opened.Close()
	defer openedSlave.Close()
	if master, err = reopen(opened, true); err != nil {
		return nil, nil, err
	}
	if slave, err = reopen(openedSlave, false); err != nil {
		return nil, nil, errors.Join(err, master.Close())
	}
	if err = errors.Join(setSize(slave, width, height), enableUTF8(slave)); err != nil {
		return nil, nil, errors.Join(err, master.Close(), slave.Close())
	}
	return master, slave, nil
}

// reopen gives a file in a known blocking mode, whatever calls of Fd did to the original.
func reopen(file *os.File, nonblocking bool) (*os.File, error) {
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("dup", err)
	}
	if err := unix.SetNonblock(fd, nonblocking); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), file.Name()), nil
}

// control runs use on a file's descriptor without changing its mode, and fails if the file is closed.
func control(file *os.File, use func(fd int) error) error {
	conn, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var useErr error
	if err := conn.Control(func(fd uintptr) { useErr = use(int(fd)) }); err != nil {
		return err
	}
	return useErr
}

func setSize(end *os.File, width, height int) error {
	return control(end, func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{
			Col: uint16(width), Row: uint16(height), Xpixel: uint16(width * cellWidth), Ypixel: uint16(height * cellHeight),
		})
	})
}

// enableUTF8 makes Backspace take a whole character in canonical mode.
func enableUTF8(end *os.File) error {
	return control(end, func(fd int) error {
		settings, err := unix.IoctlGetTermios(fd, getTermios)
		if err != nil {
			return err
		}
		settings.Iflag |= unix.IUTF8
		return unix.IoctlSetTermios(fd, setTermios, settings)
	})
}

// release follows the program's exit. It ends a waiting write, and lets the end of output come.
func (t *terminal) release() {
	t.released.Store(true)
	t.interruptWrite()
	_ = t.slave.Close()
}

func (t *terminal) resize(width, height int) error { return setSize(t.master, width, height) }

func (t *terminal) signal(signal syscall.Signal) error {
	return control(t.master, func(fd int) error {
		group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		if err != nil {
			return err
		}
		// 0 and 1 would mean our own group and every process.
		if group <= 1 {
			return ErrExited
		}
		return unix.Kill(-group, signal)
	})
}

func (t *terminal) discipline() Discipline {
	var discipline Discipline
	_ = control(t.master, func(fd int) error {
		settings, err := unix.IoctlGetTermios(fd, getTermios)
		if err == nil {
			discipline = Discipline{
				Canonical: settings.Lflag&unix.ICANON != 0, Echo: settings.Lflag&unix.ECHO != 0, MaxLine: maxCanonicalLine,
			}
		}
		return err
	})
	return discipline
}

func (t *terminal) hasUnreadInput() bool {
	unread := false
	_ = control(t.slave, func(fd int) error {
		// Polling makes the kernel deliver input that is still on its way, and sees a pending end-of-file.
		poll := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		_, err := unix.Poll(poll, 0)
		queued, _ := unix.IoctlGetInt(fd, inputQueueLength)
		// A terminal that was hung up polls as readable for good.
		readable := poll[0].Revents&(unix.POLLIN|unix.POLLHUP) == unix.POLLIN
		unread = errors.Is(err, unix.EINTR) || readable || queued > 0
		return nil
	})
	return unread
}

func (t *terminal) refusesOutput() bool {
	poll := []unix.PollFd{{Events: unix.POLLOUT}}
	return control(t.slave, func(fd int) error {
		poll[0].Fd = int32(fd)
		_, err := unix.Poll(poll, 0)
		return err
	}) == nil && poll[0].Revents == 0
}

// foregroundGroup is not positive if there is none.
func (t *terminal) foregroundGroup() (leader int) {
	_ = control(t.master, func(fd int) (err error) {
		leader, err = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err
	})
	return leader
}

func (t *terminal) isStopped(program int) bool {
	leader := t.foregroundGroup()
	return isStopped(program) || leader > 0 && isStopped(leader)
}
