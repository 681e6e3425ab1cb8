package pty

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

// Settling on the real clock has three parts. The observer looks at the process tree, package judge says what a look
// means, and this file keeps asking until the answer is yes.

const (
	// busyLimit is how long a program may work without a pause before SettleFor gives up.
	busyLimit     = time.Second
	shortestPause = 20 * time.Microsecond
	longestPause  = 2 * time.Millisecond
)

// Goal is what a caller means to do once the program has settled.
type Goal = judge.Goal

// The goals, each of which waits for more than the one before.
const (
	NextKey = judge.NextKey
	Launch  = judge.Launch
	Return  = judge.Return
	Screen  = judge.Screen
)

// Settling is how a wait for the program ended.
type Settling struct {
	Settled bool
	// Reason says why it ended then, for a person.
	Reason string
}

// watch is all that is known of what a program does. Its mutex is held through a whole look.
type watch struct {
	mutex    sync.Mutex
	observer *observer
	judge    *judge.Judge
	// doing is the last answer of Activity, and is zero after input.
	doing Activity
	// restedAt is when the judge's newest look was taken, if that was a rest and no input has followed.
	restedAt time.Time
}

// watching runs use under the watch's mutex.
func (p *Process) watching(use func(*watch)) {
	w := &p.watched
	w.mutex.Lock()
	defer w.mutex.Unlock()
	use(w)
}

// startWatch follows the start of the backend, and again the release of a program that was held for its companions.
func (p *Process) startWatch(startingCompanions bool) {
	inspector := p.backend.newInspector()
	if p.quietWindow {
		inspector = blindInspector{inspector}
	}
	p.watching(func(w *watch) {
		w.observer = &observer{process: p, inspector: inspector, startingCompanions: startingCompanions}
		w.judge = judge.New(p.Elapsed(), time.Since(p.started), p.settleTime)
		w.forget()
	})
}

func (w *watch) forget() {
	w.doing, w.restedAt, w.observer.clockRestedAt = Activity{}, time.Time{}, time.Time{}
}

// look gives the judge a steady look, if there is one to be had.
func (w *watch) look() (steady bool) {
	look, steady := w.observer.lookSteadily()
	if w.restedAt = (time.Time{}); steady {
		w.judge.See(look)
	}
	if steady && look.AtRest {
		w.restedAt = time.Now()
	}
	return steady
}

// lookForRest is look for a caller to whom only a rest is of use.
func (w *watch) lookForRest() bool {
	return w.observer.process.hasTakenInput() && w.look() && w.judge.Latest().AtRest
}

// Mark notes the timers and connections that the program has anyway. Call it just before an input, or the first of
// several, and before a resize or a signal.
func (p *Process) Mark() {
	p.watching(func(w *watch) {
		// While a virtual clock stands, the timers are those of the last look.
		if p.onVirtualClock() && p.restIsFresh(w) {
			w.judge.Mark(w.judge.Latest())
		} else {
			w.judge.Mark(w.observer.glance())
		}
		w.forget()
	})
}

// noteInput follows a write. output is the count of bytes from before it.
func (p *Process) noteInput(output uint64, endsInEscape bool) {
	p.watching(func(w *watch) {
		w.judge.Input(p.Elapsed(), output, endsInEscape)
		w.forget()
	})
}

// poll calls done until it returns true, and is false if ctx ends first. A program that has exited counts as done.
// The kernel announces none of what is asked here, so it looks again: soon at first, and less often as the wait grows.
func (p *Process) poll(ctx context.Context, done func(*watch) bool) bool {
	for begun := time.Now(); ; {
		if _, exited := p.Exit(); exited {
			<-p.ended
			return true
		}
		isDone := false
		if p.watching(func(w *watch) { isDone = done(w) }); isDone || ctx.Err() != nil {
			return isDone
		}
		if pause := min(max(time.Since(begun)/8, shortestPause), longestPause); pause < time.Millisecond {
			pauseBriefly(pause)
		} else {
			select {
			case <-time.After(pause):
			case <-p.exited:
			case <-ctx.Done():
			}
		}
	}
}

// AwaitSleep waits until the program has read its input and is asleep, whatever timers it has set. It returns false if
// ctx ends first.
func (p *Process) AwaitSleep(ctx context.Context) bool {
	return p.poll(ctx, func(w *watch) bool { return w.observer.isAsleep() })
}

