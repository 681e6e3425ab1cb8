package pty

import (
	"slices"
	"time"
)

const (
	// hiddenEscapeReach outlasts the 500 ms for which Node waits after Escape, where a ticker hides that.
	hiddenEscapeReach = 550 * time.Millisecond
	// Timers that follow Escape are outlasted for this long, whatever they are for.
	usualEscapeLimit = 2 * time.Second
	// vim waits 25 ms before it starts its real wait.
	escapePrelude = 30 * time.Millisecond
)

// escapeJudge decides when a program has stopped waiting for the rest of a sequence, after a lone Escape.
type escapeJudge struct {
	// before is the state before Escape, and first the first rest after it.
	before, first rest
	// prelude is true while no timer so far can have been the wait itself.
	prelude bool
	pending window
}

// over is given each rest in turn.
func (j *escapeJudge) over(now rest) bool {
	atFirst := j.first.at.IsZero()
	if atFirst {
		j.first, j.prelude = now, true
	}
	for _, t := range now.timers {
		origin := j.before.originOf(t, now)
		switch {
		case t.thread.stamp != "" && (slices.Contains(j.before.threads, t.thread) || j.isPending(t)):
			// This thread has not seen the key, or its timer is known.
		case t.left <= usualEscapeLimit && (atFirst || origin == setOff && now.at.Sub(j.first.at) < usualEscapeLimit):
			j.outlast(t, now)
			if origin == nearest || origin == repeated {
				j.extend(now.at.Add(hiddenEscapeReach))
			}
		case j.prelude && origin == setOff && t.left <= longestReaction && isRound(t.left) && j.isAlone(t, now):
			j.outlast(t, now)
		}
	}
	return j.pending.over(now)
}

func (j *escapeJudge) isPending(t timer) bool {
	return slices.ContainsFunc(j.pending.timers, func(known timer) bool { return known.thread == t.thread })
}

// isAlone says that a long timer is not the housekeeping that goes with an answer to the key.
func (j *escapeJudge) isAlone(t timer, now rest) bool {
	return now.output == j.before.output || len(j.pending.timers) == 1 && j.pending.timers[0].thread.tid == t.thread.tid
}

// isRound tells a setting from what is left of a slow tick.
func isRound(length time.Duration) bool {
	return (length - length.Round(100*time.Millisecond)).Abs() <= time.Millisecond
}

func (j *escapeJudge) outlast(t timer, now rest) {
	j.prelude = j.prelude && t.left <= escapePrelude
	j.pending.timers = append(j.pending.timers, t)
	j.extend(now.at.Add(t.left + timerSlack))
}

func (j *escapeJudge) extend(end time.Time) {
	if end.After(j.pending.end) {
		j.pending.end = end
	}
}
