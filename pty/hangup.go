package pty

import (
	"cmp"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

// HangUp closes the terminal, as closing its window does, and ends no process. The kernel sends SIGHUP to the program,
// and to the foreground job once the program has exited. From then on reads of the terminal end, and writes fail.
func (p *Process) HangUp() {
	p.hungUp.Store(true)
	p.drain()
	p.backend.hangUp()
	<-p.reader.done
}

// IsHungUp says whether HangUp has been called.
func (p *Process) IsHungUp() bool { return p.hungUp.Load() }

// Straggler is a process of the program's that has the terminal open, or can run, at one moment. The terminal
// is the program's own for as long as that runs.
type Straggler struct {
	PID                      int
	Command                  string
	HoldsTerminal, Computing bool
}

// Stragglers lists them, parents first. A daemon that has let go of the terminal and sleeps is none.
func (p *Process) Stragglers() (stragglers []Straggler) {
	select {
	case <-p.treeGone:
		return nil
	default:
	}
	p.watching(func(w *watch) {
		found := w.observer.inspector.list(true)
		for _, m := range found.members {
			isLive := func(t judge.Thread) bool { return t.PID == m.pid && t.State != judge.Dead }
			live := slices.IndexFunc(found.threads, isLive)
			if live < 0 {
				continue
			}
			holds := m.pid == p.PID() || p.backend.isHeldBy(found.threads[live].TID)
			computing := slices.ContainsFunc(found.threads, func(t judge.Thread) bool {
				return t.PID == m.pid && t.State == judge.Running
			})
			if holds || computing {
				command, _ := w.observer.inspector.describe(m.pid)
				stragglers = append(stragglers, Straggler{m.pid, cmp.Or(command, m.name), holds, computing})
			}
		}
	})
	return stragglers
}
