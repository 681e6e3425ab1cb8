package main

import (
	"time"

	"golang.org/x/sys/unix"
)

// This architecture lacks some calls. A number that is not in use gives ENOSYS, and the others are made as libc does.
const sysPoll, sysSelect, sysEpollWait = 9999, 9999, 9999

func alarm(seconds int) int {
	old, err := unix.Setitimer(unix.ItimerReal, unix.MakeItimerval(0, time.Duration(seconds)*time.Second))
	must(err)
	return int(time.Duration(old.Value.Nano()).Round(time.Second).Seconds())
}

func wholeSeconds() (result, stored int64) { return time.Now().Unix(), time.Now().Unix() }

// timeOfDayByVDSO makes a system call, since Go uses the vDSO only for clock_gettime here.
func timeOfDayByVDSO() (now unix.Timeval) {
	must(unix.Gettimeofday(&now))
	return now
}
