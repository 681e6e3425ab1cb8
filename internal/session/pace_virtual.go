package session

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// These are the program's time.
const (
	// The default settle_time covers the usual debounces, and after Escape the waits of tmux and readline.
	virtualReach, virtualEscapeReach = 500 * time.Millisecond, 550 * time.Millisecond
	virtualKeyGap                    = 100 * time.Millisecond
	// ncurses and vim wait up to a second for the rest of a sequence.
	virtualEscapeGap = 1100 * time.Millisecond
)

// Giving up on a slow start would make all that follows depend on the machine.
const virtualStartLimit = 5 * time.Second

// virtualPace runs the program's clock. That owns every timer, so none is ever in doubt.
type virtualPace struct{ *Session }

func (p virtualPace) awaitStart(ctx context.Context) pty.Settling {
	return p.run(ctx, p.settleTime(virtualReach), virtualStartLimit)
}

func (p virtualPace) awaitRead(ctx context.Context) bool   { return p.runClock(ctx, 0, settleLimit) }
func (p virtualPace) awaitReport(ctx context.Context) bool { return p.awaitRead(ctx) }

func (p virtualPace) betweenKeys(ctx context.Context, interval time.Duration) bool {
	return p.runClock(ctx, cmp.Or(interval, min(virtualKeyGap, p.settleTime(virtualReach))), settleLimit)
}

// afterInput always takes its whole time, so that the clock stands at the same place in every run.
func (p virtualPace) afterInput(ctx context.Context, _ <-chan struct{}) pty.Settling {
	reach := virtualReach
	if p.escapeAt.Load() != nil {
		reach = virtualEscapeReach
	}
	return p.run(ctx, p.settleTime(reach), settleLimit)
}

func (p virtualPace) outlastEscape(ctx context.Context) {
	if at := p.escapeAt.Load(); at != nil {
		p.pass(ctx, *at+virtualEscapeGap-p.Elapsed())
	}
}

func (p virtualPace) settle(ctx context.Context) pty.Settling { return p.advance(ctx, 0) }

func (virtualPace) doubt() time.Duration { return 0 }

func (p virtualPace) pass(ctx context.Context, length time.Duration) {
	p.runClock(ctx, length, settleLimit)
}

func (p virtualPace) advance(ctx context.Context, length time.Duration) pty.Settling {
	return p.run(ctx, length, settleLimit)
}

func (virtualPace) runWait(ctx context.Context, w *waiter, timeout time.Duration) {
	w.skipAhead(ctx, timeout)
}

// run is runClock with its reason.
func (p virtualPace) run(ctx context.Context, length, patience time.Duration) pty.Settling {
	from := p.Elapsed()
	settled, outcome := p.runClock(ctx, length, patience), "the program is asleep"
	if p.HasEnded() {
		outcome = "the program has exited"
	} else if !settled {
		outcome = "it gave up on a program that is at work, or has not read its input"
	}
	ran := (p.Elapsed() - from).Round(time.Millisecond)
	return pty.Settling{Settled: settled, Reason: fmt.Sprintf("ran the clock for %v: %s", ran, outcome)}
}

// runClock runs the virtual clock, and then on until no frame is open.
func (s *Session) runClock(ctx context.Context, length, patience time.Duration) (settled bool) {
	if !s.runPatiently(ctx, length, patience, nil) {
		return false
	}
	if closed := func() bool { return s.changeInOpenFrame() == nil }; !closed() {
		settled = s.runPatiently(ctx, frameLimit, patience, closed)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.forceFrameEnd()
		return settled
	}
	return true
}

// runPatiently gives up on a program that has spent as long as patience with the clock all but standing, or past its goal.
func (s *Session) runPatiently(ctx context.Context, length, patience time.Duration, stop func() bool) (settled bool) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	from := s.Elapsed()
	goal := from + max(length, 0)
	go func() {
		defer giveUp()
		for s.process.Allow(ctx, patience) && isMoving(s.Elapsed()-from, patience) {
			if from = s.Elapsed(); from >= goal {
				s.process.Allow(ctx, goal+patience-from)
				return
			}
		}
	}()
	return s.process.Advance(ctx, max(length, 0), stop)
}

// isMoving says whether it is worth going on with a virtual clock that got this far in that much real time.
func isMoving(progress, realTime time.Duration) bool { return progress >= realTime/10 }
