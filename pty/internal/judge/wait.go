package judge

import (
	"slices"
	"time"
)

// Goal is what a caller means to do next, which decides how much it is worth waiting for. Each covers those before it.
type Goal uint8

// The goals.
const (
	// NextKey is for another key of the same call. It covers only short timers.
	NextKey Goal = iota + 1
	// Launch is for the end of a launch. It is Return until the program has drawn and watches the terminal.
	Launch
	// Return is for the end of a call that shows nothing.
	Return
	// Screen is for whatever returns or judges the screen.
	Screen
)

const (
	// frameTime lets a ticking program draw what a timer did.
	frameTime = 25 * time.Millisecond
	// usualCover is how long ticks are followed for Return. It outlasts a timer of 100 ms behind them.
	usualCover = 100*time.Millisecond + frameTime
	// startUpTimer is the longest pause after which a program that seems ready may still bring its prompt, as Erlang
	// does.
	startUpTimer = 110 * time.Millisecond
	// chainLimit is how long short timers that were set off are followed, whatever the settle time.
	chainLimit  = 250 * time.Millisecond
	quietWindow = 40 * time.Millisecond
	// Output that goes on for this long, with rests in between, is an animation.
	animationLimit = 100 * time.Millisecond
	// A gap this long between two rests was work, or else the machine was too busy for time to prove anything.
	workGap = 8 * time.Millisecond
	// timerSlack lets a timer's work show before the timer counts as outlasted.
	timerSlack = 5 * time.Millisecond
	// A timer that is overdue for longer was misread, or is one that has not started, as between a terminal's bytes.
	overdueLimit = 250 * time.Millisecond
)

// Reason is a rule that holds a program, or else what a settled one has left. It completes a sentence.
type Reason string

// What a wait can be for.
const (
	ForWork         Reason = "the program to read its input and fall asleep"
	ForOverdueTimer Reason = "a timer that was overdue"
	ForTimer        Reason = "a timer that the input set off"
	ForReply        Reason = "a reply that the terminal holds back"
	ForAnswer       Reason = "the answer to a request"
	ForMoreAnswer   Reason = "what else may come over a connection that the input used"
	ForHiddenTimer  Reason = "any timer that a tick may hide"
	ForUnseenTimer  Reason = "any timer of a thread that cannot be seen into"
	ForFrame        Reason = "the tick on which the program may draw"
	ForQuiet        Reason = "a pause in work and output"
)

// How a settled program was left.
const (
	LeftIdle    Reason = "the program is asleep, and nothing that the input set off is pending"
	LeftTimer   Reason = "a timer that the input set off ends later than the wait reaches"
	LeftRequest Reason = "a request is still unanswered"
	LeftEarly   Reason = "what the call waited for is there, and the program is asleep"
	LeftTicking Reason = "the program only ticks"
)

// Verdict is the answer to one look.
type Verdict struct {
	Settled bool
	Reason  Reason
}

// Wait is one caller's wait for a goal.
type Wait struct {
	judge *Judge
	goal  Goal
	// lastRest is at first the time at which the wait began.
	began, lastRest time.Duration
	// workedAt is when the program was last found to have worked, or to be waiting for its reaction.
	workedAt time.Duration
	looked   bool
}

// Await begins a wait, at a time of the program's.
func (j *Judge) Await(goal Goal, at time.Duration) *Wait {
	return &Wait{judge: j, goal: goal, began: at, lastRest: at, workedAt: -time.Hour}
}

// Horizon is the time after which no rule holds the screen any longer. It is 0 if that is so already, or if the program
// has not come to rest since its input.
func (j *Judge) Horizon() time.Duration {
	if !j.rested || j.reached == Screen {
		return 0
	}
	return j.start + 2*max(j.SettleTime(), chainLimit) + usualCover
}