// AwaitRead waits until the program has read its input. It returns false if ctx ends first.
func (p *Process) AwaitRead(ctx context.Context) bool {
	return p.poll(ctx, func(*watch) bool { return p.hasTakenInput() })
}

// Settle waits until the program has read its input and finished reacting, and its output has been delivered. It covers
// timers of up to 60 ms, and returns false if ctx ends first. A program that has exited is settled.
func (p *Process) Settle(ctx context.Context) bool {
	if p.onVirtualClock() {
		return p.Advance(ctx, 0, nil)
	}
	return p.settle(ctx, NextKey, nil, func() {}).Settled
}

// SettleFor is Settle for any goal, on the real clock. It also gives up once the program has been busy for a second on
// end. If enough is not nil, it is asked at each rest, and true ends the wait there. It must not call the Process.
func (p *Process) SettleFor(ctx context.Context, goal Goal, enough func() bool) Settling {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	busy := time.AfterFunc(busyLimit, cancel)
	defer busy.Stop()
	return p.settle(ctx, goal, enough, func() { busy.Reset(busyLimit) })
}

func (p *Process) settle(ctx context.Context, goal Goal, enough func() bool, resting func()) Settling {
	var wait *judge.Wait
	p.watching(func(w *watch) { wait = w.judge.Await(goal, p.Elapsed()) })
	waited := account{spent: map[judge.Reason]time.Duration{}, reason: judge.ForWork, since: time.Now()}
	outcome := judge.Reason("the program has exited")
	settled := p.poll(ctx, func(w *watch) bool {
		verdict := judge.Verdict{Reason: judge.ForWork}
		if w.lookForRest() {
			resting()
			if verdict = wait.Verdict(); !verdict.Settled && enough != nil && enough() {
				verdict = wait.CutShort()
			}
		}
		if waited.note(verdict.Reason); verdict.Settled {
			outcome = verdict.Reason
		}
		return verdict.Settled
	})
	if !settled {
		outcome = "the time was up"
	}
	return Settling{Settled: settled, Reason: fmt.Sprintf("%s: %s", waited.String(), outcome)}
}

// account adds up the time that a wait has spent for each reason.
type account struct {
	spent  map[judge.Reason]time.Duration
	reason judge.Reason
	since  time.Time
}

func (a *account) note(reason judge.Reason) {
	now := time.Now()
	a.spent[a.reason] += now.Sub(a.since)
	a.reason, a.since = reason, now
}

// String names the reason that took longest.
func (a *account) String() string {
	a.note(a.reason)
	var total time.Duration
	longest := judge.ForWork
	for reason, spent := range a.spent {
		if total += spent; spent > a.spent[longest] {
			longest = reason
		}
	}
	return fmt.Sprintf("waited %v, mostly for %s", total.Round(100*time.Microsecond), longest)
}

// SettleTime is how far the wait for the latest input reaches on the real clock.
func (p *Process) SettleTime() (length time.Duration) {
	p.watching(func(w *watch) { length = w.judge.SettleTime() })
	return length
}

// ScreenInDoubt says for how much longer, at most, the last input may still change the screen within its settle time.
// It is 0 if there is no such doubt, and for a program that has not come to rest since that input.
func (p *Process) ScreenInDoubt() (length time.Duration) {
	if _, exited := p.Exit(); !exited {
		p.watching(func(w *watch) { length = max(w.judge.Horizon()-p.Elapsed(), 0) })
	}
	return length
}

// AwaitEscape returns once a key would no longer be read as the rest of a sequence that the last one began. That is at
// once, unless the last input ended in a lone Escape. It gives up on a program that stays busy for a second.
func (p *Process) AwaitEscape(ctx context.Context) {
	afterEscape := false
	if p.watching(func(w *watch) { afterEscape = w.judge.AfterEscape() }); !afterEscape {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, judge.LongestEscapeWait+busyLimit)
	defer cancel()
	rested, waited := time.Now(), false
	p.poll(ctx, func(w *watch) bool {
		if !w.lookForRest() {
			return time.Since(rested) > busyLimit
		}
		over := w.judge.EscapeIsOver()
		rested, waited = time.Now(), waited || !over
		return over
	})
	if waited {
		p.SettleFor(ctx, NextKey, nil)
	}
}
