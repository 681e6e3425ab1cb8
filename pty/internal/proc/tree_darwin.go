// Package proc finds and signals the processes that descend from a launched program.
package proc

import (
	"maps"
	"slices"
	"syscall"
)

// Tree is a program and what is known to descend from it. macOS has no subreaper, so a process that left the
// program's session and lost its parent before a scan saw it is not found.
type Tree struct {
	// known maps members to their start times, which tell them from later owners of the same number.
	known map[int]syscall.Timeval
	// leaders are those of the program and its companions that still run. Once one has gone, a stranger may take the
	// number of its session.
	leaders []int
}

const zombie = 5

// NewTree follows a program, and its companions, that the caller has started.
func NewTree(program int, companions ...int) *Tree {
	return &Tree{leaders: append([]int{program}, companions...)}
}

// Members lists the tree. Call it as soon as the program has been reaped, to note what it left behind.
func (t *Tree) Members() []int {
	all := listProcesses()
	if len(all) == 0 {
		return nil
	}
	found := map[int]syscall.Timeval{}
	for count := -1; count != len(found); {
		count = len(found)
		for i := range all {
			pid, started := int(all[i].pid), all[i].started
			_, parentIsMember := found[int(all[i].parent)]
			knownStart, known := t.known[pid]
			if all[i].state != zombie && (parentIsMember || known && knownStart == started || t.inSession(pid)) {
				found[pid] = started
			}
		}
	}
	t.known = found
	t.leaders = slices.DeleteFunc(t.leaders, func(leader int) bool {
		_, running := found[leader]
		return !running
	})
	return slices.Sorted(maps.Keys(found))
}

func (t *Tree) inSession(pid int) bool {
	if len(t.leaders) == 0 || pid == 0 {
		return false
	}
	session, err := syscall.Getsid(pid)
	return err == nil && slices.Contains(t.leaders, session)
}

// Signal sends each signal to every member.
func (t *Tree) Signal(signals ...syscall.Signal) {
	for _, pid := range t.Members() {
		for _, signal := range signals {
			_ = syscall.Kill(pid, signal)
		}
	}
}