// Verdict judges the newest look.
func (w *Wait) Verdict() Verdict {
	j := w.judge
	if !j.now.AtRest || !j.rested {
		return Verdict{Reason: ForWork}
	}
	w.noteWork()
	reason := w.obstacle()
	if reason == ForTimer || reason == ForAnswer || reason == ForReply {
		w.workedAt = j.now.At
	}
	if reason != "" {
		return Verdict{Reason: reason}
	}
	j.reached = max(j.reached, w.goal)
	// Most programs leave nothing in doubt, and their next read then needs no look.
	further := *w
	if further.goal = Screen; further.obstacle() == "" {
		j.reached = Screen
	}
	return Verdict{Settled: true, Reason: w.leftBehind()}
}

// CutShort ends a wait whose caller has already seen what it wanted.
func (w *Wait) CutShort() Verdict {
	w.judge.cutShort = true
	return Verdict{Settled: true, Reason: LeftEarly}
}

// noteWork ignores work that begins late. That belongs to an animation, and would keep a slow one from ever settling.
func (w *Wait) noteWork() {
	j := w.judge
	inTime := w.lastRest <= max(j.start+max(w.cover(), animationLimit), w.began)
	unwatched := !w.looked && w.began <= j.start+w.cover()
	if inTime && (unwatched || j.now.At-w.lastRest >= workGap) {
		w.workedAt = j.now.At
	}
	w.lastRest, w.looked = j.now.At, true
}

// obstacle applies the rules at the head of this package. It is "" if none holds.
func (w *Wait) obstacle() (found Reason) {
	j := w.judge
	if j.now.ReplyDue != 0 && j.now.ReplyDue <= j.start+j.SettleTime() {
		return ForReply
	}
	for _, t := range j.timers {
		if !w.coversLongTimers() && !w.isBrief(t) {
			continue
		}
		switch reason := w.judgeTimer(t, w.originOf(t)); {
		case reason == ForTimer:
			return reason
		case found == "":
			found = reason
		}
	}
	if reason := w.judgeRequests(); reason == ForAnswer || found == "" {
		return reason
	}
	return found
}

func (w *Wait) coversLongTimers() bool {
	j := w.judge
	seemsReady := j.hasDrawn() && j.now.hasThread(func(t Thread) bool { return t.waitsOn(OnTerminal | Unseen) })
	return w.goal >= Return || w.goal == Launch && !seemsReady
}

// isBrief says whether a timer counts as part of any reaction.
func (w *Wait) isBrief(t timer) bool {
	return t.isShort() || w.goal == Launch && t.Timeout <= startUpTimer
}

func (w *Wait) originOf(t timer) origin {
	// A program's first timers cannot be told from its ticker.
	if w.judge.isLaunch && !t.isGuess() && (t.isShort() || !w.coversLongTimers()) {
		return tick
	}
	return w.judge.originOf(t, &w.judge.before)
}

func (w *Wait) judgeTimer(t timer, origin origin) Reason {
	j := w.judge
	now, coverEnd := j.now.At, j.start+w.cover()
	mayHide := origin == tick || origin == doubtful && (w.isThorough() || t.isGuess() && !j.hasDrawn())
	switch {
	case t.isGuess() && origin == routine:
	case !t.isGuess() && now >= t.latest && now < t.latest+overdueLimit:
		return ForOverdueTimer
	case origin == setOff && w.reaches(t):
		return ForTimer
	case origin == setOff:
	case mayHide && now < coverEnd && t.isGuess():
		return ForUnseenTimer
	case mayHide && now < coverEnd && t.earliest < coverEnd:
		return ForHiddenTimer
	case origin == tick && j.isSlowTick(t) && j.endsInTime(t):
		return ForHiddenTimer
	case !t.isShort() && w.mayDrawOn(t):
		return ForFrame
	case w.isBrief(t) && now < w.quietUntil(t):
		return ForQuiet
	}
	return ""
}

