package tools

import (
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// patience ends a search of the screen that goes on long after its call's timeout. Such a search finds nothing, which
// must not pass for an answer, so the call then fails.
type patience struct {
	// lookBegan matters since a wait on a virtual clock may make many quick looks after its real timeout.
	deadline, lookBegan time.Time
	lost                bool
}

// limitSearches gives what a pattern's Until takes.
func (c *call) limitSearches(timeout time.Duration) (stop func() bool) {
	p := &c.patience
	p.deadline = time.Now().Add(timeout)
	return func() bool {
		p.lost = p.lost || c.Err() != nil || min(time.Since(p.deadline), time.Since(p.lookBegan)) > session.SearchOvertime
		return p.lost
	}
}

func (p *patience) err() error {
	if !p.lost {
		return nil
	}
	return fault.Advise(fault.Timeout.Errorf("a pattern is so slow to match that the search did not finish"), fault.Try("simplify it"))
}
