package judge

import (
	"slices"
	"time"
)

const (
	// shortTimer is the longest timeout that counts as a frame's, or as part of any reaction.
	shortTimer = 60 * time.Millisecond
	// Go's monitor thread sleeps up to this long whenever the program has run, which is not the program's own doing.
	monitorSleep = 10 * time.Millisecond
	// Programs round their timeouts to milliseconds.
	rounding = 2 * time.Millisecond
	// An end that is known no better than this does not identify a timer.
	vagueEnd = 20 * time.Millisecond
)

// timer is a thread's timeout, from the look that first showed it.
type timer struct {
	Thread
	// It ends between these two.
	earliest, latest time.Duration
	seenAt           time.Duration
	// period is set in a baseline. It is the longest timeout of which this one may be a remainder.
	period time.Duration
}

func (t timer) isShort() bool { return t.Timeout <= shortTimer }
func (t timer) isMonitor() bool {
	return t.Waits == OnTime && t.Timeout <= monitorSleep && t.TID != t.PID
}
func (t timer) isSleep() bool { return t.Waits == OnTime && !t.isMonitor() }

// isGuess says that the thread cannot be seen into, and so is taken to have a short timer.
func (t timer) isGuess() bool { return t.waitsOn(Unseen) }

// isRound tells a length that somebody chose from what is left of a tick. A little of it may have passed.
func (t timer) isRound() bool {
	missing := t.Timeout.Round(50*time.Millisecond) - t.Timeout
	return -time.Millisecond <= missing && missing <= 3*time.Millisecond
}

func (t timer) isAsLongAs(other timer) bool {
	return (t.Timeout - other.Timeout).Abs() < time.Millisecond/2
}

// is says whether two looks show the very same timer. Another thread can set a timerfd, so there only its end tells.
func (t timer) is(other timer) bool {
	if t.CountsDown && other.CountsDown {
		return t.TID == other.TID && (t.latest-other.latest).Abs() <= rounding
	}
	return t.TID == other.TID && t.Runs == other.Runs && t.Runs != 0 && t.Timeout == other.Timeout
}

// timersOf lists a look's timers. Each new one was set after the look before, at whose time the known ones were seen.
func timersOf(now *Look, before time.Duration, known []timer) (timers []timer) {
	byThread := make(map[int]timer, len(known))
	for _, t := range known {
		byThread[t.TID] = t
	}
	for _, thread := range now.Threads {
		if thread.waitsOn(Unseen) {
			thread.Timeout = shortTimer
		}
		if thread.Timeout == 0 {
			continue
		}
		t := timer{Thread: thread, earliest: before + thread.Timeout, latest: now.At + thread.Timeout, seenAt: now.At}
		if t.Due != 0 {
			t.earliest, t.latest = t.Due, t.Due
		} else if t.CountsDown {
			t.earliest = t.latest
		}
		if same, found := byThread[t.TID]; found && t.is(same) {
			t = same
		}
		timers = append(timers, t)
	}
	return timers
}

// origin is what a timer has to do with an input.
type origin uint8

const (
	// setOff is a timer like none that the program had before the input.
	setOff origin = iota
	// tick is one that it had anyway, and that may hide others: an event loop shows the kernel only its nearest timer.
	tick
	// doubtful is one that it had anyway, and that hides others only in rare cases.
	doubtful
	// routine is one that it had anyway, with nothing behind it.
	routine
)

// baseline is the program as it was before an input.
type baseline struct {
	Look
	timers []timer
}

// hasRun says whether a thread has been scheduled since the baseline, or may have been.
func (b *baseline) hasRun(now Thread) bool {
	return now.Runs == 0 || !b.hasThread(func(t Thread) bool { return t.TID == now.TID && t.Runs == now.Runs })
}

// originOf compares one of the newest look's timers with those of a baseline.
func (j *Judge) originOf(t timer, before *baseline) origin {
	if t.isGuess() {
		return originOfGuess(t, before)
	}
	isOld := slices.ContainsFunc(before.timers, func(old timer) bool { return j.continues(t, old) })
	// A main thread that has left its loop for a lock waits for what the others do next. That is how Textual ends.
	if main, left := j.leftItsLoop(t.PID, before); !isOld || left && main.Waits == OnLock && main.Timeout == 0 {
		return setOff
	}
	processRan := func(other Thread) bool { return other.PID == t.PID && before.hasRun(other) }
	switch loop := j.loops[t.TID]; {
	case t.isShort():
		return tick
	case t.isSleep():
		return routine
	case !before.hasRun(t.Thread) && !j.now.hasThread(processRan):
		return routine
	case !before.hasRun(t.Thread):
		// In Go, any thread can add a timer behind the one for which another sleeps.
		return doubtful
	case t.CountsDown || loop.varies || !slices.ContainsFunc(before.timers, t.isRepeatOf):
		return tick
	case loop.inputs < 2:
		// A loop around a fixed timeout looks just like a tick that came together with the key. Twice is no accident.
		return doubtful
	}
	return routine
}

