//go:build unix

// Package keeper is the small process that stands between the server and each launched program. It adopts the
// program's orphans, so that they stay findable, and ends them all when its link to the server closes, even if the
// server was killed.
//
// A keeper is the running binary started again, which also works for a test binary. It takes over in init. Go
// initialises a package as soon as its imports are ready, so by importing no os, fmt, strings or bytes this
// runs before the rest of the binary has spent any time or had any side effect.
package keeper

import (
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

// Variable marks a process as a keeper.
const Variable = "MCP_TUI_INTERNAL_KEEPER"

// The descriptors that a keeper inherits.
const (
	linkFD     = 3
	terminalFD = 4
)

const (
	// Another user's process, or one stuck in the kernel, cannot be ended.
	killLimit   = 2 * time.Second
	rescanPause = 5 * time.Millisecond
)

func init() {
	if _, marked := syscall.Getenv(Variable); marked {
		run()
		syscall.Exit(0)
	}
	if _, marked := syscall.Getenv(GateVariable); marked {
		runGate()
		syscall.Exit(0)
	}
}

type keeper struct {
	program    int
	companions []int
	// tree is all that is below the keeper, and programTree the same without the companions.
	tree, programTree *lockedTree
	childless         chan struct{}
	tearingDown       atomic.Bool
	// orphans is the mark of what has left the tree, where the keeper cannot adopt it. Otherwise it is zero.
	orphans proc.Mark
}

func newKeeper(program int, companions []int) *keeper {
	return &keeper{
		program: program, companions: companions, childless: make(chan struct{}),
		tree:        &lockedTree{tree: proc.NewTree(program, companions...)},
		programTree: &lockedTree{tree: proc.NewTreeWithoutCompanions(program)},
	}
}

func run() {
	// Any other folder could not be unmounted while the keeper lives.
	_ = syscall.Chdir("/")
	spec, ok := readSpec(linkFD)
	if !ok {
		return
	}
	if spec.VirtualClock {
		runOnVirtualClock(spec)
		return
	}
	k := start(spec, inherit(spec, terminalFD+1), syscall.ForkExec)
	_ = syscall.Close(terminalFD)
	if k == nil {
		return
	}
	if losesOrphans() {
		k.orphans = spec.Mark
	}
	go k.reap()
	readFull(linkFD, make([]byte, 1))
	k.tearDown()
}

func send(report Report) {
	// With the server gone there is nobody to tell, and teardown follows.
	_, _ = syscall.Write(linkFD, report.encode())
}

func (k *keeper) reap() {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if pid == k.program {
			send(Report{Kind: Exited, Value: uint32(status)})
		} else if err == nil {
			k.noteEnd(pid, status)
		}
		if err == syscall.ECHILD {
			break
		}
	}
	if len(k.tree.members()) == 0 && k.orphans == 0 {
		send(Report{Kind: Emptied})
		syscall.Exit(0)
	}
	close(k.childless)
}

// noteEnd is told of each process other than the program that has ended.
func (k *keeper) noteEnd(pid int, status syscall.WaitStatus) {
	if index := slices.Index(k.companions, pid); index >= 0 && !k.tearingDown.Load() {
		// Its number may come round again.
		k.companions[index] = 0
		send(companionExited(index, status))
	}
}

func (k *keeper) tearDown() {
	k.tearingDown.Store(true)
	request := hangUp
	if len(k.companions) > 0 {
		// The program may need its servers while it ends.
		hangUp.end(k.programTree.signal, func() bool { return len(k.programTree.members()) == 0 })
		request = terminate
	}
	emptied := request.end(k.tree.signal, func() bool {
		select {
		case <-k.childless:
			return len(k.tree.members()) == 0
		default:
			return false
		}
	})
	var survivors []int
	if k.orphans != 0 {
		survivors = EndMarked(k.orphans)
	} else if !emptied {
		survivors = k.tree.members()
	}
	if emptied && len(survivors) == 0 {
		send(Report{Kind: Emptied})
		return
	}
	for _, pid := range survivors {
		send(Report{Kind: Survivor, Value: uint32(pid)})
	}
	send(Report{Kind: GaveUp})
}

// EndMarked does the work of a keeper that was killed, and returns the processes that it found and could not end.
func EndMarked(mark proc.Mark) (survivors []int) {
	// One scan can miss a process that forks and exits meanwhile.
	isEmpty := func() bool { return len(mark.Members()) == 0 }
	gone := func() bool { return isEmpty() && isEmpty() } //nolint:staticcheck // see above
	if hangUp.end(mark.Signal, gone) {
		return nil
	}
	return mark.Members()
}

// ending is a request to end, and how long a process may take over that before it is killed.
type ending struct {
	signal syscall.Signal
	grace  time.Duration
}

var (
	hangUp = ending{syscall.SIGHUP, 250 * time.Millisecond}
	// To a server, SIGHUP only means to read its settings again. And a killed database leaves shared memory behind.
	terminate = ending{syscall.SIGTERM, time.Second}
)

// end asks, then kills, and reports whether all were gone in time.
func (e ending) end(signal func(...syscall.Signal), gone func() bool) bool {
	// A stopped process acts on a signal only once it is continued.
	signal(e.signal, syscall.SIGCONT)
	for begun := time.Now(); time.Since(begun) < e.grace+killLimit; {
		<-time.After(rescanPause)
		if gone() {
			return true
		}
		if time.Since(begun) >= e.grace {
			signal(syscall.SIGKILL)
		}
	}
	return false
}

// lockedTree is a tree that is safe for concurrent use.
type lockedTree struct {
	mutex sync.Mutex
	tree  *proc.Tree
}

func (t *lockedTree) signal(signals ...syscall.Signal) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.tree.Signal(signals...)
}

func (t *lockedTree) members() []int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.tree.Members()
}
