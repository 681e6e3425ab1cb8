package pty

import (
	"slices"
	"time"
)

const (
	// shortTimer is the longest timeout that counts as part of a program's reaction.
	shortTimer  = 60 * time.Millisecond
	quietWindow = 40 * time.Millisecond
	// Go and Node show the kernel only their nearest timer. This outlasts a short one behind a frame ticker, and the
	// frame that draws its result.
	hiddenTimerWindow = shortTimer + hiddenFrame
	// timerSlack lets a timer's work show before the timer counts as outlasted.
	timerSlack = 5 * time.Millisecond
	// A gap this long between two rests was work, or else the machine was too busy for time to prove anything.
	workGap = 8 * time.Millisecond
	// Output that goes on for this long, with rests in between, is an animation.
	animationLimit = 100 * time.Millisecond
	// Timers in a program that had none were set off by the input, and are followed for longer.
	newTimerLimit = 250 * time.Millisecond
)

// window is a stretch of time that must pass, along with the timers that were pending at its start.
type window struct {
	end    time.Time
	timers []timer
}

func openWindow(start rest, length time.Duration) window {
	for _, timer := range start.timers {
		length = max(length, timer.left+timerSlack)
	}
	return window{end: start.at.Add(length), timers: start.timers}
}

// over asks for proof besides the clock.
func (w window) over(now rest) bool { return !now.at.Before(w.end) && w.haveRun(now) }

// haveRun says whether each thread that had a timer has run since.
func (w window) haveRun(now rest) bool {
	return !slices.ContainsFunc(w.timers, func(t timer) bool { return slices.Contains(now.threads, t.thread) })
}

// tickJudge decides when a program that always has a short timer pending has finished reacting.
type tickJudge struct {
	// wasStill says that the program had no short timer before the input.
	wasStill, afterEscape bool
	// listeners are the threads that were then waiting for something other than time alone.
	listeners []int
	// output is the count of bytes when settling began.
	output uint64

	first, last rest
	// work starts again after computation, and quiet after output too.
	work, quiet window
}

// settled is given each rest in turn.
func (j *tickJudge) settled(now rest) bool {
	limit := animationLimit
	if j.wasStill {
		limit = newTimerLimit
	}
	if j.first.at.IsZero() {
		j.first, j.last = now, now
		j.work = openWindow(now, quietWindow)
		j.quiet = j.work
	}
	worked := now.at.Sub(j.last.at) >= workGap && !slices.Equal(now.threads, j.last.threads)
	// Later work belongs to the animation, and would otherwise keep a slow one from ever settling.
	if worked && j.last.at.Sub(j.first.at) < limit {
		j.work = openWindow(now, quietWindow)
	}
	if now.output != j.last.output {
		j.quiet = openWindow(now, quietWindow)
	}
	j.last = now

	elapsed := now.at.Sub(j.first.at)
	switch {
	case !j.work.over(now), elapsed < newTimerLimit && slices.ContainsFunc(now.timers, j.setOffByInput):
		return false
	case elapsed >= limit:
		return true
	case j.wasStill:
		return false
	case (j.afterEscape || now.output == j.output) && elapsed < hiddenTimerWindow:
		return false
	}
	return j.quiet.over(now)
}

// setOffByInput picks out a sleep in a thread that does not tick by sleeping. Waits on events do not count, because Go
// moves its ticker's from thread to thread.
func (j *tickJudge) setOffByInput(t timer) bool {
	return t.plainSleep && slices.Contains(j.listeners, t.thread.tid)
}
