package judge

import (
	"slices"
	"time"
)

const (
	// Timers that follow Escape are outlasted for this long, whatever they are for.
	usualEscapeLimit = 2 * time.Second
	// vim waits 25 ms before it starts its real wait.
	escapePrelude = 30 * time.Millisecond
	// LongestEscapeWait is the most that EscapeIsOver can take.
	LongestEscapeWait = 10 * time.Second
)

// escapeWait finds out when a program has stopped waiting for the rest of a sequence, after a lone Escape. It outlasts
// the timers that follow the key, and behind a tick the 500 ms for which Node waits. A timer longer than usual counts
// only if it looks like a setting, and nothing before it can have been the wait.
type escapeWait struct {
	before baseline
	// first is the time of the first rest after the key.
	first    time.Duration
	seen     bool
	outlasts []timer
	end      time.Duration
}

// AfterEscape says whether the latest input ended in a lone Escape.
func (j *Judge) AfterEscape() bool { return j.escape != nil }

// EscapeIsOver says whether, by the newest look, a key would no longer be read as the rest of a sequence.
func (j *Judge) EscapeIsOver() bool {
	e := j.escape
	if e == nil {
		return true
	}
	isPending := func(t timer) bool { return !t.isGuess() && e.isOutlasting(t) }
	return e.seen && j.now.AtRest && j.now.At >= e.end && !slices.ContainsFunc(j.timers, isPending)
}

func (e *escapeWait) see(j *Judge) {
	atFirst := !e.seen
	if atFirst {
		e.first, e.seen = j.now.At, true
	}
	for _, t := range j.timers {
		if !e.before.hasRun(t.Thread) || e.isOutlasting(t) {
			continue
		}
		origin := j.originOf(t, &e.before)
		follows := atFirst || origin == setOff && j.now.At-e.first < usualEscapeLimit
		switch {
		case t.Timeout <= usualEscapeLimit && follows:
			e.outlast(t)
			if origin == tick && !t.isSleep() || t.isGuess() {
				e.end = max(e.end, j.now.At+settleTimeAfterEscape)
			}
		case origin == setOff && t.Timeout <= LongestEscapeWait && t.isRound() && e.mayBeTheWait(t, j):
			e.outlast(t)
		}
	}
}

func (e *escapeWait) isOutlasting(t timer) bool { return slices.ContainsFunc(e.outlasts, t.is) }

// mayBeTheWait says that a long timer is not the housekeeping that goes with an answer to the key.
func (e *escapeWait) mayBeTheWait(t timer, j *Judge) bool {
	if slices.ContainsFunc(e.outlasts, func(earlier timer) bool { return earlier.Timeout > escapePrelude }) {
		return false
	}
	return !j.hasDrawn() || len(e.outlasts) == 1 && e.outlasts[0].TID == t.TID
}

func (e *escapeWait) outlast(t timer) {
	e.outlasts, e.end = append(e.outlasts, t), max(e.end, t.latest+timerSlack)
}