// isThorough says whether the whole settle time is given to what cannot be seen. Whoever names a time has a timer in
// mind, and would rather wait than miss it.
func (w *Wait) isThorough() bool {
	return w.goal == Screen || w.goal == Return && w.judge.givenSettleTime != nil
}

// cover is how long ticks are followed.
func (w *Wait) cover() (length time.Duration) {
	j := w.judge
	// After Escape a program waits for the rest of a sequence, so what it has drawn is not yet its answer.
	unanswered := !j.hasDrawn() || j.escape != nil
	if unanswered {
		length = shortTimer + frameTime
	}
	switch {
	case !w.coversLongTimers():
		return length
	case w.isThorough():
		return max(length, j.SettleTime()+frameTime)
	case unanswered:
		return max(length, j.SettleTime())
	}
	return min(usualCover, j.SettleTime())
}

// reaches says whether a timer that was set off is waited out.
func (w *Wait) reaches(t timer) bool {
	j := w.judge
	switch {
	case t.isShort() && j.now.At < j.start+chainLimit:
		return true
	case w.goal == Screen && !j.isLaunch:
		// One that begins in time is the second of a chain, such as a preview that follows another.
		return t.Timeout <= j.SettleTime()+timerSlack && t.earliest-t.Timeout <= j.start+j.SettleTime()
	}
	return w.coversLongTimers() && j.endsInTime(t)
}

// endsInTime gives the benefit of the doubt to a timer that a busy machine showed late.
func (j *Judge) endsInTime(t timer) bool {
	limit := j.SettleTime() + timerSlack
	return t.Timeout <= limit && t.earliest <= j.start+limit
}

// isSlowTick says that a tick comes less often than the settle time. Outlasting it costs little, since few keys meet
// one.
func (j *Judge) isSlowTick(t timer) bool {
	return slices.ContainsFunc(j.before.timers, func(old timer) bool {
		return old.period > j.SettleTime() && j.continues(t, old)
	})
}

// mayDrawOn says whether a slow tick is the first since the key was taken, in a program that has not answered.
func (w *Wait) mayDrawOn(t timer) bool {
	j := w.judge
	if t.seenAt > j.start || t.Timeout > j.SettleTime() {
		return false
	}
	// A game draws, reads its keys and then sleeps. Output proves nothing if it may be such a frame from before the
	// key.
	mayBeOlder := t.isSleep() && j.before.hasRun(t.Thread) || !j.before.AtRest
	return !j.hasDrawn() || mayBeOlder && j.now.Output == j.outputAtStart
}

func (w *Wait) quietUntil(t timer) time.Duration {
	j, window := w.judge, max(quietWindow, t.Timeout+timerSlack)
	return max(w.workedAt+window, min(j.lastOutputAt+window, j.start+animationLimit))
}

func (w *Wait) judgeRequests() Reason {
	j := w.judge
	reach, since := j.SettleTime(), j.before.At
	if w.goal == NextKey {
		reach, since = min(reach, chainLimit), j.inputAt
	}
	isAwaited := func(e exchange) bool { return e.askedAt >= since && e.mayBeUnanswered(j.now.Output) }
	isAsked := func(e exchange) bool { return e.asked }
	isBlurred := func(e exchange) bool { return e.blurred && w.goal == Return && j.now.At < j.start+usualCover }
	switch {
	case j.now.At >= j.start+reach:
	case j.hasExchange(isAwaited), j.hasExchange(isAsked) && j.onlyListens():
		return ForAnswer
	case j.hasExchange(isAsked) && w.isThorough(), j.hasExchange(isBlurred):
		return ForMoreAnswer
	}
	return ""
}

func (w *Wait) leftBehind() Reason {
	j := w.judge
	switch {
	case j.awaitsAnswer():
		return LeftRequest
	case j.HasPendingTimer():
		return LeftTimer
	case slices.ContainsFunc(j.timers, func(t timer) bool { return t.isShort() && !t.isGuess() }):
		return LeftTicking
	}
	return LeftIdle
}
