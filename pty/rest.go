package pty

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"
)

const (
	shortestPause = 20 * time.Microsecond
	longestPause  = 2 * time.Millisecond
	forever       = time.Duration(math.MaxInt64)
)

// thread is a sleeping thread. Its stamp changes whenever it is scheduled.
type thread struct {
	pid, tid int
	state    byte
	stamp    string
}

// timer is a timeout that a thread sleeps on. The zero thread stands for one that cannot be seen into.
type timer struct {
	thread thread
	// left is the whole timeout, since the kernel does not show how much of it has passed, unless countsDown is set.
	left       time.Duration
	countsDown bool
	// plainSleep says that the thread waits for nothing else.
	plainSleep bool
	// guessedFor is the thread that cannot be seen into, if it can at least be told when that runs.
	guessedFor thread
	// The timer ends between these two.
	earliest, latest time.Time
}

func (t timer) isShort() bool { return t.left <= shortTimer }

func (t timer) isAsLongAs(other timer) bool { return (t.left - other.left).Abs() < time.Millisecond/2 }

// inspector asks the operating system about a program's process tree.
type inspector interface {
	// sleepers lists the threads that are asleep, and says whether all are. With all it goes on past a busy one.
	sleepers(all bool) (threads []thread, allAsleep bool)
	// timers lists the threads' timeouts. It may wake a thread whose input was still on its way.
	timers(threads []thread) []timer
}

// blindInspector knows nothing, so it must assume the longest short timer.
type blindInspector struct{}

func (blindInspector) sleepers(bool) ([]thread, bool) { return nil, true }
func (blindInspector) timers([]thread) []timer        { return []timer{{left: shortTimer}} }

func (p *Process) newInspector() inspector {
	if p.quietWindow {
		return blindInspector{}
	}
	return p.backend.newInspector()
}

// rest is a moment at which the program could do nothing more by itself, unless a timer fires.
type rest struct {
	at      time.Time
	threads []thread
	timers  []timer
	// output counts the bytes delivered so far.
	output uint64
	// opaqueSince is when each thread that cannot be seen into was first found in its present sleep.
	opaqueSince map[thread]time.Time
	// slowest is the longest timeout that each process has had so far, housekeeping aside. No tick of it is slower.
	slowest map[int]time.Duration
	// varied holds the IDs of the threads whose timeout has ever changed, as an event loop's does.
	varied map[int]bool
	// busy marks a state before an input that was no rest.
	busy bool
}

// follow adds what an earlier rest tells about this one's timers.
func (r *rest) follow(earlier *rest) {
	r.dropDisprovedTimers(earlier.opaqueSince)
	r.noteVariedTimeouts(earlier)
	known := make(map[thread]timer, len(earlier.timers))
	for _, t := range earlier.timers {
		known[t.thread] = t
	}
	r.slowest = map[int]time.Duration{}
	for _, t := range r.threads {
		r.slowest[t.pid] = earlier.slowest[t.pid]
	}
	for i := range r.timers {
		t := &r.timers[i]
		if pid := t.thread.pid; !t.plainSleep && t.left <= longestReaction {
			r.slowest[pid] = max(r.slowest[pid], t.left)
		}
		t.earliest, t.latest = earlier.at.Add(t.left), r.at.Add(t.left)
		if same, found := known[t.thread]; t.countsDown {
			t.earliest = t.latest
		} else if found && t.thread.stamp != "" {
			t.earliest, t.latest = same.earliest, same.latest
		}
	}
}

func (r *rest) noteVariedTimeouts(earlier *rest) {
	r.varied = map[int]bool{}
	if r.busy {
		// A thread that is in the middle of a tick is not listed.
		maps.Copy(r.varied, earlier.varied)
	}
	for _, t := range r.threads {
		if earlier.varied[t.tid] {
			r.varied[t.tid] = true
		}
	}
	waits := map[int]timer{}
	for _, t := range earlier.timers {
		if !t.plainSleep && !t.countsDown {
			waits[t.thread.tid] = t
		}
	}
	for _, t := range r.timers {
		if old, found := waits[t.thread.tid]; found && !t.plainSleep && !t.countsDown && !t.isAsLongAs(old) {
			r.varied[t.thread.tid] = true
		}
	}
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

// shortOnly is the rest without its long timers.
func (r rest) shortOnly() rest {
	r.timers = slices.DeleteFunc(slices.Clone(r.timers), func(t timer) bool { return !t.isShort() })
	return r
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

// poll calls done until it returns true, and is false if ctx ends first. A program that has exited counts as done.
// The kernel announces none of what is asked here, so it looks again: soon at first, and less often as the wait grows.
func (p *Process) poll(ctx context.Context, done func() bool) bool {
	for begun := time.Now(); ; {
		if _, exited := p.Exit(); exited {
			<-p.ended
			return true
		}
		if done() {
			return true
		}
		if ctx.Err() != nil {
			return false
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

// restFinder looks for the rests of one program.
type restFinder struct {
	process   *Process
	inspector inspector
	last      rest
	// ticked lists the threads that woke from timers during the last try, if nothing else moved.
	ticked []int
}

// asleep lists the threads, if the program has taken all input and all of them sleep.
func (f *restFinder) asleep() ([]thread, bool) {
	p := f.process
	if _, sent := p.replyState(); !sent || p.backend.hasUnreadInput() {
		return nil, false
	}
	threads, asleep := f.inspector.sleepers(false)
	// A program that has just emptied a full queue falls asleep before the kernel refills it.
	return threads, asleep && !p.backend.hasUnreadInput() && p.drain()
}

// next looks at the tree twice. If no thread was scheduled in between, what was seen in between held all at once.
func (f *restFinder) next() (rest, bool) {
	p, tickedBefore := f.process, f.ticked
	f.ticked = nil
	replies, _ := p.replyState()
	before, asleep := f.asleep()
	if !asleep {
		return rest{}, false
	}
	now := rest{timers: f.inspector.timers(before), at: time.Now()}
	now.threads, asleep = f.inspector.sleepers(false)
	repliesAfter, _ := p.replyState()
	if _, exited := p.Exit(); exited || !asleep || repliesAfter != replies {
		return rest{}, false
	}
	if !slices.Equal(before, now.threads) {
		// Among hundreds of threads, one always wakes between two passes. Work that is handed on shows twice running:
		// as a busy thread, as one without a timer, or as the same one again.
		f.ticked = onlyTicked(before, now)
		if f.ticked == nil || tickedBefore == nil || slices.ContainsFunc(f.ticked, func(tid int) bool { return slices.Contains(tickedBefore, tid) }) {
			return rest{}, false
		}
		now.threads = before
	}
	now.output = p.reader.total.Load()
	now.follow(&f.last)
	f.last = now
	return now, true
}

// onlyTicked lists the threads that ran between two passes, provided that they are few and each was sleeping on a timer.
func onlyTicked(before []thread, after rest) (tids []int) {
	const leastThreadsForEach = 4
	if len(before) != len(after.threads) {
		return nil
	}
	for i, was := range before {
		if now := after.threads[i]; now != was {
			if now.tid != was.tid || !slices.ContainsFunc(after.timers, func(t timer) bool { return t.thread == was }) {
				return nil
			}
			tids = append(tids, was.tid)
		}
	}
	if len(tids)*leastThreadsForEach > len(before) {
		return nil
	}
	return tids
}
