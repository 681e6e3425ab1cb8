package pty

import (
	"context"
	"slices"
	"sync"
	"time"
)

// busyLimit is how long a program may work without a pause before SettleWithin gives up.
const busyLimit = time.Second

// settling is what is known of a program between one wait and the next.
type settling struct {
	mutex sync.Mutex
	// last is the newest rest, and marked the state at Mark. Both are zero at first.
	last, marked rest
	// output counts the bytes that were delivered before the latest input.
	output uint64
	// escape is set while the last key was Escape.
	escape *escapeJudge
	// pendingUntil is the end of a timer that the last input set off, and that was too long to wait for.
	pendingUntil time.Time
}

func (s *settling) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
}

// noteInput follows a write.
func (s *settling) noteInput(endsInEscape bool) {
	s.update(func() {
		if s.escape = nil; endsInEscape {
			s.escape = &escapeJudge{before: s.last}
			s.escape.before.output = s.output
		}
	})
}

func (s *settling) isAfterEscape() (after bool) {
	s.update(func() { after = s.escape != nil })
	return after
}

func (s *settling) escapeIsOver(now rest) (over bool) {
	s.update(func() { over = s.escape == nil || s.escape.over(now) })
	return over
}

func (p *Process) newRestFinder() *restFinder {
	finder := &restFinder{process: p, inspector: p.newInspector()}
	p.settling.update(func() { finder.last = p.settling.last })
	return finder
}

// Mark notes the timers that the program has anyway. Call it just before an input, or the first of several.
func (p *Process) Mark() {
	finder, s := p.newRestFinder(), &p.settling
	threads, asleep := finder.inspector.sleepers(true)
	now := rest{threads: threads, timers: finder.inspector.timers(threads), at: time.Now(), busy: !asleep}
	now.follow(&finder.last)
	for _, t := range finder.last.timers {
		// A thread that is in the middle of a tick shows no timer.
		if now.busy && !slices.ContainsFunc(threads, func(sleeper thread) bool { return sleeper.tid == t.thread.tid }) {
			now.timers = append(now.timers, t)
		}
	}
	p.drain()
	s.update(func() { s.last, s.marked, s.output, s.pendingUntil = now, now, p.reader.total.Load(), time.Time{} })
}

// AwaitSleep waits until the program has read its input and is asleep, whatever timers it has set. It returns false if
// ctx ends first.
func (p *Process) AwaitSleep(ctx context.Context) bool {
	finder := p.newRestFinder()
	defer p.settling.update(func() { p.settling.output = p.reader.total.Load() })
	return p.poll(ctx, func() bool {
		_, asleep := finder.asleep()
		return asleep
	})
}

// Settle waits until the program has read its input and finished reacting, and its output has been delivered. It covers
// timers of up to 60 ms, and returns false if ctx ends first. A program that has exited is settled.
func (p *Process) Settle(ctx context.Context) bool { return p.settle(ctx, reactionJudge{}, func() {}) }

// SettleWithin is Settle that also waits out the timers that were set off since Mark, if they end within reach. Of those
// that a ticker may hide, it covers 0.1 s. It also returns false once the program has been busy for a second on end.
func (p *Process) SettleWithin(ctx context.Context, reach time.Duration) bool {
	return p.settleReaction(ctx, reactionJudge{reach: reach})
}

// SettleThoroughly is SettleWithin that gives hidden timers the whole reach, so a program with a ticker always takes it all.
func (p *Process) SettleThoroughly(ctx context.Context, reach time.Duration) bool {
	return p.settleReaction(ctx, reactionJudge{reach: reach, thorough: true})
}

func (p *Process) settleReaction(ctx context.Context, reaction reactionJudge) bool {
	ctx, cancel := context.WithTimeout(ctx, busyLimit+reaction.reach)
	defer cancel()
	busy := time.AfterFunc(busyLimit, cancel)
	defer busy.Stop()
	return p.settle(ctx, reaction, func() { busy.Reset(busyLimit) })
}

func (p *Process) settle(ctx context.Context, reaction reactionJudge, resting func()) bool {
	if p.onVirtualClock() {
		return p.Advance(ctx, reaction.reach, nil)
	}
	finder, s := p.newRestFinder(), &p.settling
	before, afterEscape := finder.last, s.isAfterEscape()
	ticks := tickJudge{afterEscape: afterEscape, output: p.reader.total.Load()}
	if short := before.shortOnly(); !before.at.IsZero() {
		ticks.wasStill, ticks.listeners = len(short.timers) == 0, short.listeners()
	}
	reaction.afterEscape = afterEscape
	s.update(func() { reaction.before, reaction.output = s.marked, s.output })
	return p.poll(ctx, func() bool {
		now, found := finder.next()
		if !found {
			return false
		}
		resting()
		s.escapeIsOver(now)
		short := now.shortOnly()
		ticked, reacted := len(short.timers) == 0 || ticks.settled(short), reaction.reach == 0 || reaction.over(now)
		if ticked && reacted {
			s.update(func() { s.last, s.output, s.pendingUntil = now, now.output, reaction.pendingUntil })
		}
		return ticked && reacted
	})
}

// AwaitEscape returns once a key would no longer be read as the rest of a sequence that the last one began. That is at
// once, unless the last input ended in a lone Escape. It gives up on a program that stays busy for a second.
func (p *Process) AwaitEscape(ctx context.Context) {
	if !p.settling.isAfterEscape() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, longestReaction+busyLimit)
	defer cancel()
	finder, rested, waited := p.newRestFinder(), time.Now(), false
	p.poll(ctx, func() bool {
		now, found := finder.next()
		if !found {
			return time.Since(rested) > busyLimit
		}
		over := p.settling.escapeIsOver(now)
		rested, waited = now.at, waited || !over
		return over
	})
	if waited {
		p.SettleWithin(ctx, 0)
	}
}

// Napping says whether the program is working, or has a thread in a plain sleep of at most the given length.
// It is false where the kernel cannot be asked.
func (p *Process) Napping(longest time.Duration) bool {
	inspector := p.newInspector()
	threads, asleep := inspector.sleepers(false)
	return !asleep || slices.ContainsFunc(inspector.timers(threads), func(t timer) bool { return t.plainSleep && t.left <= longest })
}
