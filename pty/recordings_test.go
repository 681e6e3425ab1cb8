package pty

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/judge"
)

// A recording holds the looks at a real program, from its launch and through a few inputs. record_linux_test.go makes
// them, and the tests here replay them to the judge.
type recording []recordedStep

// recordedStep is the launch, or one input.
type recordedStep struct {
	Input string `json:"input,omitempty"`
	// Mark is the look from just before the input, which was written at SentAt.
	Mark   *judge.Look   `json:"mark,omitempty"`
	SentAt time.Duration `json:"sent_at,omitempty"`
	Looks  []heldLook    `json:"looks"`
	// Answer is the count of output at which the step's answer was complete. Exits says that the program ended instead.
	Answer uint64 `json:"answer,omitempty"`
	Exits  bool   `json:"exits,omitempty"`
}

// heldLook is a look that was seen again and again, until some time.
type heldLook struct {
	judge.Look
	Until time.Duration `json:"until"`
}

func recordingPath(name string) string { return filepath.Join("testdata", "looks", name+".json.gz") }

func loadRecording(t *testing.T, name string) (loaded recording) {
	t.Helper()
	file, err := os.Open(recordingPath(name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(unzipped).Decode(&loaded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// eachMillisecond gives the step's looks as they were seen.
func (s recordedStep) eachMillisecond(yield func(judge.Look) bool) {
	for _, held := range s.Looks {
		for at := held.At; ; at = min(at+time.Millisecond, held.Until) {
			if !yield(later(held.Look, at)) {
				return
			}
			if at == held.Until {
				break
			}
		}
	}
}

// later is a look as it would be at a later time, if nothing happened.
func later(look judge.Look, at time.Duration) judge.Look {
	passed := at - look.At
	look.At, look.Real, look.Threads = at, look.Real+passed, slices.Clone(look.Threads)
	for i, thread := range look.Threads {
		if thread.CountsDown {
			look.Threads[i].Timeout -= passed
		}
	}
	return look
}

// replayed is where a wait ended.
type replayed struct {
	settled bool
	// took counts from the first rest, and waitedFor is the last reason to wait.
	took      time.Duration
	waitedFor judge.Reason
	fresh     bool
	activity  judge.Activity
}

// replay gives the outcome of each step. The judge misses the looks between the end of a wait and the step's last, as
// it does while a caller thinks.
func (r recording) replay(goal Goal) (outcomes []replayed) {
	j := judge.New(0, 0, nil)
	for _, step := range r {
		stepGoal := goal
		if step.Mark != nil {
			j.Mark(*step.Mark)
			j.Input(step.SentAt, step.Mark.Output, step.Input == "\x1b")
		} else if goal != Screen {
			stepGoal = Launch
		}
		var outcome replayed
		var last judge.Look
		wait := j.Await(stepGoal, step.SentAt)
		for last = range step.eachMillisecond {
			if outcome.settled || !last.AtRest {
				continue
			}
			j.See(last)
			verdict := wait.Verdict()
			if outcome.settled = verdict.Settled; !verdict.Settled {
				outcome.waitedFor = verdict.Reason
			}
			outcome.took, outcome.activity = last.At-j.RestedAt(), j.Activity()
			outcome.fresh = !step.Exits && step.Answer != 0 && last.Output >= step.Answer
		}
		if step.Exits && !outcome.settled {
			outcome.settled, outcome.fresh, outcome.activity = true, true, Exited
		}
		j.See(last)
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// expectation is what a recording's step must give. A screen that is stale must have an activity that says so.
type expectation struct {
	// fresh is the least goal whose screen has the answer, or 0 if none must.
	fresh Goal
	// quick says that a call which returns no screen waits for nothing.
	quick bool
	// activity is that at the end of a wait for the screen.
	activity judge.Activity
}

var (
	atOnce, soon     = expectation{NextKey, true, Input}, expectation{NextKey, false, Input}
	onReturn, onRead = expectation{Return, false, Input}, expectation{Screen, false, Input}
)

var expectations = map[string][]expectation{
	"bash":               {atOnce, atOnce, atOnce, onReturn, {0, true, Timer}},
	"bubbletea":          {soon, soon, soon},
	"bubbletea-animated": {soon, soon, soon},
	"bubbletea-debounce": {soon, onRead, onRead},
	"erl":                {soon, soon},
	"fzf":                {onRead, onReturn, onReturn},
	"game":               {{NextKey, false, Timer}, {Return, false, Timer}, {Return, false, Timer}},
	"htop":               {soon, atOnce},
	"node-clock":         {atOnce, onReturn, onReturn, onReturn},
	"node-ticker":        {soon, onRead, onRead},
	"node-https":         {soon, onReturn, onReturn, atOnce, {0, false, Network}},
	"poll-loop":          {atOnce, atOnce, atOnce},
	"powershell":         {soon},
	"textual":            {soon, onReturn, onReturn, onReturn, {Return, false, Exited}},
	"vim":                {atOnce, atOnce, atOnce, onReturn},
}

func TestTheJudgeOnRecordedPrograms(t *testing.T) {
	for name, steps := range expectations {
		recorded := loadRecording(t, name)
		if len(recorded) != len(steps) {
			t.Fatalf("%s has %d steps, and %d expectations", name, len(recorded), len(steps))
		}
		for _, goal := range []Goal{NextKey, Return, Screen} {
			for i, got := range recorded.replay(goal) {
				want := steps[i]
				mustBeFresh := want.fresh != 0 && goal >= want.fresh || goal == Screen && got.activity == Input
				isStale := mustBeFresh && !got.fresh
				isSlow := want.quick && goal <= Return && got.took > 0
				if !got.settled || isStale || isSlow || goal == Screen && got.activity != want.activity {
					t.Errorf("%s, step %d, goal %d: got %+v, want %+v", name, i, goal, got, want)
				}
			}
		}
	}
}
