package pty

import (
	"strconv"
	"testing"
	"time"
)

// crowd is 200 sleeping threads, of which wakes names those that run before each pass. Thread 0 has no timer.
type crowd struct {
	wakes  func(pass int) (first, count int)
	passes int
	runs   [200]int
}

func (c *crowd) sleepers(bool) (threads []thread, allAsleep bool) {
	c.passes++
	first, count := c.wakes(c.passes)
	for tid := range c.runs {
		if tid >= first && tid < first+count {
			c.runs[tid]++
		}
		threads = append(threads, thread{pid: 1, tid: tid, stamp: strconv.Itoa(c.runs[tid])})
	}
	return threads, true
}

func (*crowd) timers(threads []thread) (timers []timer) {
	for _, t := range threads[1:] {
		timers = append(timers, timer{thread: t, left: time.Second})
	}
	return timers
}

func TestAmongManyThreadsOnlyTicksAreOverlooked(t *testing.T) {
	p, _ := startScript(t, "read x")
	for name, c := range map[string]struct {
		wakes func(pass int) (first, count int)
		rests bool
	}{
		"one after another":     {func(pass int) (int, int) { return pass, 1 }, true},
		"the same one again":    {func(int) (int, int) { return 7, 1 }, false},
		"one that had no timer": {func(pass int) (int, int) { return pass % 4, 1 }, false},
		"too many at once":      {func(pass int) (int, int) { return 1 + pass%4/2*100, 60 }, false},
	} {
		finder := restFinder{process: p, inspector: &crowd{wakes: c.wakes}}
		if _, rests := finder.next(); rests {
			t.Errorf("%s: one try was enough", name)
		}
		if _, rests := finder.next(); rests != c.rests {
			t.Errorf("%s: at rest is %v", name, rests)
		}
	}
}
