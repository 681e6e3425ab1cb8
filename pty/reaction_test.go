package pty

import (
	"strconv"
	"testing"
	"time"
)

const ms = time.Millisecond

// asleepOn is a rest, some milliseconds after the input, of threads of one process. Each has run since any other rest.
func asleepOn(at int, timers ...timer) rest {
	r := rest{at: time.Unix(1, 0).Add(time.Duration(at) * ms)}
	for _, t := range timers {
		t.thread = thread{pid: 1, tid: max(t.thread.tid, 1), stamp: strconv.Itoa(at)}
		t.earliest, t.latest = r.at.Add(t.left), r.at.Add(t.left)
		r.threads, r.timers = append(r.threads, t.thread), append(r.timers, t)
	}
	return r
}

func TestWhereATimerComesFrom(t *testing.T) {
	wait := func(left time.Duration) timer { return timer{left: left} }
	nap := func(left time.Duration) timer { return timer{left: left, plainSleep: true} }
	inSecond := func(t timer) timer { t.thread.tid = 2; return t }
	for name, c := range map[string]struct {
		before, after []timer
		want          origin
	}{
		"a first timer":                    {nil, []timer{wait(300 * ms)}, setOff},
		"a loop around poll":               {[]timer{wait(250 * ms)}, []timer{wait(250 * ms)}, routine},
		"what is left of a tick":           {[]timer{wait(250 * ms)}, []timer{wait(150 * ms)}, nearest},
		"a debounce before a slow tick":    {[]timer{wait(1000 * ms)}, []timer{wait(300 * ms)}, setOff},
		"a sleep in a loop that polls":     {[]timer{wait(250 * ms)}, []timer{nap(300 * ms)}, setOff},
		"a frame's sleep":                  {[]timer{nap(99 * ms)}, []timer{nap(96 * ms)}, routine},
		"a longer sleep than a frame's":    {[]timer{nap(70 * ms)}, []timer{nap(300 * ms)}, setOff},
		"a long wait beside a fast ticker": {[]timer{wait(16 * ms)}, []timer{wait(300 * ms)}, setOff},
		"a ticker that changed threads":    {[]timer{wait(100 * ms)}, []timer{inSecond(wait(100 * ms))}, nearest},
		"a second thread's own timer":      {[]timer{wait(100 * ms)}, []timer{inSecond(wait(300 * ms)), wait(100 * ms)}, setOff},
	} {
		before, after := asleepOn(-100, c.before...), asleepOn(0, c.after...)
		if got := before.originOf(after.timers[0], after); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestWhenTheLastInputsTimersHaveRunTheirCourse(t *testing.T) {
	never := 9999
	for name, c := range map[string]struct {
		before []timer
		// The program sleeps on timer again and again until still, and first draws at drawn.
		timer              timer
		still, drawn, want int
		escape             bool
	}{
		"a debounce":                    {timer: timer{left: 300 * ms}, still: 300, want: 300},
		"a timer out of reach":          {timer: timer{left: 400 * ms}, still: 400, want: 0},
		"a chain, as far as it reaches": {timer: timer{left: 100 * ms}, still: never, want: 300},
		"a loop that has drawn":         {before: []timer{{left: 250 * ms}}, timer: timer{left: 250 * ms}, still: never, want: 0},
		"a game that draws on its tick": {before: []timer{{left: 100 * ms}}, timer: timer{left: 100 * ms}, still: never, drawn: 100, want: 100},
		"a loop that ignores the key":   {before: []timer{{left: 250 * ms}}, timer: timer{left: 250 * ms}, still: never, drawn: never, want: 255},
		"a frame before its sleep":      {before: []timer{{left: 100 * ms, plainSleep: true}}, timer: timer{left: 100 * ms, plainSleep: true}, still: never, want: 105},
		"what may hide behind a ticker": {before: []timer{{left: 16 * ms}}, timer: timer{left: 16 * ms}, still: never, drawn: 10, want: 125},
		"a ticker that draws late":      {before: []timer{{left: 16 * ms}}, timer: timer{left: 16 * ms}, still: never, drawn: 300, want: 300},
		"a ticker that draws nothing":   {before: []timer{{left: 16 * ms}}, timer: timer{left: 16 * ms}, still: never, drawn: never, want: 351},
		"a ticker's wait after Escape":  {before: []timer{{left: 16 * ms}}, timer: timer{left: 16 * ms}, still: never, escape: true, want: 350},
	} {
		judge, got := reactionJudge{reach: 350 * ms, afterEscape: c.escape, before: asleepOn(-1, c.before...)}, -1
		for now, period := 0, int(c.timer.left/ms); got < 0 && now < 1000; now++ {
			r := asleepOn(now/period*period, c.timer)
			if now >= c.still {
				r = asleepOn(now)
			}
			if r.at = asleepOn(now).at; now >= c.drawn {
				r.output = 1
			}
			if judge.over(r) {
				got = now
			}
		}
		if got != c.want {
			t.Errorf("%s: at %d ms, want %d", name, got, c.want)
		}
	}
}

func TestOnlyASlowTickIsOutlastedForWhatItHides(t *testing.T) {
	for period, want := range map[time.Duration]bool{250 * ms: true, 500 * ms: false, time.Hour: true} {
		fresh, before := asleepOn(-100, timer{left: period}), asleepOn(-1, timer{left: 201 * ms})
		now := asleepOn(0, timer{left: 200 * ms})
		fresh.follow(&rest{})
		before.follow(&fresh)
		now.follow(&before)
		now.output = 1
		if judge := (reactionJudge{reach: 350 * ms, before: before}); judge.over(now) != want {
			t.Errorf("with 200 ms left of %v, over is %v", period, !want)
		}
	}
}

func TestATimerThatIsSeenLateStaysWithinReach(t *testing.T) {
	judge := reactionJudge{reach: 350 * ms, before: asleepOn(-1)}
	first, late := asleepOn(0, timer{left: 100 * ms}), asleepOn(280, timer{left: 200 * ms})
	late.follow(&first)
	first.output, late.output = 1, 1
	if judge.over(first) || judge.over(late) {
		t.Error("a timer that may have begun at 100 ms was not waited for")
	}
}

// inTurn gives each rest what the one before tells, and output, as if the program had drawn.
func inTurn(rests ...rest) []rest {
	earlier := &rest{}
	for i := range rests {
		rests[i].follow(earlier)
		rests[i].output, earlier = 1, &rests[i]
	}
	return rests
}

func TestATickThatIsSetAgainIsNoFixedLoop(t *testing.T) {
	sleeps := func(at int, left time.Duration) rest { return asleepOn(at, timer{left: left * ms}) }
	for name, c := range map[string]struct {
		// The second is from just before the input.
		rests []rest
		want  bool
	}{
		"after what was left of one": {inTurn(sleeps(-2, 100), sleeps(-1, 100), sleeps(0, 70), sleeps(70, 100)), false},
		"a key that came with it":    {inTurn(sleeps(-70, 70), sleeps(-1, 100), sleeps(0, 100)), false},
		"one that is seen late":      {inTurn(sleeps(-2, 250), sleeps(-1, 250), sleeps(0, 240), sleeps(400, 245)), false},
		"past the reach":             {inTurn(sleeps(-2, 100), sleeps(-1, 100), sleeps(0, 70), sleeps(470, 100), sleeps(570, 100)), true},
		"a fixed loop":               {inTurn(sleeps(-2, 100), sleeps(-1, 100), sleeps(0, 100)), true},
	} {
		judge, over := reactionJudge{reach: 500 * ms, thorough: true, before: c.rests[1]}, false
		for _, now := range c.rests[2:] {
			over = over || judge.over(now)
		}
		if over != c.want {
			t.Errorf("%s: over is %v", name, over)
		}
	}
	afterEscape := inTurn(sleeps(-900, 1000), sleeps(-1, 250), sleeps(0, 250))
	if judge := (reactionJudge{reach: 350 * ms, before: afterEscape[1]}); !judge.over(afterEscape[2]) {
		t.Error("a fixed loop that once waited longer was taken for a slow tick")
	}
}

func TestAnEscapeThatComesWithATickIsOutlastedBehindIt(t *testing.T) {
	tick := timer{left: 100 * ms}
	rests := inTurn(asleepOn(-70, timer{left: 70 * ms}), asleepOn(-1, tick), asleepOn(0, tick), asleepOn(500, tick), asleepOn(600, tick))
	if judge := (escapeJudge{before: rests[1]}); judge.over(rests[2]) || judge.over(rests[3]) || !judge.over(rests[4]) {
		t.Error("the wait did not end between 500 and 600 ms")
	}
}

func TestHowLongTheKeyAfterEscapeWaits(t *testing.T) {
	for name, c := range map[string]struct {
		before []timer
		// chain is the milliseconds of the timers that follow the key. The last is set again and again.
		chain []int
		drawn bool
		want  int
	}{
		"the program's own wait":         {chain: []int{500, 60000}, want: 505},
		"stock vim":                      {chain: []int{25, 100, 4000}, drawn: true, want: 130},
		"vim with a long timeout":        {chain: []int{25, 3000, 4000}, drawn: true, want: 3030},
		"a long wait with nothing drawn": {chain: []int{4000, 60000}, want: 4005},
		"housekeeping after an answer":   {chain: []int{4000}, drawn: true, want: 0},
		"what is left of a slow tick":    {chain: []int{3217, 5000}, want: 0},
		"behind a ticker":                {before: []timer{{left: 16 * ms}}, chain: []int{16}, want: 550},
		"a spinner that it starts":       {chain: []int{100}, want: 2005},
	} {
		judge, got := escapeJudge{before: asleepOn(-1, c.before...)}, -1
		for now, set, link := 0, 0, 0; got < 0 && now < 9000; now++ {
			if now == set+c.chain[link] {
				set, link = now, min(link+1, len(c.chain)-1)
			}
			r := asleepOn(set, timer{left: time.Duration(c.chain[link]) * ms})
			if r.at = asleepOn(now).at; c.drawn {
				r.output = 1
			}
			if judge.over(r) {
				got = now
			}
		}
		if got != c.want {
			t.Errorf("%s: at %d ms, want %d", name, got, c.want)
		}
	}
}
