package proc

import (
	"slices"
	"syscall"
)

// These have the same numbers on every architecture that is built.
const (
	sysPidfdSendSignal = 424
	sysPidfdOpen       = 434
)

// Tree is a program and all that descends from it. The calling process must be their subreaper, and have no other
// children.
type Tree struct {
	reader          Reader
	skipsCompanions bool
}

// NewTree follows a program, and its companions, that the caller has started.
func NewTree(int, ...int) *Tree { return &Tree{} }

// Members lists the tree, parents first.
func (t *Tree) Members() []int {
	pids := []int{syscall.Getpid()}
	for i := 0; i < len(pids); i++ {
		for _, tid := range t.reader.Threads(pids[i]) {
			pids = t.reader.AppendChildren(pids, pids[i], tid)
		}
	}
	if t.skipsCompanions {
		return slices.DeleteFunc(pids[1:], IsCompanion)
	}
	return pids[1:]
}

// Signal sends each signal to every member.
func (t *Tree) Signal(signals ...syscall.Signal) {
	members := t.Members()
	for _, pid := range members {
		signalIf(pid, signals, func() bool {
			stat := t.reader.Stat(pid, pid)
			if stat.State == 0 {
				// /proc can hide a process, but its parent still lists it.
				return slices.Contains(t.Members(), pid)
			}
			return stat.Parent == syscall.Getpid() || slices.Contains(members, stat.Parent)
		})
	}
}

// signalIf asks once more whether the process is the one meant: its number may have passed to a stranger since it was
// listed. A pidfd pins the process that is checked.
func signalIf(pid int, signals []syscall.Signal, meant func() bool) {
	pidfd, _, errno := syscall.Syscall(sysPidfdOpen, uintptr(pid), 0, 0)
	if errno == 0 {
		defer syscall.Close(int(pidfd))
	}
	if errno == syscall.ESRCH || !meant() {
		return
	}
	for _, signal := range signals {
		if errno == 0 {
			_, _, _ = syscall.Syscall6(sysPidfdSendSignal, pidfd, uintptr(signal), 0, 0, 0, 0)
		} else {
			_ = syscall.Kill(pid, signal)
		}
	}
}
