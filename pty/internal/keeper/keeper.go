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
	"sync"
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
	hangUpGrace = 250 * time.Millisecond
	// Another user's process, or one stuck in the kernel, cannot be ended.
	killLimit   = 2 * time.Second
	rescanPause = 5 * time.Millisecond
)

func init() {
	if _, marked := syscall.Getenv(Variable); marked {
		run()
		syscall.Exit(0)
	}
}

type keeper struct {
	treeMutex sync.Mutex
	tree      *proc.Tree
	childless chan struct{}
}

func newKeeper(program int) *keeper {
	return &keeper{tree: proc.NewTree(program), childless: make(chan struct{})}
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
	program, err := start(spec, syscall.ForkExec)
	_ = syscall.Close(terminalFD)
	if !reportStart(program, err) {
		return
	}
	k := newKeeper(program)
	go k.reap(program)
	readFull(linkFD, make([]byte, 1))
	k.tearDown()
}

func start(spec Spec, launch func(path string, args []string, attributes *syscall.ProcAttr) (int, error)) (int, error) {
	syscall.CloseOnExec(linkFD)
	syscall.CloseOnExec(terminalFD)
	spec.Mark.Apply()
	attributes := prepare()
	defer ignoreTermination()
	return launch(spec.Path, spec.Args, &syscall.ProcAttr{
		Dir: spec.Dir, Env: spec.Env, Files: []uintptr{terminalFD, terminalFD, terminalFD}, Sys: attributes,
	})
}

func reportStart(program int, err error) (started bool) {
	if err != nil {
		errno, _ := err.(syscall.Errno) //nolint:errorlint // syscall returns it bare
		send(Report{Kind: Failed, Value: uint32(errno)})
		return false
	}
	send(Report{Kind: Started, Value: uint32(program)})
	return true
}

func send(report Report) {
	// With the server gone there is nobody to tell, and teardown follows.
	_, _ = syscall.Write(linkFD, report.encode())
}

func (k *keeper) reap(program int) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if pid == program {
			send(Report{Kind: Exited, Value: uint32(status)})
		}
		if err == syscall.ECHILD {
			break
		}
	}
	if len(k.members()) == 0 {
		send(Report{Kind: Emptied})
		syscall.Exit(0)
	}
	close(k.childless)
}

func (k *keeper) tearDown() {
	emptied := end(k.signal, func() bool {
		select {
		case <-k.childless:
			return len(k.members()) == 0
		default:
			return false
		}
	})
	if emptied {
		send(Report{Kind: Emptied})
		return
	}
	for _, pid := range k.members() {
		send(Report{Kind: Survivor, Value: uint32(pid)})
	}
	send(Report{Kind: GaveUp})
}

// EndMarked does the work of a keeper that was killed, and returns the processes that it found and could not end.
func EndMarked(mark proc.Mark) (survivors []int) {
	// One scan can miss a process that forks and exits meanwhile.
	gone := func() bool { return len(mark.Members()) == 0 && len(mark.Members()) == 0 } //nolint:staticcheck // see above
	if end(mark.Signal, gone) {
		return nil
	}
	return mark.Members()
}

// end hangs up, then kills, and reports whether all were gone in time.
func end(signal func(...syscall.Signal), gone func() bool) bool {
	// A stopped process acts on SIGHUP only once it is continued.
	signal(syscall.SIGHUP, syscall.SIGCONT)
	for begun := time.Now(); time.Since(begun) < hangUpGrace+killLimit; {
		<-time.After(rescanPause)
		if gone() {
			return true
		}
		if time.Since(begun) >= hangUpGrace {
			signal(syscall.SIGKILL)
		}
	}
	return false
}

func (k *keeper) signal(signals ...syscall.Signal) {
	k.treeMutex.Lock()
	defer k.treeMutex.Unlock()
	k.tree.Signal(signals...)
}

func (k *keeper) members() []int {
	k.treeMutex.Lock()
	defer k.treeMutex.Unlock()
	return k.tree.Members()
}
