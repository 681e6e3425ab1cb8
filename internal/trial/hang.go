package trial

import (
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// lookAgain is the program's time.
const lookAgain = 100 * time.Millisecond

// A thread of its own may read a key or two for a program that has hung.
const maxNudges = 3

// hangs judges a program that did not settle. One that is busy but answers only wastes the processor.
func (p *Program) hangs(ctx context.Context) bool {
	if p.spins && !p.Condition().UnreadInput || p.recovers(ctx) {
		return false
	}
	if !p.answers(ctx) {
		// It may have ended meanwhile, which is judged as an end.
		_, exited := p.Exit()
		return !exited && ctx.Err() == nil
	}
	p.spins = true
	return false
}

// recovers waits for as long as the program may stay busy.
func (p *Program) recovers(ctx context.Context) bool {
	for deadline := time.Now().Add(p.Patience); time.Now().Before(deadline) && ctx.Err() == nil; {
		if settled, _ := p.Advance(ctx, lookAgain); settled {
			p.spins = false
			return true
		}
		if p.spins && !p.Condition().UnreadInput {
			return true
		}
	}
	return false
}

func (p *Program) answers(ctx context.Context) bool {
	// One that reads by the line cannot be looking for keys in a loop.
	if p.Condition().UnreadInput || p.Discipline().Canonical {
		return false
	}
	for p.Nudge != "" && p.Nudges < maxNudges {
		reaction := p.Do(ctx, Press(p.Nudge))
		if p.Nudges++; reaction.Settled || !reaction.Taken {
			return true
		}
		if p.Condition().UnreadInput {
			return false
		}
		if p.OutputSinceInput().Bytes > 0 {
			return true
		}
	}
	// It may just have no use for that key. Only a full-screen program is bound to show that it lives.
	if !p.Screen().Modes.AltScreen {
		return p.Nudge != ""
	}
	drew := false
	p.jiggle(ctx, func() { drew = drew || p.OutputSinceInput().Bytes > 0 })
	return drew
}

// jiggle makes the terminal a little larger and then as it was, and calls look after each.
func (p *Program) jiggle(ctx context.Context, look func()) {
	size := p.Screen()
	for _, more := range [...]int{1, 0} {
		p.Do(ctx, calls.Resize{Width: size.Width + more, Height: size.Height + more})
		look()
	}
}
