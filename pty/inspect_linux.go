package pty

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// procInspector reads a keeper's descendants from /proc.
type procInspector struct {
	*unixBackend
	reader proc.Reader
	files  fileInspector
}

// Sandboxes that imitate Linux, such as gVisor, lack these files.
var kernelShowsScheduling = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/schedstat")
	return err == nil
})

func newInspector(b *unixBackend) inspector {
	in := &procInspector{unixBackend: b}
	in.files = newFileInspector(&in.reader, b.terminal)
	if !kernelShowsScheduling() {
		return blindInspector{in}
	}
	return in
}

// branch is a process that a pass has yet to read, with what it inherits from its parent.
type branch struct {
	pid                     int
	companion, inForeground bool
}

func (in *procInspector) list(whole bool) (found pass) {
	foreground, programLives := in.foregroundGroup(), false
	in.files.terminals = map[int]int{}
	var branches []branch
	// The keeper starts the program from its main thread, which also adopts the orphans.
	for _, pid := range in.reader.AppendChildren(nil, in.keeper.pid, in.keeper.pid) {
		branches = append(branches, branch{pid: pid, companion: in.isCompanion(pid)})
	}
	for i := 0; i < len(branches); i++ {
		b, stat := branches[i], in.reader.Stat(branches[i].pid, branches[i].pid)
		hasTerminal := stat.Group == foreground
		b.inForeground = b.inForeground || hasTerminal
		in.files.terminals[b.pid] = stat.Terminal
		tids, lives := []int{b.pid}, false
		if stat.Threads > 1 {
			tids = in.reader.Threads(b.pid)
		}
		for _, tid := range tids {
			letter := stat.State
			if tid != b.pid {
				letter = in.reader.Stat(b.pid, tid).State
			}
			thread := judge.Thread{PID: b.pid, TID: tid, State: in.stateOf(letter), Background: !b.inForeground}
			if found.busy = found.busy || thread.State == judge.Running && !b.companion; found.busy && !whole {
				return pass{busy: true}
			}
			found.add(thread, b.companion, &in.reader)
			lives = lives || thread.State != judge.Dead
			for _, child := range in.reader.AppendChildren(nil, b.pid, tid) {
				branches = append(branches, branch{child, b.companion, b.inForeground})
			}
		}
		if lives {
			programLives = programLives || b.pid == in.program
			found.members = append(found.members, member{b.pid, stat.Parent, stat.Name, hasTerminal})
		}
	}
	found.busy = found.busy || !programLives
	return found
}

func (found *pass) add(thread judge.Thread, companion bool, reader *proc.Reader) {
	used, runs := reader.Runs(thread.PID, thread.TID)
	if thread.Runs = runs; companion {
		found.companions = append(found.companions, thread)
	} else {
		found.threads, found.used = append(found.threads, thread), found.used+used
	}
}

func (in *procInspector) isCompanion(pid int) bool {
	return len(in.beside.list) > 0 && pid != in.program && proc.IsCompanion(pid)
}

// stateOf reads the letter that ps shows, which is 0 where /proc hides other users' processes.
func (in *procInspector) stateOf(letter byte) judge.State {
	switch letter {
	case 'R', 'D':
		return judge.Running
	case 'Z', 'X':
		return judge.Dead
	case 'T':
		return judge.Stopped
	case 't':
		// A virtual clock's keeper stops a thread for a moment at each call that it handles.
		if in.reader.Stat(in.keeper.pid, in.keeper.pid).State != 'S' {
			return judge.Running
		}
		return judge.Stopped
	}
	return judge.Asleep
}

var waitsByKind = map[proc.WaitKind]judge.Waits{
	proc.Unseen: judge.Unseen, proc.OnTime: judge.OnTime, proc.OnLock: judge.OnLock, proc.OnChild: judge.OnChild,
	proc.OnSignal: judge.OnSignal,
}

func (in *procInspector) readWaits(threads []judge.Thread) ([]judge.Thread, []judge.Connection) {
	in.files.begin()
	// Children come first, since flushing their input can set an echo on its way to the parent.
	for i, t := range slices.Backward(threads) {
		if t.State != judge.Asleep {
			continue
		}
		wait := in.reader.Wait(t.PID, t.TID)
		if wait.Kind == proc.Awake {
			t.State = judge.Running
		}
		t.Waits = waitsByKind[wait.Kind] | in.files.read(t, &wait)
		if wait.Timeout != proc.Forever {
			t.Timeout, t.CountsDown = wait.Timeout, wait.CountsDown
		}
		threads[i] = t
	}
	if in.files.missedTerminal {
		threads = append(threads, judge.Thread{Waits: judge.Unseen, Background: true})
	}
	return threads, in.files.connections
}

func (in *procInspector) describe(pid int) (command string, used time.Duration) {
	words := string(in.reader.File("/proc/" + strconv.Itoa(pid) + "/cmdline"))
	return strings.ReplaceAll(strings.TrimRight(words, "\x00"), "\x00", " "), in.reader.ProcessStat(pid).Used
}
