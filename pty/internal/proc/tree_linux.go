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
type Tree struct{ reader Reader }

// NewTree follows a program that the caller has started.
func NewTree(int) *Tree { return &Tree{} }

// Members lists the tree, parents first.
func (t *Tree) Members() []int {
	pids := []int{syscall.Getpid()}
	for i := 0; i < len(pids); i++ {
		for _, tid := range t.reader.Threads(pids[i]) {
			pids = t.reader.AppendChildren(pids, pids[i], tid)
		}
	}
	return pids[1:]
}

// Signal sends each signal to every member.
func (t *Tree) Signal(signals ...syscall.Signal) {
	members := t.Members()
	for _, pid := range members {
		// The number may have passed to a stranger since it was listed. A pidfd pins the process that is checked.
		pidfd, _, errno := syscall.Syscall(sysPidfdOpen, uintptr(pid), 0, 0)
		if parent := t.reader.Stat(pid, pid).Parent; parent == syscall.Getpid() || slices.Contains(members, parent) {
			for _, signal := range signals {
				if errno == 0 {
					_, _, _ = syscall.Syscall6(sysPidfdSendSignal, pidfd, uintptr(signal), 0, 0, 0, 0)
				} else if errno != syscall.ESRCH {
					_ = syscall.Kill(pid, signal)
				}
			}
		}
		if errno == 0 {
			_ = syscall.Close(int(pidfd))
		}
	}
}
