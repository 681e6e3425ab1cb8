package pty

import "syscall"

// Resize changes the terminal's size. The kernel sends SIGWINCH if it differs.
func (p *Process) Resize(width, height int) error { return p.backend.resize(width, height) }

// Signal sends a signal to the terminal's foreground process group.
func (p *Process) Signal(signal syscall.Signal) error {
	if _, exited := p.Exit(); exited {
		return ErrExited
	}
	return p.backend.signal(signal)
}

// Discipline is how the kernel treats input at present.
type Discipline struct {
	// Canonical means that the program gets input a line at a time.
	Canonical bool
	Echo      bool
	// MaxLine is the length in bytes past which a canonical line is cut.
	MaxLine int
}

// Discipline reads the terminal's settings. It is zero after Close.
func (p *Process) Discipline() Discipline { return p.backend.discipline() }

// Condition is what may keep a program's answer from the screen.
type Condition struct {
	// Stopped says that the program, or its foreground job, is suspended by a signal.
	Stopped bool
	// OutputStopped says that Ctrl+S holds its output back.
	OutputStopped bool
	// UnreadInput says that input waits for it.
	UnreadInput bool
}

// Condition is zero once the program has exited.
func (p *Process) Condition() (c Condition) {
	if _, exited := p.Exit(); exited {
		return c
	}
	c.Stopped, c.UnreadInput = p.backend.isStopped(p.PID()), p.backend.hasUnreadInput()
	c.OutputStopped = p.writer.sentStop.Load() && p.drain() && p.backend.refusesOutput()
	return c
}