// leftItsLoop gives a process's main thread if that has given up its event loop for another wait, while a second thread
// goes on polling the terminal. In Go, that one would have taken the loop over.
func (j *Judge) leftItsLoop(pid int, before *baseline) (main Thread, left bool) {
	isInLoop := func(t Thread) bool { return t.State == Asleep && t.Waits&^OnFiles == 0 }
	at := slices.IndexFunc(j.now.Threads, func(t Thread) bool {
		return t.TID == pid && t.State == Asleep && !isInLoop(t)
	})
	if at < 0 || !before.hasThread(func(t Thread) bool { return t.TID == pid && isInLoop(t) }) {
		return Thread{}, false
	}
	return j.now.Threads[at], slices.ContainsFunc(before.timers, func(old timer) bool {
		isStillThere := func(t Thread) bool { return t.TID == old.TID && t.Timeout != 0 }
		return old.PID == pid && old.TID != pid && old.waitsOn(OnTerminal) && j.now.hasThread(isStillThere)
	})
}

func originOfGuess(t timer, before *baseline) origin {
	switch {
	case t.Runs == 0:
		return tick
	case before.hasRun(t.Thread):
		return doubtful
	}
	return routine
}

func (t timer) isRepeatOf(old timer) bool { return t.TID == old.TID && t.isAsLongAs(old) }

// continues says whether a timer is an old one, what is left of that, or that one set again.
func (j *Judge) continues(t, old timer) bool {
	if t.is(old) {
		return true
	}
	if t.isSleep() != old.isSleep() || old.isGuess() {
		return false
	}
	bothShort := t.isShort() && old.isShort()
	asLong := !t.isShort() && !old.isShort() && t.Timeout >= old.Timeout*9/10
	// Go hands its timers from thread to thread, and a shell's loop starts a new process for each sleep.
	handedOn := t.TID == old.TID ||
		!slices.ContainsFunc(j.timers, func(other timer) bool { return other.TID == old.TID })
	if t.isSleep() {
		return bothShort && handedOn || asLong && t.TID == old.TID && (t.CountsDown || t.Timeout <= old.Timeout*5/4)
	}
	wholeAgain := (t.Timeout - old.period).Abs() <= rounding
	return t.PID == old.PID && (bothShort || (asLong || wholeAgain) && handedOn || t.endsWith(old))
}

// withPeriod prepares a timer for the next baseline.
func (j *Judge) withPeriod(t timer) timer {
	t.period = t.Timeout
	for _, old := range j.before.timers {
		if old.TID == t.TID && j.continues(t, old) {
			t.period = max(t.period, old.period)
		}
	}
	return t
}

func (t timer) endsWith(old timer) bool {
	overlap := t.earliest-old.latest <= rounding && old.earliest-t.latest <= rounding
	precise := max(t.latest-t.earliest, old.latest-old.earliest) <= vagueEnd
	return overlap && (precise || !t.isRound())
}

// loop is what is known of the timeouts of a thread that waits for events.
type loop struct {
	timeout time.Duration
	// varies says that they have ever differed, as those of an event loop do.
	varies bool
	// inputs counts the calls with input since the first was seen.
	inputs int
}

func (j *Judge) followLoops() {
	for _, t := range j.timers {
		if t.isSleep() || t.CountsDown {
			continue
		}
		known, found := j.loops[t.TID]
		known.varies = known.varies || found && (t.Timeout-known.timeout).Abs() >= time.Millisecond/2
		known.timeout = t.Timeout
		j.loops[t.TID] = known
	}
}

// ageLoops comes with each call's input, and forgets the threads that are gone.
func (j *Judge) ageLoops() {
	loops := make(map[int]loop, len(j.loops))
	for _, t := range j.now.Threads {
		if known, found := j.loops[t.TID]; found {
			known.inputs++
			loops[t.TID] = known
		}
	}
	j.loops = loops
}
