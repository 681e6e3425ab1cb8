// Package pty runs a program in a pseudo-terminal, knows when it has come to rest, and ends its whole process tree.
//
// Each program is started by a small helper process, which is the calling binary run again. Importing this package
// is all that the binary needs for that.
package pty

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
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
	// ReplyDelay holds each reply back for that much of the program's time. The reply is kept until then.
	ReplyDelay time.Duration

	// QuietWindow makes Settle go by silence alone, as it does where the kernel cannot be asked.
	QuietWindow bool
	// SettleTime, unless it is nil, is how far SettleFor reaches for a timer that the input set off.
	SettleTime *time.Duration

	// VirtualTime, unless it is zero, runs the program on a virtual clock that starts at that time. See Advance.
	VirtualTime time.Time

	// Companions run beside the program. If there are any, nothing runs until Release.
	Companions []Companion
}

// Exit is how a program ended.
type Exit struct {
	// Code is the exit status, if Signal is 0.
	Code   int
	Signal syscall.Signal
}

// Process is a running or ended program. Its methods are safe for concurrent use.
type Process struct {
	backend     backend
	quietWindow bool
	settleTime  *time.Duration
	started     time.Time
	// clock is nil on the real clock.
	clock      *virtualClock
	companions []Companion

	contact contact
	reader  outputReader
	writer  inputWriter
	late    lateReplies
	watched watch

	exit      Exit
	exited    chan struct{}
	ended     chan struct{}
	treeGone  chan struct{}
	hungUp    atomic.Bool
	closeOnce sync.Once
	leftovers atomic.Pointer[error]
}

// Start runs a program as the leader of a new session, on a new terminal. The caller must Close it.
// On Windows the error is errors.ErrUnsupported. So it is where a virtual clock cannot work: its text is then the reason,
// and the program has run none of its code.
func Start(config Config) (*Process, error) {
	if slices.ContainsFunc(slices.Concat(config.Args, config.Env, []string{config.Path, config.Dir}), hasNUL) {
		return nil, errors.New("a command, folder or environment cannot hold a NUL character")
	}
	if config.Dir == "" {
		// Without a folder of our own the program starts in the keeper's, the root.
		config.Dir, _ = os.Getwd()
	}
	p := newProcess(config)
	if err := p.launch(config); err != nil {
		return nil, err
	}
	p.watch()
	return p, nil
}

func newProcess(config Config) *Process {
	return &Process{
		quietWindow: config.QuietWindow, settleTime: config.SettleTime,
		started: time.Now(), companions: config.Companions,
		reader: outputReader{deliver: config.Output, done: make(chan struct{})},
		writer: inputWriter{turn: make(chan struct{}, 1)},
		late:   lateReplies{delay: config.ReplyDelay},
		exited: make(chan struct{}), ended: make(chan struct{}), treeGone: make(chan struct{}),
	}
}

func (p *Process) watch() {
	p.startWatch(len(p.companions) > 0)
	go p.readOutput()
	go p.watchExit()
}

func (p *Process) launch(config Config) (err error) {
	if config.VirtualTime.IsZero() {
		p.backend, err = startBackend(config)
		return err
	}
	var control clockControl
	if p.backend, control, err = startOnVirtualClock(config); err == nil {
		p.clock = newVirtualClock(control)
		p.reader.deliver = p.clock.noting(config.Output)
	}
	return err
}

func hasNUL(text string) bool { return strings.IndexByte(text, 0) >= 0 }

func (p *Process) watchExit() {
	p.backend.awaitExit(func(exit Exit) {
		p.exit = exit
		close(p.exited)
	})
	select {
	case <-p.reader.done:
	case <-time.After(lastOutputGrace):
		p.drain()
	}
	close(p.ended)
	p.backend.awaitTree()
	close(p.treeGone)
}

// PID is the program's process ID.
func (p *Process) PID() int { return p.backend.pid() }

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

// OutputEnded says whether nothing is left that could write to the terminal, and all has gone to Output.
func (p *Process) OutputEnded() bool {
	select {
	case <-p.reader.done:
		return true
	default:
		return false
	}
}

// Close ends the program and all its descendants, with SIGHUP and after a short grace SIGKILL, and frees the terminal.
func (p *Process) Close() {
	p.closeOnce.Do(func() {
		if err := p.backend.close(p.treeGone); err != nil {
			p.leftovers.Store(&err)
		}
		<-p.reader.done
	})
}

// Leftovers is valid after Close. It is nil if the program and all its descendants are known to be gone. Otherwise it
// says, for the user, why some may still run, and which if that is known.
func (p *Process) Leftovers() error {
	if err := p.leftovers.Load(); err != nil {
		return *err
	}
	return nil
}
