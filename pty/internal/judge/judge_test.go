package judge

import (
	"testing"
	"time"
)

// The tests in package pty replay real programs. These are the cases that no recording can be made to show.

const ms = time.Millisecond

// loopAt is a rest of one thread that watches the terminal, and went to sleep at a time with a timeout.
func loopAt(now, since, timeout int) Look {
	at := time.Second + time.Duration(now)*ms
	thread := Thread{PID: 1, TID: 1, Runs: uint64(since + 1000), Waits: OnTerminal}
	thread.Timeout = time.Duration(timeout) * ms
	return Look{At: at, Real: at, AtRest: true, Threads: []Thread{thread}}
}

// afterKey has seen a program through some looks, of which the last is from just before a key at time 0.
func afterKey(key string, before ...Look) *Judge {
	j := New(0, 0, nil)
	for _, look := range before {
		j.See(look)
	}
	j.Mark(before[len(before)-1])
	j.Input(time.Second, 0, key == "\x1b")
	return j
}

// settlesAt gives the millisecond, or -1. A look that is no rest is not passed on.
func settlesAt(j *Judge, goal Goal, program func(now int) Look) int {
	wait := j.Await(goal, time.Second)
	for now := range 2000 {
		if look := program(now); look.AtRest {
			if j.See(look); wait.Verdict().Settled {
				return now
			}
		}
	}
	return -1
}

func TestWhenATickingProgramHasSettled(t *testing.T) {
	ticking := func(drawnAt int) func(int) Look {
		return func(now int) Look {
			look := loopAt(now, now/16*16, 16)
			if now >= drawnAt {
				look.Output = 1
			}
			return look
		}
	}
	animated := func(now int) Look {
		look := loopAt(now, now/16*16, 16)
		look.Output = uint64(now + 1)
		return look
	}
	working := func(now int) Look {
		look := ticking(8)(now)
		look.AtRest = now < 20 || now >= 400
		return look
	}
	starved := func(now int) Look {
		if look := ticking(0)(now); now >= 200 {
			return look
		}
		look := loopAt(now, 0, 16)
		look.Output = 1
		return look
	}
	for name, c := range map[string]struct {
		goal     Goal
		program  func(int) Look
		from, to int
	}{
		"a quiet window after its frame":     {NextKey, ticking(8), 48, 48},
		"later if nothing is drawn":          {NextKey, ticking(9999), 69, 85},
		"in the middle of an animation":      {NextKey, animated, 100, 100},
		"a window after work":                {NextKey, working, 440, 440},
		"not until a starved thread has run": {NextKey, starved, 200, 200},
		"behind a tick, for no screen":       {Return, ticking(8), 109, 125},
		"for no screen, and nothing drawn":   {Return, ticking(9999), 334, 350},
		"behind a tick, for the screen":      {Screen, ticking(8), 359, 375},
	} {
		if got := settlesAt(afterKey("x", loopAt(-1, -9, 16)), c.goal, c.program); got < c.from || got > c.to {
			t.Errorf("%s: at %d ms, want %d to %d", name, got, c.from, c.to)
		}
	}
}

func TestADebounceThatNobodyWaitedForIsNoLoop(t *testing.T) {
	j := afterKey("x", loopAt(-9, -9, 0))
	j.See(loopAt(0, -8, 300))
	j.Await(Return, time.Second).CutShort()
	j.Mark(loopAt(0, -8, 300))
	got := settlesAt(j, Return, func(now int) Look {
		look := loopAt(now, now/300*300, 300*(1-min(now/300, 1)))
		look.Output = 1
		return look
	})
	if got != 300 {
		t.Errorf("at %d ms", got)
	}
}

func TestAThreadThatCannotBeSeenIntoCountsOnlyIfItHasRun(t *testing.T) {
	unseen := func(now, since int) Look {
		look := loopAt(now, since, 0)
		look.Threads[0].Waits, look.Output = Unseen, uint64(min(now+1, 1))
		return look
	}
	for since, want := range map[int]int{-9: 0, 0: 375} {
		got := settlesAt(afterKey("x", unseen(-1, -9)), Screen, func(now int) Look { return unseen(now, since) })
		if got != want {
			t.Errorf("asleep since %d: at %d ms, want %d", since, got, want)
		}
	}
}

