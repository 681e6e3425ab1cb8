// Package pty runs a program in a pseudo-terminal, knows when it has come to rest, and ends its whole process tree.
//
// Each program is started by a small helper process, which is the calling binary run again. Importing this package
// is all that the binary needs for that.
package pty

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/keeper"
)

// ErrExited is returned for input to a program that has ended.
var ErrExited = errors.New("the program has exited")

// While a background child holds the terminal, the end of output never comes.
const lastOutputGrace = 100 * time.Millisecond

// Config says what to start.
type Config struct {
	// Path is the executable; it is not searched for. Args includes the program's name.
	Path      string
	Args, Env []string
	Dir       string

	Width, Height int

	// Output receives what the program writes, in order, never concurrently, and possibly before Start returns.
	// It must not block or keep the slice. What it returns is queued as the terminal's reply.
	Output func(output []byte) (reply []byte)

	// QuietWindow makes Settle go by silence alone, as it does where the kernel cannot be asked.
	QuietWindow bool
}

// Exit is how a program ended.
type Exit struct {
	// Code is the exit status, if Signal is 0.
	Code   int
	Signal syscall.Signal
}

// Process is a running or ended program. Its methods are safe for concurrent use.
type Process struct {
	pid    int
	keeper *keeperLink
	master *os.File
	// slave is held only to ask about the input queue. Holding it hides the end of output, so it goes at exit.
	slave *os.File

	reader outputReader
	writer inputWriter

	newInspector func() inspector
	// lastRest is how the program last settled.
	lastRest atomic.Pointer[rest]

	exit      Exit
	exited    chan struct{}
	ended     chan struct{}
	treeGone  chan struct{}
	closeOnce sync.Once
}

// Start runs a program as the leader of a new session, on a new terminal. The caller must Close it.
func Start(config Config) (*Process, error) {
	spec := keeper.Spec{Path: config.Path, Dir: config.Dir, Args: config.Args, Env: config.Env}
	if slices.ContainsFunc(slices.Concat(spec.Args, spec.Env, []string{spec.Path, spec.Dir}), hasNUL) {
		return nil, errors.New("a command, folder or environment cannot hold a NUL character")
	}
	if spec.Dir == "" {
		// Without a folder of our own the program starts in the keeper's, the root.
		spec.Dir, _ = os.Getwd()
	}
	master, slave, err := openTerminal(config.Width, config.Height)
	if err != nil {
		return nil, fmt.Errorf("open a terminal: %w", err)
	}
	link, pid, err := startKeeper(spec, slave)
	if err != nil {
		return nil, errors.Join(err, master.Close(), slave.Close())
	}
	p := &Process{
		pid: pid, keeper: link, master: master, slave: slave,
		reader: outputReader{deliver: config.Output, done: make(chan struct{})},
		writer: inputWriter{turn: make(chan struct{}, 1)},
		exited: make(chan struct{}), ended: make(chan struct{}), treeGone: make(chan struct{}),
	}
	p.newInspector = func() inspector {
		if config.QuietWindow {
			return blindInspector{}
		}
		return newInspector(link.pid, pid)
	}
	go p.readOutput()
	go p.watchExit()
	return p, nil
}

func hasNUL(text string) bool { return strings.IndexByte(text, 0) >= 0 }

func (p *Process) watchExit() {
	// A keeper that is killed takes the program with it.
	p.exit = Exit{Signal: syscall.SIGKILL}
	if report, err := p.keeper.receive(); err == nil {
		if status := syscall.WaitStatus(report.Value); status.Signaled() {
			p.exit = Exit{Signal: status.Signal()}
		} else {
			p.exit = Exit{Code: status.ExitStatus()}
		}
	}
	close(p.exited)
	p.interruptWrite()
	_ = p.slave.Close()

	select {
	case <-p.reader.done:
	case <-time.After(lastOutputGrace):
		p.drain()
	}
	close(p.ended)
	p.keeper.wait()
	close(p.treeGone)
}

// PID is the program's process ID.
func (p *Process) PID() int { return p.pid }

// Exit says how the program ended, and whether it has.
func (p *Process) Exit() (Exit, bool) {
	select {
	case <-p.exited:
		return p.exit, true
	default:
		return Exit{}, false
	}
}

// Ended is closed once the program has exited and all that it wrote has gone to Output.
// Children that it left may write more.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Close ends the program and all its descendants, with SIGHUP and after a short grace SIGKILL, and frees the terminal.
func (p *Process) Close() {
	p.closeOnce.Do(func() {
		defer p.keeper.keepRunning()()
		p.keeper.hangUp()
		<-p.treeGone
		_ = p.master.Close()
		<-p.reader.done
	})
}
