package pty

import (
	"os"
	"slices"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// procInspector reads a keeper's descendants from /proc.
type procInspector struct {
	keeper, program int
	terminal        *terminal
	reader          proc.Reader
	// nested says that the last pass saw a second terminal, as under tmux, script or an editor's terminal window.
	nested bool
}

// Sandboxes that imitate Linux, such as gVisor, lack these files.
var kernelShowsScheduling = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/schedstat")
	return err == nil
})

func newInspector(keeper, program int, terminal *terminal) inspector {
	if !kernelShowsScheduling() {
		return blindInspector{}
	}
	return &procInspector{keeper: keeper, program: program, terminal: terminal}
}

func (in *procInspector) sleepers(all bool) ([]thread, bool) {
	var threads []thread
	programLives, busy, terminal := false, false, 0
	in.nested = false
	// The keeper starts the program from its main thread, which also adopts the orphans.
	pids := in.reader.AppendChildren(nil, in.keeper, in.keeper)
	for i := 0; i < len(pids); i++ {
		pid := pids[i]
		leader := in.reader.Stat(pid, pid)
		if leader.Terminal != 0 {
			in.nested = in.nested || terminal != 0 && leader.Terminal != terminal
			terminal = leader.Terminal
		}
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
				if busy = true; !all {
					return nil, false
				}
				pids = in.reader.AppendChildren(pids, pid, tid)
				continue
			}
			programLives = programLives || pid == in.program && state != 'Z' && state != 'X'
			threads = append(threads, thread{pid: pid, tid: tid, state: state, stamp: string(in.reader.Task(pid, tid, "schedstat"))})
			pids = in.reader.AppendChildren(pids, pid, tid)
		}
	}
	// A program that has just died is busy until its exit is reported.
	return threads, programLives && !busy
}

func (in *procInspector) timers(threads []thread) []timer {
	var timers []timer
	var watchers []thread
	for _, t := range threads {
		// Stopped and dead threads wait for nothing. The state is 0 where /proc hides other users' processes.
		if t.state != 'S' && t.state != 0 {
			continue
		}
		call, known := parseCall(t.tid, in.reader.Task(t.pid, t.tid, "syscall"))
		var left time.Duration
		if known {
			left, known = call.timeLeft()
		}
		if !known {
			timers = append(timers, timer{left: shortTimer, guessedFor: t})
			continue
		}
		if call.isRead() {
			left = in.readTimeout(t, int(int32(call.args[0])))
		}
		if left < forever {
			timers = append(timers, timer{thread: t, left: left, countsDown: call.hasDeadline(), plainSleep: call.isPlainSleep(left)})
		}
		if in.nested || call.watchesFiles() {
			watchers = append(watchers, t)
		}
	}
	// Children come first, since flushing their input can set an echo on its way to the parent.
	for _, t := range slices.Backward(slices.CompactFunc(watchers, func(a, b thread) bool { return a.pid == b.pid })) {
		timers = append(timers, in.fileTimers(t)...)
	}
	return timers
}