func TestTheShortestSleepIsATimerUnlessItIsGosMonitors(t *testing.T) {
	for tid, want := range map[int]Activity{1: Timer, 2: Blocked} {
		j := New(0, 0, nil)
		j.See(Look{AtRest: true, Threads: []Thread{{PID: 1, TID: tid, Waits: OnTime, Timeout: ms}}})
		if j.Activity() != want {
			t.Errorf("thread %d: got %s, want %s", tid, j.Activity(), want)
		}
	}
}

func TestWhenARequestCountsAsPending(t *testing.T) {
	type step struct {
		at                     int
		sent, received, output uint64
		want                   Activity
	}
	for name, steps := range map[string][]step{
		"an idle connection": {{1, 0, 0, 1, Input}},
		"a slow answer":      {{1, 9, 0, 1, Network}, {60000, 9, 0, 1, Network}, {60001, 9, 9, 2, Input}},
		"session tickets": {
			{1, 9, 0, 1, Network}, {2, 9, 9, 1, Network}, {4000, 9, 9, 1, Network}, {5000, 9, 9, 1, Input},
		},
		"an acknowledgement": {
			{1, 9, 0, 1, Network}, {2, 9, 9, 2, Input}, {3, 12, 9, 2, Network}, {350, 12, 9, 2, Input},
		},
		"a later ping": {{1, 9, 0, 1, Network}, {2, 9, 9, 2, Input}, {900, 9, 12, 2, Input}},
		"after a handshake": {
			{1, 9, 0, 1, Network}, {2, 9, 9, 1, Network}, {3, 20, 9, 1, Network}, {60000, 20, 9, 1, Network},
		},
	} {
		look := func(s step) Look {
			look := loopAt(s.at, s.at, 0)
			look.Output = s.output
			look.Connections = []Connection{{Inode: 1, Counted: true, Sent: 100 + s.sent, Received: 100 + s.received}}
			return look
		}
		j := afterKey("x", look(step{at: -1}))
		for _, s := range steps {
			if j.See(look(s)); j.Activity() != s.want {
				t.Errorf("%s, at %d ms: got %s, want %s", name, s.at, j.Activity(), s.want)
			}
		}
	}
}

func TestWhatIsDrawnTogetherWithAStreamsHeadersIsNotYetTheAnswer(t *testing.T) {
	stream := func(now int, bytes, output uint64) Look {
		look := loopAt(now, now, 0)
		look.Output = output
		look.Connections = []Connection{{Inode: 1, Counted: true, Sent: min(bytes, 1), Received: bytes}}
		return look
	}
	for firstEvent, want := range map[int]int{50: 50, 9999: 125} {
		got := settlesAt(afterKey("x", stream(-1, 0, 0)), Return, func(now int) Look {
			count := uint64(1 + now/firstEvent)
			return stream(now, count, count)
		})
		if got != want {
			t.Errorf("with an event after %d ms: at %d ms, want %d", firstEvent, got, want)
		}
	}
}

func TestHowLongTheKeyAfterEscapeWaits(t *testing.T) {
	for name, c := range map[string]struct {
		tick int
		// chain is the milliseconds of the timers that follow the key. The last is set again and again.
		chain  []int
		output uint64
		want   int
	}{
		"the program's own wait":         {chain: []int{500, 60000}, want: 505},
		"stock vim":                      {chain: []int{25, 100, 4000}, output: 1, want: 130},
		"vim with a long timeout":        {chain: []int{25, 3000, 4000}, output: 1, want: 3030},
		"a long wait with nothing drawn": {chain: []int{4000, 60000}, want: 4005},
		"housekeeping after an answer":   {chain: []int{4000}, output: 1, want: 0},
		"what is left of a slow tick":    {chain: []int{3217, 5000}, want: 0},
		"behind a ticker":                {tick: 16, chain: []int{16}, want: 550},
		"a spinner that it starts":       {chain: []int{100}, want: 2005},
	} {
		j, got := afterKey("\x1b", loopAt(-1, -1, c.tick)), -1
		for now, set, link := 0, 0, 0; got < 0 && now < 9000; now++ {
			if now == set+c.chain[link] {
				set, link = now, min(link+1, len(c.chain)-1)
			}
			look := loopAt(now, set, c.chain[link])
			look.Output = c.output
			if j.See(look); j.EscapeIsOver() {
				got = now
			}
		}
		if got != c.want {
			t.Errorf("%s: at %d ms, want %d", name, got, c.want)
		}
	}
}
