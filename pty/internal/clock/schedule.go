//go:build linux && (amd64 || arm64)

package clock

import (
	"cmp"
	"slices"
	"time"
)

// timer is anything that happens at a virtual time.
type timer struct {
	due, interval time.Duration
	// set is when its present wait began.
	set time.Duration
	// owner is the ID of its thread or process, or 0 for a timer that is none of the program's own doing.
	owner int
	// rank orders timers that are due together.
	rank uint64
	// exact means that it does not wait for a whole millisecond.
	exact, armed bool
	// fire is told how many intervals have ended.
	fire func(expirations uint64)
}

func (t *timer) firesAt() time.Duration {
	// Firing a very short interval several times in a millisecond would only be slow.
	isRapid := t.interval > 0 && t.interval < grain
	if t.exact || t.due-instant(t.due) < slack && !isRapid {
		return t.due
	}
	return roundUp(t.due)
}

// schedule holds the armed timers, earliest first.
type schedule []*timer

func (s *schedule) arm(t *timer, due time.Duration) {
	s.disarm(t)
	t.due, t.armed = due, true
	at, _ := slices.BinarySearchFunc(*s, t, func(other, t *timer) int {
		return cmp.Or(cmp.Compare(other.firesAt(), t.firesAt()), cmp.Compare(other.due, t.due), cmp.Compare(other.rank, t.rank), -1)
	})
	*s = slices.Insert(*s, at, t)
}

func (s *schedule) disarm(t *timer) {
	if t.armed {
		t.armed = false
		at := slices.Index(*s, t)
		*s = slices.Delete(*s, at, at+1)
	}
}

// next is when the first timer fires.
func (s schedule) next() time.Duration {
	if len(s) == 0 {
		return Never
	}
	return s[0].firesAt()
}

// fireFirst fires a timer that is due.
func (s *schedule) fireFirst(now time.Duration) {
	t, expirations := (*s)[0], time.Duration(1)
	s.disarm(t)
	if t.interval > 0 {
		expirations += max(now-t.due, 0) / t.interval
		t.set = now
		s.arm(t, after(t.due+(expirations-1)*t.interval, t.interval))
	}
	t.fire(uint64(expirations))
}

// set does the work that all kinds of timer share. The setting's value counts from origin, in the program's time.
func (s *schedule) set(t *timer, to setting, origin time.Duration) {
	s.disarm(t)
	if t.interval = to.interval; to.value != 0 {
		// A time before the program's start still sets the beat of the intervals.
		s.arm(t, after(origin, to.value))
	}
}

func (t *timer) setting(now time.Duration) setting {
	if !t.armed {
		return setting{interval: t.interval}
	}
	// A timer that is about to fire must not look disarmed.
	return setting{t.interval, max(t.due-now, time.Microsecond)}
}
