package pty

import (
	"slices"
	"time"
)

const (
	// Go and Node show the kernel only their nearest timer. This outlasts one of 100 ms behind a ticker, and the frame
	// that draws its result.
	hiddenReach = 100*time.Millisecond + hiddenFrame
	hiddenFrame = 25 * time.Millisecond
	// Longer timers are housekeeping, and no reaction that anybody waits for.
	longestReaction = 10 * time.Second
	// An end that is known no better than this does not identify a timer.
	vagueEnd = 20 * time.Millisecond
)

// origin is what a timer has to do with an input.
type origin uint8

const (
	// setOff is a timer like none that the program had before.
	setOff origin = iota
	// routine is one that it had anyway.
	routine
	// nearest is one that it had anyway, in an event loop that may have others behind it.
	nearest
	// repeated is a tick that an event loop has just set again, and so is as long as before.
	repeated
)

// originOf compares a timer with those from before the input.
func (before *rest) originOf(t timer, now rest) origin {
	found := setOff
	for _, old := range before.timers {
		sameThread := old.thread.tid == t.thread.tid
		switch {
		case old.thread.pid != t.thread.pid || old.plainSleep != t.plainSleep:
		case t.plainSleep:
			if sameThread && (old.thread == t.thread || old.resembles(t) && (t.isShort() || t.countsDown || t.left <= old.left*5/4)) {
				return routine
			}
		case t.isShort() && old.isShort():
			return nearest
		case old.thread == t.thread && t.thread.stamp != "":
			// The thread has not run.
			return routine
		case sameThread && !t.countsDown && t.isAsLongAs(old):
			if now.varied[t.thread.tid] {
				return repeated
			}
			// It has gone round a loop with a fixed timeout.
			return routine
		case old.endsWith(t), old.resembles(t) && (sameThread || !now.hasTimerIn(old.thread.tid)):
			// Go hands its timers from thread to thread.
			found = nearest
		}
	}
	return found
}

// resembles says whether next could be this timer, set again.
func (t timer) resembles(next timer) bool {
	return t.isShort() == next.isShort() && (t.isShort() || next.left >= t.left*9/10)
}

func (t timer) endsWith(other timer) bool {
	const rounding = 2 * time.Millisecond
	return max(t.latest.Sub(t.earliest), other.latest.Sub(other.earliest)) <= vagueEnd &&
		t.earliest.Sub(other.latest) <= rounding && other.earliest.Sub(t.latest) <= rounding
}

func (r *rest) hasTimerIn(tid int) bool {
	return slices.ContainsFunc(r.timers, func(t timer) bool { return t.thread.tid == tid })
}

// reactionJudge decides when the timers that follow the last input of a call have run their course.
type reactionJudge struct {
	reach time.Duration
	// thorough gives the timers that may be behind a ticker the whole reach.
	thorough, afterEscape bool
	// before is the state before the call's first input, and output the count of bytes before its last.
	before rest
	output uint64

	// start is the first rest, from which reach counts.
	start time.Time
	// frame, if set, outlasts the timers on which a program may draw its answer. frameOutput is the count at its start.
	frame       *window
	frameOutput uint64
	// hidden outlasts the timers that may be behind a ticker, and lastTick the tick that draws what a timer did.
	hidden, lastTick window
	// pendingUntil is the end of a timer that was set off, and is out of reach.
	pendingUntil time.Time
}

// over is given each rest in turn.
func (j *reactionJudge) over(now rest) bool {
	if j.start.IsZero() {
		j.begin(now)
	}
	end, ticking, waiting := j.start.Add(j.reach), false, false
	j.pendingUntil = time.Time{}
	for _, t := range now.timers {
		switch origin := j.before.originOf(t, now); {
		case origin == setOff && j.reaches(t):
			waiting, j.lastTick = true, window{end: now.at.Add(quietWindow)}
		case origin == setOff && t.left <= longestReaction:
			j.pendingUntil = t.latest
		case origin != setOff && t.isShort():
			ticking = true
		case origin == nearest:
			// Outlasting a slow tick shows what is behind it, and costs little since few keys meet one.
			slow := now.slowest[t.thread.pid] > j.reach
			waiting = waiting || j.mayHideMore(t) || slow && j.reaches(t)
		case origin == repeated:
			waiting = waiting || j.mayHideMore(t)
		}
	}
	drawn := now.output != j.output
	if j.frame != nil && (j.frame.over(now) || now.output != j.frameOutput && j.frame.haveRun(now)) {
		j.frame = nil
	}
	return !waiting && j.frame == nil && (!ticking || j.hidden.over(now) && j.lastTick.over(now) && (drawn || now.at.After(end)))
}

// mayHideMore says whether a tick may end before the timers that are to be found behind it.
func (j *reactionJudge) mayHideMore(t timer) bool {
	return t.latest.Before(j.hidden.end) || j.reaches(t) && t.earliest.Before(j.hidden.end)
}

// reaches gives the benefit of the doubt to a timer that a busy machine showed late.
func (j *reactionJudge) reaches(t timer) bool {
	limit := j.reach + timerSlack
	return t.left <= limit && !t.earliest.After(j.start.Add(limit))
}

func (j *reactionJudge) begin(first rest) {
	j.start, j.hidden = first.at, window{end: first.at.Add(min(hiddenReach, j.reach)), timers: first.shortOnly().timers}
	if j.thorough {
		j.hidden.end = first.at.Add(j.reach + hiddenFrame)
	} else if j.afterEscape {
		j.hidden.end = first.at.Add(min(hiddenEscapeReach, j.reach))
	}
	// Output proves nothing if it may be a frame from before the key was read.
	drawn := first.output != j.output && !j.before.busy
	first.timers = slices.DeleteFunc(slices.Clone(first.timers), func(t timer) bool { return t.isShort() || t.left > j.reach })
	for _, t := range first.timers {
		drawn = drawn && (!t.plainSleep || slices.Contains(j.before.threads, t.thread))
	}
	if !drawn && len(first.timers) > 0 {
		j.frame, j.frameOutput = new(openWindow(first, 0)), first.output
	}
}
