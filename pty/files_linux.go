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

// fileTimers looks through the open files of a sleeping process for work that no system call's arguments show.
// With nested, that includes bytes on their way through a terminal of its own.
func (in *procInspector) fileTimers(pid int, nested bool) []timer {
	var timers []timer
	var buffer [32]byte
	folder := "/proc/" + strconv.Itoa(pid) + "/fd/"
	files := in.reader.Files(pid)
	for _, fd := range files[:min(len(files), maxFilesInspected)] {
		n, _ := unix.Readlink(folder+strconv.Itoa(fd), buffer[:])
		switch name := string(buffer[:max(n, 0)]); {
		case name == "anon_inode:[timerfd]":
			if left := timerfdLeft(in.reader.Task(pid, pid, "fdinfo/"+strconv.Itoa(fd))); left < forever {
				// No thread has this ID.
				timers = append(timers, timer{thread: thread{pid: pid, tid: -fd}, left: left, countsDown: true})
			}
		case nested && (name == "/dev/ptmx" || strings.HasPrefix(name, "/dev/pts/")):
			// Containers often forbid this, which leaves the quiet window.
			if err := flushTerminal(pid, fd); err != nil {
				timers = append(timers, timer{})
			}
		}
	}
	return timers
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
func flushTerminal(pid, fd int) error {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return err
	}
	terminal, err := unix.PidfdGetfd(process, fd, 0)
	if err == nil {
		_, err = unix.Poll([]unix.PollFd{{Fd: int32(terminal), Events: unix.POLLIN}}, 0)
		err = errors.Join(err, unix.Close(terminal))
	}
	return errors.Join(err, unix.Close(process))
}
