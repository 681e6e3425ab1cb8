package pty

import (
	"context"
	"slices"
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
}

// inspector asks the operating system about a program's process tree.
type inspector interface {
	// sleepers lists every thread, provided that all are asleep.
	sleepers() (threads []thread, allAsleep bool)
	shortTimers(threads []thread) []timer
}

// blindInspector knows nothing, so it must assume the longest short timer.
type blindInspector struct{}

func (blindInspector) sleepers() ([]thread, bool)   { return nil, true }
func (blindInspector) shortTimers([]thread) []timer { return []timer{{left: shortTimer}} }

// rest is a moment at which the program could do nothing more by itself, unless a timer fires.
type rest struct {
	at      time.Time
	threads []thread
	timers  []timer
	// output counts the bytes delivered so far.
	output uint64
}

// Settle waits until the program has read its input and finished reacting, and its output has been delivered.
// It returns false if ctx ends first. A program that has exited is settled.
func (p *Process) Settle(ctx context.Context) bool {
	begun := time.Now()
	inspector := p.newInspector()
	ticking := tickJudge{wasStill: p.wasStill.Load(), afterEscape: p.writer.endsInEscape.Load(), output: p.reader.total.Load()}
	for {
		if _, exited := p.Exit(); exited {
			<-p.ended
			return true
		}
		if rest, ok := p.observeRest(inspector); ok {
			if still := len(rest.timers) == 0; still || ticking.settled(rest) {
				p.wasStill.Store(still)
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
	if !sent || p.hasUnreadInput() {
		return rest{}, false
	}
	before, asleep := inspector.sleepers()
	if !asleep || !p.drain() {
		return rest{}, false
	}
	timers := inspector.shortTimers(before)
	after, asleep := inspector.sleepers()
	repliesAfter, _ := p.replyState()
	if _, exited := p.Exit(); exited || !asleep || repliesAfter != replies || !slices.Equal(before, after) {
		return rest{}, false
	}
	return rest{at: time.Now(), threads: after, timers: timers, output: p.reader.total.Load()}, true
}
