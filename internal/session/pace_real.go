package session

import (
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// ncurses takes a press and a release for a click if they are at most 166 ms apart, and two clicks likewise.
const reportPatience = 50 * time.Millisecond

// realPace watches the program until it has settled.
type realPace struct{ *Session }

func (p realPace) awaitStart(ctx context.Context) pty.Settling {
	return p.settleFor(ctx, pty.Launch, nil)
}

func (p realPace) awaitRead(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	return p.process.AwaitSleep(ctx)
}

func (p realPace) awaitReport(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	if !p.process.AwaitRead(ctx) {
		return false
	}
	// A program may throw away what comes while it handles the report.
	ctx, cancel = context.WithTimeout(ctx, reportPatience)
	defer cancel()
	p.process.AwaitSleep(ctx)
	return true
}

func (p realPace) betweenKeys(ctx context.Context, _ time.Duration) bool {
	return p.settleFor(ctx, pty.NextKey, nil).Settled
}

func (p realPace) afterInput(ctx context.Context, enough <-chan struct{}) pty.Settling {
	return p.settleFor(ctx, pty.Return, func() bool { return isClosed(enough) })
}

func (p realPace) outlastEscape(ctx context.Context) { p.process.AwaitEscape(ctx) }

func (p realPace) settle(ctx context.Context) pty.Settling { return p.settleFor(ctx, pty.Screen, nil) }

func (p realPace) doubt() time.Duration { return p.process.ScreenInDoubt() }

func (p realPace) pass(ctx context.Context, length time.Duration) { sleep(ctx, length) }

func (p realPace) advance(ctx context.Context, length time.Duration) pty.Settling {
	select {
	case <-time.After(length):
	case <-p.Ended():
	case <-ctx.Done():
	}
	return p.settleFor(ctx, pty.NextKey, nil)
}

// runWait only keeps an eye on the program, so that a failure can say for how long it has been doing what.
func (p realPace) runWait(ctx context.Context, w *waiter, _ time.Duration) {
	go func() {
		for begun := time.Now(); sleep(ctx, activityInterval(time.Since(begun))) && !isClosed(w.decided); {
			p.process.Activity(ctx)
		}
	}()
}

// settleFor goes on until the program has met the goal with no frame left open.
func (p realPace) settleFor(ctx context.Context, goal pty.Goal, enough func() bool) pty.Settling {
	limit := settleLimit
	if goal != pty.NextKey {
		limit += 2 * p.process.SettleTime()
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		settling, changed := p.process.SettleFor(ctx, goal, enough), p.changeInOpenFrame()
		if !settling.Settled || changed == nil {
			return settling
		}
		select {
		case <-changed:
		case <-p.Ended():
		case <-ctx.Done():
			return pty.Settling{Reason: "gave up on a synchronized frame that stayed open"}
		}
	}
}
