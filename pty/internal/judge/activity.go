package judge

import (
	"slices"
	"time"
)

// Activity is what a program is doing.
type Activity string

// The activities. The first that applies is given. Whether a program has ended or is suspended is for the caller to
// tell.
const (
	Exited    Activity = "exited"
	Suspended Activity = "stopped"
	Computing Activity = "computing"
	Network   Activity = "network"
	Timer     Activity = "timer"
	Input     Activity = "input"
	Blocked   Activity = "blocked"
	Unknown   Activity = "unknown"
)

// A longer timeout in an event loop is housekeeping, and no reaction that anybody waits for. V8 collects garbage after
// 8 s.
const longestReaction = 5 * time.Second

// RestedAt is the time of the first rest since the latest input, if there has been one, and otherwise that of the
// input.
func (j *Judge) RestedAt() time.Duration { return max(j.inputAt, j.start) }

// Activity judges the newest look.
func (j *Judge) Activity() Activity {
	watches := j.now.WatchesTerminal()
	unseen := j.now.hasThread(func(t Thread) bool { return t.waitsOn(Unseen) && !t.Background })
	switch {
	case j.now.hasThread(func(t Thread) bool { return t.State == Running }), j.now.Unread && watches:
		return Computing
	case j.awaitsAnswer(), j.onlyListens() && !unseen:
		return Network
	case j.HasPendingTimer():
		return Timer
	case watches:
		return Input
	case unseen:
		return Unknown
	case slices.ContainsFunc(j.timers, timer.holdsUpForeground):
		return Timer
	}
	return Blocked
}

// IsStuck says that a process's main thread left its event loop after some input, and has not run since. Its
// other threads may still read the terminal.
func (j *Judge) IsStuck(pid int) bool {
	return j.stuck.TID == pid && j.now.hasThread(func(t Thread) bool { return t.TID == pid && t.Runs == j.stuck.Runs })
}

func (j *Judge) followMainThreads() {
	for _, t := range j.now.Threads {
		if t.TID != t.PID {
			continue
		}
		if main, left := j.leftItsLoop(t.PID, &j.before); left {
			j.stuck = main
		}
	}
}

// awaitsAnswer gives up on a request that is in doubt after a while, so that a wait for input does not fail for it.
func (j *Judge) awaitsAnswer() bool {
	return j.hasExchange(func(e exchange) bool {
		patience := j.SettleTime()
		if !e.hasShown && !e.spokeLast {
			patience = max(patience, longestReaction)
		}
		return e.isUnanswered(j.now.Output) || j.now.At < j.inputAt+patience && e.mayBeUnanswered(j.now.Output)
	})
}

func (t timer) holdsUpForeground() bool {
	return !t.Background && !t.isGuess() && !t.isMonitor() && (t.Timeout <= longestReaction || !t.isInHelper())
}

// isInHelper says that the thread is neither a process's first, nor one that sleeps or watches files.
func (t timer) isInHelper() bool { return t.TID != t.PID && t.waitsOn(OnLock) }

// mayBePending says whether a timer is the input's doing, and something that a caller would wait for.
func (j *Judge) mayBePending(t timer) bool {
	isTicker := t.isShort() && j.now.At >= j.start+chainLimit
	isHousekeeping := t.isMonitor() || t.Timeout > longestReaction && !t.isSleep()
	if isTicker || isHousekeeping || j.originOf(t, &j.before) != setOff {
		return false
	}
	// The timers of a program that the input has started, and that now waits for keys, are its own.
	isNew := !j.before.hasThread(func(old Thread) bool { return old.PID == t.PID })
	waitsForKeys := func(other Thread) bool { return other.PID == t.PID && other.waitsOn(OnTerminal) }
	return !isNew || !j.now.hasThread(waitsForKeys)
}

// followPendingTimers notes the timers that begin within the settle time. A later one belongs to a ticker that goes on.
func (j *Judge) followPendingTimers() {
	for _, t := range j.timers {
		if t.seenAt <= j.start+j.SettleTime() && j.mayBePending(t) {
			j.pendingUntil = max(j.pendingUntil, t.latest)
		}
	}
}

// HasPendingTimer says whether a timer that the input set off is still running.
func (j *Judge) HasPendingTimer() bool {
	return slices.ContainsFunc(j.timers, func(t timer) bool {
		beganInTime := j.now.At < j.pendingUntil && t.earliest <= j.pendingUntil+timerSlack
		return (t.isSleep() || beganInTime) && j.mayBePending(t)
	})
}
