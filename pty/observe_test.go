package pty

import (
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

// crowd is 200 sleeping threads, of which wakes names those that run before each pass. Thread 0 has no timer.
type crowd struct {
	inspector
	wakes  func(pass int) (first, count int)
	passes int
	runs   [200]uint64
}

func (c *crowd) list(bool) (found pass) {
	c.passes++
	first, count := c.wakes(c.passes)
	for tid := range c.runs {
		if tid >= first && tid < first+count {
			c.runs[tid]++
		}
		found.threads = append(found.threads, judge.Thread{PID: 1, TID: tid, Runs: c.runs[tid]})
	}
	return found
}

func (*crowd) readWaits(threads []judge.Thread) ([]judge.Thread, []judge.Connection) {
	for i := 1; i < len(threads); i++ {
		threads[i].Timeout = time.Second
	}
	return threads, nil
}

// dozing has a thread whose state says that it sleeps, though it does not yet.
type dozing struct{ inspector }

func (dozing) list(bool) pass { return pass{threads: []judge.Thread{{PID: 1, TID: 1, Runs: 1}}} }

func (dozing) readWaits(threads []judge.Thread) ([]judge.Thread, []judge.Connection) {
	threads[0].State = judge.Running
	return threads, nil
}

func TestAThreadOnItsWayToSleepIsNoRest(t *testing.T) {
	p, _ := startScript(t, "read x")
	if _, steady := (&observer{process: p, inspector: dozing{}}).lookSteadily(); steady {
		t.Error("the look was taken for steady")
	}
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
		finder := observer{process: p, inspector: &crowd{wakes: c.wakes}}
		if _, rests := finder.lookSteadily(); rests {
			t.Errorf("%s: one try was enough", name)
		}
		if _, rests := finder.lookSteadily(); rests != c.rests {
			t.Errorf("%s: at rest is %v", name, rests)
		}
	}
}
