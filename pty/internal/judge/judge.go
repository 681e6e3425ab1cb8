// Package judge decides, from looks at a program's threads, whether it has finished reacting to its input, and what it
// is doing. It asks no kernel and reads no clock, so the same looks always give the same verdict.
//
// A program has settled once it is at rest (see Look), unless one of these rules holds it. Time counts from its first
// rest after the input.
//
//  1. A timer is overdue. Its thread is about to run, however much time has passed.
//  2. The input set off a timer that ends within the settle time, or a query whose reply the terminal holds back.
//  3. The input sent a request that may be unanswered, and the settle time has not passed.
//  4. A tick may hide a timer, since an event loop shows the kernel only its nearest. Ticks are followed for as long as
//     the goal says, and for the whole settle time if they are slow or nothing has been drawn.
//  5. The program draws on a tick, and that has not come since it took the key.
//  6. The program ticks fast, and it worked or drew just now. A frame follows its cause by a tick.
//
// Which timers the input set off is told by comparing them with those from just before it; see originOf.
package judge

import (
	"slices"
	"time"
)

// The default settle time covers the usual debounces, and after Escape the waits of tmux and readline.
const usualSettleTime, settleTimeAfterEscape = 350 * time.Millisecond, 550 * time.Millisecond

// Judge follows one program from its launch, which counts as its first input. It is not safe for concurrent use.
type Judge struct {
	// givenSettleTime is nil for the default.
	givenSettleTime *time.Duration

	// now is the newest look, and timers and exchanges are its own.
	now       Look
	timers    []timer
	exchanges []exchange
	loops     map[int]loop
	// stuck is the last main thread that was seen to leave its event loop.
	stuck Thread

	// before is from just before the first input of the latest call.
	before baseline
	reaction
}

// reaction is what has been seen since the latest input.
type reaction struct {
	inputAt time.Duration
	// outputBefore counts the output before the input.
	outputBefore uint64
	isLaunch     bool
	// escape is set if the input ended in a lone Escape.
	escape *escapeWait

	// rested says that there has been a rest. start is the time of the first, and outputAtStart the count then.
	rested        bool
	start         time.Duration
	outputAtStart uint64
	lastOutputAt  time.Duration
	// pendingUntil is the end of the last timer that is known to have been set off.
	pendingUntil time.Duration
	// reached is the furthest goal that has been met.
	reached Goal
	// cutShort says that the caller did not wait for that.
	cutShort bool
}

// New starts at a program's launch, whose times are as in a Look. settleTime is nil for the default.
func New(at, real time.Duration, settleTime *time.Duration) *Judge {
	launch := Look{At: at, Real: real, AtRest: true}
	return &Judge{
		givenSettleTime: settleTime, now: launch, loops: map[int]loop{},
		before: baseline{Look: launch}, reaction: reaction{inputAt: at, isLaunch: true},
	}
}

// SettleTime is how far the wait for the latest input reaches.
func (j *Judge) SettleTime() time.Duration {
	switch {
	case j.givenSettleTime != nil:
		return *j.givenSettleTime
	case j.escape != nil:
		return settleTimeAfterEscape
	}
	return usualSettleTime
}

// Latest is the newest look that listed threads.
func (j *Judge) Latest() Look { return j.now }

// See takes the next look.
func (j *Judge) See(now Look) {
	if now.Output != j.now.Output {
		j.lastOutputAt = now.At
	}
	j.followConnections(&now)
	timers := timersOf(&now, j.now.At, j.timers)
	for _, t := range j.timers {
		// A thread that is in the middle of a tick shows no timer.
		isRunning := func(thread Thread) bool { return thread.TID == t.TID && thread.State == Running }
		if !now.AtRest && now.hasThread(isRunning) {
			timers = append(timers, t)
		}
	}
	j.now, j.timers = now, timers
	j.followLoops()
	if !now.AtRest {
		return
	}
	if !j.rested {
		j.rested, j.start, j.outputAtStart = true, now.At, now.Output
	}
	j.followPendingTimers()
	j.followMainThreads()
	if j.escape != nil {
		j.escape.see(j)
	}
}

// Mark takes a look from just before a call's first input, a resize or a signal. All that it shows is not their doing.
func (j *Judge) Mark(now Look) {
	j.See(now)
	var timers []timer
	for _, t := range j.timers {
		// A debounce that nobody waited for, and that is set again, must not pass for a loop.
		if skipped := j.cutShort && j.originOf(t, &j.before) == setOff && j.endsInTime(t); !skipped {
			timers = append(timers, j.withPeriod(t))
		}
	}
	j.before = baseline{Look: now, timers: timers}
	for i, e := range j.exchanges {
		j.exchanges[i] = exchange{Connection: e.Connection}
	}
	j.ageLoops()
	j.reaction = reaction{inputAt: now.At, outputBefore: now.Output, escape: j.escape}
}

// Input follows each write to the terminal. output is the count from just before it.
func (j *Judge) Input(at time.Duration, output uint64, endsInEscape bool) {
	if j.rested && j.now.At-j.start >= chainLimit {
		// A ticker that an earlier key of this call started is now the program's own.
		j.before.timers = append(j.before.timers, slices.DeleteFunc(slices.Clone(j.timers), func(t timer) bool {
			return !t.isShort()
		})...)
	}
	j.reaction = reaction{inputAt: at, outputBefore: output}
	if endsInEscape {
		j.escape = &escapeWait{before: baseline{Look: j.now, timers: j.timers}}
	}
}

func (j *Judge) hasDrawn() bool { return j.now.Output != j.outputBefore }
