package pty

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"
)

const (
	shortestPause = 20 * time.Microsecond
	longestPause  = 2 * time.Millisecond
)

// thread is a sleeping thread. Its stamp changes whenever it is scheduled.
type thread struct {
	pid, tid int
	state    byte
	stamp    string
}

// timer is a short timeout that a thread sleeps on. The zero thread stands for one that cannot be seen into.
type timer struct {
	thread thread
	left   time.Duration
	// plainSleep says that the thread waits for nothing else.
	plainSleep bool
	// guessedFor is the thread that cannot be seen into, if it can at least be told when that runs.
	guessedFor thread
}

// inspector asks the operating system about a program's process tree.
type inspector interface {
	// sleepers lists every thread, provided that all are asleep.
	sleepers() (threads []thread, allAsleep bool)
	// timers lists the timeouts up to a length. It may wake a thread whose input was still on its way.
	timers(threads []thread, longest time.Duration) []timer
}

// blindInspector knows nothing, so it must assume the longest short timer.
type blindInspector struct{}

func (blindInspector) sleepers() ([]thread, bool)             { return nil, true }
func (blindInspector) timers([]thread, time.Duration) []timer { return []timer{{left: shortTimer}} }

// rest is a moment at which the program could do nothing more by itself, unless a timer fires.
type rest struct {
	at      time.Time
	threads []thread
	timers  []timer
	// output counts the bytes delivered so far.
	output uint64
	// opaqueSince is when each thread that cannot be seen into was first found in its present sleep.
	opaqueSince map[thread]time.Time
}

// dropDisprovedTimers clears each thread that cannot be seen into, once it has slept for longer than a short timer would
// let it. A waiting su or a resumed sleep then costs one window, and not one for every key.
func (r *rest) dropDisprovedTimers(earlier map[thread]time.Time) {
	r.timers = slices.DeleteFunc(r.timers, func(t timer) bool {
		if t.guessedFor.stamp == "" {
			return false
		}
		if r.opaqueSince == nil {
			r.opaqueSince = map[thread]time.Time{}
		}
		since := cmp.Or(earlier[t.guessedFor], r.at)
		r.opaqueSince[t.guessedFor] = since
		return r.at.Sub(since) >= shortTimer+timerSlack
	})
}

// listeners lists the IDs of the threads that were not in a short, plain sleep.
func (r *rest) listeners() []int {
	var tids []int
	for _, t := range r.threads {
		if !slices.ContainsFunc(r.timers, func(timer timer) bool { return timer.plainSleep && timer.thread == t }) {
			tids = append(tids, t.tid)
		}
	}
	return tids
}

// settling is what one Settle leaves for the next.
type settling struct {
	// lastRest is how the program last settled.
	lastRest atomic.Pointer[rest]
}

func (p *Process) newInspector() inspector {
	if p.quietWindow {
		return blindInspector{}
	}
	return p.backend.newInspector()
}

// Napping says whether the program is working, or has a thread in a plain sleep of at most the given length.
// It is false where the kernel cannot be asked.
func (p *Process) Napping(longest time.Duration) bool {
	inspector := p.newInspector()
	threads, asleep := inspector.sleepers()
	return !asleep || slices.ContainsFunc(inspector.timers(threads, longest), func(t timer) bool { return t.plainSleep })
}

// Settle waits until the program has read its input and finished reacting, and its output has been delivered.
// It returns false if ctx ends first. A program that has exited is settled.
func (p *Process) Settle(ctx context.Context) bool {
	begun := time.Now()
	inspector := p.newInspector()
	ticking := tickJudge{afterEscape: p.writer.endsInEscape.Load(), output: p.reader.total.Load()}
	var opaqueSince map[thread]time.Time
	if last := p.settling.lastRest.Load(); last != nil {
		ticking.wasStill, ticking.listeners, opaqueSince = len(last.timers) == 0, last.listeners(), last.opaqueSince
	}
	for {
		if _, exited := p.Exit(); exited {
			<-p.ended
			return true
		}
		if rest, ok := p.observeRest(inspector); ok {
			rest.dropDisprovedTimers(opaqueSince)
			if opaqueSince = rest.opaqueSince; len(rest.timers) == 0 || ticking.settled(rest) {
				p.settling.lastRest.Store(&rest)
				return true
			}
		}
		if ctx.Err() != nil {
			return false
		}
		// The kernel announces none of this, so look again: soon at first, and less often as the wait grows.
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

// observeRest looks at the tree twice. If no thread was scheduled in between, what was seen in between held all at once.
func (p *Process) observeRest(inspector inspector) (rest, bool) {
	replies, sent := p.replyState()
	if !sent || p.backend.hasUnreadInput() {
		return rest{}, false
	}
	before, asleep := inspector.sleepers()
	// A program that has just emptied a full queue falls asleep before the kernel refills it.
	if !asleep || p.backend.hasUnreadInput() || !p.drain() {
		return rest{}, false
	}
	timers := inspector.timers(before, shortTimer)
	after, asleep := inspector.sleepers()
	repliesAfter, _ := p.replyState()
	if _, exited := p.Exit(); exited || !asleep || repliesAfter != replies || !slices.Equal(before, after) {
		return rest{}, false
	}
	return rest{at: time.Now(), threads: after, timers: timers, output: p.reader.total.Load()}, true
}
