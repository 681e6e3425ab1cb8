package pty

import (
	"strconv"
	"testing"
	"time"
)

// ticker describes a program that always has a short timer pending, in milliseconds from its first rest.
type ticker struct {
	period int
	// outputs says whether it writes at a moment, and busy whether it is working then.
	outputs, busy func(at int) bool
	// starvedUntil is when its thread first gets to run again.
	starvedUntil int
}

func at(moments ...int) func(int) bool {
	return func(now int) bool {
		for _, moment := range moments {
			if now == moment {
				return true
			}
		}
		return false
	}
}

func settlesAt(judge tickJudge, program ticker) int {
	output, runs := uint64(0), 0
	for now := range 1000 {
		if program.outputs != nil && program.outputs(now) {
			output++
		}
		if program.busy != nil && program.busy(now) {
			runs++
			continue
		}
		if now%program.period == 0 && now >= program.starvedUntil {
			runs++
		}
		sleeper := thread{tid: 1, stamp: strconv.Itoa(runs)}
		if judge.settled(rest{
			at: time.Unix(1, 0).Add(time.Duration(now) * time.Millisecond), threads: []thread{sleeper}, output: output,
			timers: []timer{{thread: sleeper, left: time.Duration(program.period) * time.Millisecond}},
		}) {
			return now
		}
	}
	return -1
}

func TestWhenATickingProgramCountsAsSettled(t *testing.T) {
	always := func(int) bool { return true }
	for name, c := range map[string]struct {
		judge   tickJudge
		program ticker
		want    int
	}{
		"a quiet window after its frame":         {program: ticker{period: 16, outputs: at(8)}, want: 48},
		"not before a long tick has passed":      {program: ticker{period: 55, outputs: at(0)}, want: 60},
		"later if nothing was drawn yet":         {program: ticker{period: 16}, want: 85},
		"later after a lone escape":              {tickJudge{afterEscape: true}, ticker{period: 16, outputs: at(8)}, 85},
		"later if the input started the timers":  {tickJudge{wasStill: true}, ticker{period: 16, outputs: at(8)}, 250},
		"not until a starved thread has run":     {program: ticker{period: 10, starvedUntil: 300}, want: 300},
		"a window after work":                    {program: ticker{period: 16, busy: func(now int) bool { return now > 20 && now < 400 }}, want: 440},
		"in the middle of an animation":          {program: ticker{period: 16, outputs: always}, want: 100},
		"in an animation whose frames take long": {program: ticker{period: 30, outputs: always, busy: func(now int) bool { return now%30 > 5 }}, want: 180},
	} {
		if got := settlesAt(c.judge, c.program); got != c.want {
			t.Errorf("%s: at %d ms, want %d", name, got, c.want)
		}
	}
}

func TestAThreadThatCannotBeSeenIntoIsClearedOnceItHasSleptLongEnough(t *testing.T) {
	var last rest
	for _, step := range []struct {
		at, timers int
		stamp      string
	}{{0, 1, "1"}, {40, 1, "1"}, {65, 0, "1"}, {66, 0, "1"}, {70, 1, "2"}, {134, 1, "2"}, {135, 0, "2"}, {200, 1, ""}, {900, 1, ""}} {
		now := rest{
			at:     time.Unix(1, 0).Add(time.Duration(step.at) * time.Millisecond),
			timers: []timer{{left: shortTimer, guessedFor: thread{tid: 1, stamp: step.stamp}}},
		}
		if now.dropDisprovedTimers(last.opaqueSince); len(now.timers) != step.timers {
			t.Errorf("at %d ms there are %d timers, want %d", step.at, len(now.timers), step.timers)
		}
		last = now
	}
}
