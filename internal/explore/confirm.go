package explore

import (
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// onRealClock gives the same search without the virtual clock.
func (c Config) onRealClock() *Config {
	c.Clock = string(session.RealClock)
	return &c
}

// showsOnRealClock says whether a fault is the program's, and not an effect of the virtual clock. The inputs come no
// faster than they did there, so that the same timers fire between them.
func (c *Config) showsOnRealClock(ctx context.Context, found *Finding) (bool, error) {
	if found.clock == session.RealClock {
		return true, nil
	}
	p, err := c.onRealClock().launch(ctx, c.patience())
	if err != nil {
		return false, err
	}
	defer p.close()
	// Starting takes real time, and none on the virtual clock.
	sentAt, sentThen := p.Elapsed(), time.Duration(0)
	for i := 0; i < len(found.inputs) && p.Running(); i++ {
		_, _ = p.Advance(ctx, sentAt+found.sentAt[i]-sentThen-p.Elapsed())
		sentAt, sentThen = p.Elapsed(), found.sentAt[i]
		p.send(ctx, found.inputs[i])
	}
	if p.Running() {
		p.send(ctx, action{kind: waitForReaction})
	}
	return p.Fault == found.fault, ctx.Err()
}
