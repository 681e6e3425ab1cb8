package pty

import (
	"os"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// procInspector reads a keeper's descendants from /proc.
type procInspector struct {
	keeper, program int
	reader          proc.Reader
}

// Sandboxes that imitate Linux, such as gVisor, lack these files.
var kernelShowsScheduling = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/schedstat")
	return err == nil
})

func newInspector(keeper, program int) inspector {
	if !kernelShowsScheduling() {
		return blindInspector{}
	}
	return &procInspector{keeper: keeper, program: program}
}

func (in *procInspector) sleepers() ([]thread, bool) {
	var threads []thread
	programLives := false
	// The keeper starts the program from its main thread, which also adopts the orphans.
	pids := in.reader.AppendChildren(nil, in.keeper, in.keeper)
	for i := 0; i < len(pids); i++ {
		pid := pids[i]
		leader := in.reader.Stat(pid, pid)
		tids := []int{pid}
		if leader.Threads > 1 {
			tids = in.reader.Threads(pid)
		}
		for _, tid := range tids {
			state := leader.State
			if tid != pid {
				state = in.reader.Stat(pid, tid).State
			}
			if state == 'R' || state == 'D' {
				return nil, false
			}
			programLives = programLives || pid == in.program && state != 'Z' && state != 'X'
			threads = append(threads, thread{pid: pid, tid: tid, state: state, stamp: string(in.reader.Task(pid, tid, "schedstat"))})
			pids = in.reader.AppendChildren(pids, pid, tid)
		}
	}
	// A program that has just died is busy until its exit is reported.
	return threads, programLives
}

func (in *procInspector) shortTimers(threads []thread) []timer {
	var timers []timer
	for _, t := range threads {
		// Stopped and dead threads wait for nothing. The state is 0 where /proc hides other users' processes.
		if t.state != 'S' && t.state != 0 {
			continue
		}
		switch left, known := timeLeft(t.tid, in.reader.Task(t.pid, t.tid, "syscall")); {
		case !known:
			timers = append(timers, timer{left: shortTimer})
		case left <= shortTimer:
			timers = append(timers, timer{thread: t, left: left})
		}
	}
	return timers
}
