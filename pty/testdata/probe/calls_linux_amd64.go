package main

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const sysPoll, sysSelect, sysEpollWait = unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_WAIT

func alarm(seconds int) int { return int(made(unix.SYS_ALARM, uintptr(seconds))) }

// wholeSeconds gives the date twice: as the result of a call, and in memory.
func wholeSeconds() (result, stored int64) {
	result = int64(made(unix.SYS_TIME, address(&stored)))
	return result, stored
}

func timeOfDayByVDSO() (now unix.Timeval) {
	must(syscall.Gettimeofday((*syscall.Timeval)(unsafe.Pointer(&now))))
	return now
}
