package pty

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

// task is what macOS shows of a process: sums over its threads, and nothing of what they wait for.
type task struct {
	threads int
	// running counts the threads that are on a core or ready for one.
	running int
	// switches grows whenever a thread is scheduled.
	switches int
	used     time.Duration
	// These are known of another user's process too.
	name          string
	parent, group int
}

// taskTable is the kernel's side of a taskInspector, which is apart from it so that it can be tested on any system.
type taskTable interface {
	children(pid int) []int
	group(leader int) []int
	// task fails with fs.ErrPermission for another user's process, and otherwise for one that has ended.
	task(pid int) (task, error)
}

// taskInspector takes each process for one thread. It sees nothing of what they wait for.
type taskInspector struct {
	table   taskTable
	program int
	// companions lists the processes that were started beside the program, and foreground gives the terminal's group.
	companions []int
	foreground func() int
}

func (in taskInspector) list(whole bool) (found pass) {
	foreground := in.foreground()
	// Without a subreaper, an orphan can be found only by its group.
	for _, pid := range in.withDescendants(appendNew([]int{in.program}, in.table.group(in.program))) {
		now, thread, lives := in.read(pid)
		// A program that has just died is busy until its exit is reported.
		found.busy = found.busy || thread.State == judge.Running || !lives && pid == in.program
		if found.busy && !whole {
			return pass{busy: true}
		}
		if lives {
			found.threads, found.used = append(found.threads, thread), found.used+now.used
			found.members = append(found.members, member{pid, now.parent, now.name, now.group == foreground})
		}
	}
	for _, pid := range in.withDescendants(slices.Clone(in.companions)) {
		if now, thread, lives := in.read(pid); lives {
			found.companions = append(found.companions, thread)
			found.members = append(found.members, member{pid: pid, parent: now.parent, name: now.name})
		}
	}
	return found
}

func (in taskInspector) withDescendants(pids []int) []int {
	for i := 0; i < len(pids); i++ {
		pids = appendNew(pids, in.table.children(pids[i]))
	}
	return pids
}

func (in taskInspector) read(pid int) (now task, thread judge.Thread, lives bool) {
	now, err := in.table.task(pid)
	thread = judge.Thread{PID: pid, TID: pid}
	if err != nil {
		return now, thread, errors.Is(err, fs.ErrPermission)
	}
	if thread.Runs = uint64(now.switches); now.running > 0 {
		thread.State = judge.Running
	}
	return now, thread, true
}

func (taskInspector) readWaits(threads []judge.Thread) ([]judge.Thread, []judge.Connection) {
	for i := range threads {
		threads[i].Waits = judge.Unseen
	}
	return append(threads, blindThread), nil
}

func (in taskInspector) describe(pid int) (string, time.Duration) {
	now, _ := in.table.task(pid)
	return now.name, now.used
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
		now, err := table.task(self)
		if err == nil && now.running >= 1 && now.running < now.threads && now.switches > first.switches {
			return true
		}
	}
	return false
}
