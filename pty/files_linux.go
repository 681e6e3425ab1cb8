package pty

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A server with thousands of connections must not make every key slow. Timers and terminals are opened early.
const maxFilesInspected = 128

// fileTimers looks through the open files of a sleeping thread for work that no system call's arguments show. That includes
// bytes on their way through a terminal of its own. The process itself shows no files once its main thread has left.
func (in *procInspector) fileTimers(t thread) []timer {
	var timers []timer
	files := in.reader.Files(t.tid)
	for _, fd := range files[:min(len(files), maxFilesInspected)] {
		switch name := fileName(t, fd); {
		case name == "anon_inode:[timerfd]":
			if left := timerfdLeft(in.reader.Task(t.pid, t.tid, "fdinfo/"+strconv.Itoa(fd))); left < forever {
				// No thread has this ID.
				timers = append(timers, timer{thread: thread{pid: t.pid, tid: -fd}, left: left, countsDown: true})
			}
		case in.nested && (name == "/dev/ptmx" || strings.HasPrefix(name, "/dev/pts/")):
			// Containers often forbid this, which leaves the quiet window.
			if err := borrow(t.pid, fd, flushTerminal); err != nil {
				timers = append(timers, timer{})
			}
		}
	}
	return timers
}

// fileName is cut short, since only the names of special files matter.
func fileName(t thread, fd int) string {
	var buffer [32]byte
	n, _ := unix.Readlink("/proc/"+strconv.Itoa(t.tid)+"/fd/"+strconv.Itoa(fd), buffer[:])
	return string(buffer[:max(n, 0)])
}

// readTimeout is how long a read may wait, which a terminal's settings can limit (VTIME).
func (in *procInspector) readTimeout(t thread, fd int) time.Duration {
	left := forever
	ask := func(terminal int) error {
		settings, err := unix.IoctlGetTermios(terminal, getTermios)
		if err == nil && settings.Lflag&unix.ICANON == 0 && settings.Cc[unix.VMIN] == 0 && settings.Cc[unix.VTIME] != 0 {
			left = time.Duration(settings.Cc[unix.VTIME]) * time.Second / 10
		}
		return err
	}
	if name := fileName(t, fd); name != "/dev/tty" && (!strings.HasPrefix(name, "/dev/pts/") || name == "/dev/pts/ptmx") {
		return forever
	}
	if in.nested {
		_ = borrow(t.pid, fd, ask)
	} else {
		_ = control(in.terminal.master, ask)
	}
	return left
}

func timerfdLeft(info []byte) time.Duration {
	_, value, _ := bytes.Cut(info, []byte("it_value:"))
	var seconds, nanoseconds int64
	if _, err := fmt.Sscanf(string(value), " (%d, %d)", &seconds, &nanoseconds); err != nil || seconds+nanoseconds == 0 || seconds >= int64(forever/time.Second) {
		return forever
	}
	return time.Duration(seconds)*time.Second + time.Duration(nanoseconds)
}

// flushTerminal makes the kernel deliver what is on its way to one end of a terminal, which wakes its reader. Until then
// the writer and the reader are both asleep. Polling takes nothing from them.
func flushTerminal(terminal int) error {
	_, err := unix.Poll([]unix.PollFd{{Fd: int32(terminal), Events: unix.POLLIN}}, 0)
	return err
}

// borrow runs use on a descriptor for one of a process's open files.
func borrow(pid, fd int, use func(fd int) error) error {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return err
	}
	borrowed, err := unix.PidfdGetfd(process, fd, 0)
	if err == nil {
		err = errors.Join(use(borrowed), unix.Close(borrowed))
	}
	return errors.Join(err, unix.Close(process))
}
