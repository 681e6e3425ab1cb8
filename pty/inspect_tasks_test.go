package pty

import (
	"os"
	"slices"
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

// fakeTasks has the program 1. A process without an entry has ended, and one without threads is another user's.
type fakeTasks struct {
	tasks    map[int]task
	families map[int][]int
	orphans  []int
	// drift is added to the switches at each look.
	drift int
}

func (f *fakeTasks) children(pid int) []int { return f.families[pid] }
func (f *fakeTasks) group(leader int) []int { return append([]int{leader}, f.orphans...) }

func (f *fakeTasks) task(pid int) (task, error) {
	found, lives := f.tasks[pid]
	if !lives {
		return task{}, syscall.ESRCH
	} else if found.threads == 0 {
		return task{}, syscall.EPERM
	}
	found.switches += f.drift
	f.tasks[pid] = found
	return found, nil
}

func inspectTasks(table taskTable) taskInspector {
	return taskInspector{program: 1, table: table, foreground: func() int { return 1 }}
}

func TestATreeOfTasksIsAsleepOnlyIfNoneRuns(t *testing.T) {
	asleep, running, foreign := task{threads: 2}, task{threads: 2, running: 1}, task{}
	for name, c := range map[string]struct {
		tasks    map[int]task
		asleep   bool
		sleepers []int
	}{
		"all asleep":                 {map[int]task{1: asleep, 2: asleep, 3: asleep, 9: asleep}, true, []int{1, 9, 2, 3}},
		"a stranger runs":            {map[int]task{1: asleep, 7: running}, true, []int{1}},
		"the program runs":           {map[int]task{1: running, 2: asleep}, false, []int{2}},
		"a grandchild runs":          {map[int]task{1: asleep, 2: asleep, 3: running}, false, []int{1, 2}},
		"an orphan runs":             {map[int]task{1: asleep, 9: running}, false, []int{1}},
		"a child is another user's":  {map[int]task{1: asleep, 2: foreign}, true, []int{1, 2}},
		"one runs below such a user": {map[int]task{1: asleep, 2: foreign, 3: running}, false, []int{1, 2}},
		"the program has died":       {map[int]task{9: asleep}, false, []int{9}},
	} {
		in := inspectTasks(&fakeTasks{tasks: c.tasks, families: map[int][]int{1: {2}, 2: {3}}, orphans: []int{9}})
		whole := in.list(true)
		quickly, allAsleep := !in.list(false).busy, !whole.busy
		var pids []int
		for _, thread := range whole.threads {
			if thread.State == judge.Asleep {
				pids = append(pids, thread.PID)
			}
		}
		if quickly != c.asleep || allAsleep != c.asleep || !slices.Equal(pids, c.sleepers) {
			t.Errorf("%s: asleep is %v and %v, with %v", name, quickly, allAsleep, pids)
		}
	}
}

func TestATaskThatRanBetweenTwoPassesShows(t *testing.T) {
	for _, drift := range []int{0, 1} {
		in := inspectTasks(&fakeTasks{tasks: map[int]task{1: {threads: 1}}, drift: drift})
		before := in.list(false).threads
		if after := in.list(false).threads; slices.Equal(before, after) != (drift == 0) {
			t.Errorf("with %d switches: %v, then %v", drift, before, after)
		}
	}
}

func TestATableIsTrustedOnlyIfItShowsThisProcess(t *testing.T) {
	self := os.Getpid()
	for name, harm := range map[string]func(*fakeTasks){
		"":                    func(*fakeTasks) {},
		"the call is refused": func(f *fakeTasks) { f.tasks[self] = task{} },
		"nothing ever runs":   func(f *fakeTasks) { f.tasks[self] = task{threads: 4} },
		"nothing ever sleeps": func(f *fakeTasks) { f.tasks[self] = task{threads: 4, running: 4} },
		"nothing is counted":  func(f *fakeTasks) { f.drift = 0 },
		"no child is listed":  func(f *fakeTasks) { f.families = nil },
	} {
		table := &fakeTasks{tasks: map[int]task{self: {threads: 4, running: 1}}, families: map[int][]int{os.Getppid(): {self}}, drift: 1}
		if harm(table); showsThisProcess(table) != (name == "") {
			t.Errorf("wrong verdict where %q", name)
		}
	}
}
