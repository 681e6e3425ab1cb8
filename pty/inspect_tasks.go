package pty

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"time"
)

// task is what macOS shows of a process: sums over its threads, and nothing of what they wait for.
type task struct {
	threads int
	// running counts the threads that are on a core or ready for one.
	running int
	// switches grows whenever a thread is scheduled.
	switches int
}

// taskTable is the kernel's side of a taskInspector, which is apart from it so that it can be tested on any system.
type taskTable interface {
	children(pid int) []int
	group(leader int) []int
	// task fails with fs.ErrPermission for another user's process, and otherwise for one that has ended.
	task(pid int) (task, error)
}

// taskInspector takes each process for one thread. It sees no timers, so it assumes one as blindInspector does.
type taskInspector struct {
	blindInspector
	table   taskTable
	program int
}

func (in taskInspector) sleepers(all bool) (threads []thread, allAsleep bool) {
	// Without a subreaper, an orphan can be found only by its group.
	pids, allAsleep := appendNew([]int{in.program}, in.table.group(in.program)), true
	for i := 0; i < len(pids) && (all || allAsleep); i++ {
		pid := pids[i]
		switch now, err := in.table.task(pid); {
		case errors.Is(err, fs.ErrPermission):
			threads = append(threads, thread{pid: pid, tid: pid})
		case err != nil:
			// A program that has just died is busy until its exit is reported.
			allAsleep = allAsleep && pid != in.program
		case now.running > 0:
			allAsleep = false
		default:
			threads = append(threads, thread{pid: pid, tid: pid, stamp: strconv.Itoa(now.switches)})
		}
		pids = appendNew(pids, in.table.children(pid))
	}
	return threads, allAsleep
}

func appendNew(pids, more []int) []int {
	for _, pid := range more {
		if !slices.Contains(pids, pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// showsThisProcess tests a table on what is known: this process has a parent, a thread that runs and others that sleep,
// and is scheduled again after a pause.
func showsThisProcess(table taskTable) bool {
	const tries = 50
	self := os.Getpid()
	first, err := table.task(self)
	if err != nil || first.running < 1 || !slices.Contains(table.children(os.Getppid()), self) {
		return false
	}
	for range tries {
		<-time.After(time.Millisecond)
		if now, err := table.task(self); err == nil && now.running >= 1 && now.running < now.threads && now.switches > first.switches {
			return true
		}
	}
	return false
}
