package match

import (
	"sync/atomic"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

// overtime is how far a search may run past its deadline, so that a timeout of 0 still checks once.
const overtime = 2 * time.Second

// Guard ends the searches of a pattern that is too slow to match. Such a search finds nothing, which must not pass for
// an answer, so its caller must ask Err. The zero value has no deadline yet. It is safe for concurrent use.
type Guard struct {
	// lookBegan matters since a wait on a virtual clock may make many quick looks after its real deadline.
	deadline, lookBegan atomic.Pointer[time.Time]
	tripped             atomic.Bool
}

// Allow sets the deadline.
func (g *Guard) Allow(length time.Duration) { g.deadline.Store(new(time.Now().Add(length))) }

// BeginLook gives the searches that follow their own overtime.
func (g *Guard) BeginLook() { g.lookBegan.Store(new(time.Now())) }

// Stop is what a pattern's Until takes.
func (g *Guard) Stop() bool {
	deadline, lookBegan := g.deadline.Load(), g.lookBegan.Load()
	if deadline != nil && time.Since(*deadline) > overtime && (lookBegan == nil || time.Since(*lookBegan) > overtime) {
		return g.Trip()
	}
	return g.tripped.Load()
}

// Trip stops all searches from now on, and returns true.
func (g *Guard) Trip() bool {
	g.tripped.Store(true)
	return true
}

// ErrTooSlow is what Err gives.
var ErrTooSlow = fault.Advise(fault.Timeout.Errorf("a pattern is so slow to match that the search did not finish"), Simplify())

// Simplify is its remedy.
func Simplify() fault.Option { return fault.Try("simplify it") }

// Err is nil unless a search has been stopped.
func (g *Guard) Err() error {
	if g.tripped.Load() {
		return ErrTooSlow
	}
	return nil
}
