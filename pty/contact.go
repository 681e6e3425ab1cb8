package pty

import (
	"slices"
	"sync/atomic"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

// contact is what the looks at a program have shown of its dealings with the outside.
type contact struct{ looked, found atomic.Bool }

// note takes a steady look. With companions a connection is taken to lead to one of those. A thread that cannot be seen
// into may be another user's, as under sudo.
func (c *contact) note(look judge.Look, hasCompanions bool) {
	isUnseen := func(t judge.Thread) bool { return t.Waits&judge.Unseen != 0 && t.TID != 0 || t == blindThread }
	if len(look.Connections) > 0 && !hasCompanions || slices.ContainsFunc(look.Threads, isUnseen) {
		c.found.Store(true)
	}
	c.looked.Store(true)
}

// KeptToItself says that the program has been seen into, and was never seen with a connection to a server. Such a program
// can be expected to run on a virtual clock as it did on the real one.
func (p *Process) KeptToItself() bool { return p.contact.looked.Load() && !p.contact.found.Load() }
