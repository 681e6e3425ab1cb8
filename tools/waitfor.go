package tools

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// conditions is what wait_for can wait for.
type conditions struct {
	Text    *string           `json:"text" syntax:"pattern" doc:"Regex that must appear."`
	Absent  *string           `json:"absent" syntax:"pattern" doc:"Regex that must not be on the screen."`
	Title   *string           `json:"title" syntax:"pattern" doc:"Regex for the window title."`
	Literal bool              `json:"literal" doc:"The patterns are plain text."`
	Stable  *seconds          `json:"stable" doc:"Seconds for which the screen must not change."`
	Exit    bool              `json:"exit" doc:"The program must have ended."`
	State   map[string]string `json:"state" doc:"Values that the program must have published with OSC 1337 SetUserVar."`
	Timeout *seconds          `json:"timeout"`

	text, absent, title *match.Pattern
}

func (in *conditions) check() (err error) {
	if in.Text == nil && in.Absent == nil && in.Title == nil && in.Stable == nil && !in.Exit && len(in.State) == 0 {
		return fault.InvalidArgument.Errorf("nothing to wait for; give text, absent, title, stable, exit or state")
	}
	compile := func(name string, source *string) (compiled *match.Pattern) {
		if source != nil && err == nil {
			compiled, err = match.Compile(name, *source, match.Options{Literal: in.Literal})
		}
		return compiled
	}
	in.text, in.absent, in.title = compile("text", in.Text), compile("absent", in.Absent), compile("title", in.Title)
	return err
}

// unmet describes the conditions that do not hold, other than text and stable.
func (in *conditions) unmet(seen session.Observation) []string {
	var unmet []string
	if in.absent != nil && in.absent.Matches(match.TextOf(nil, seen.Screen).Bytes) {
		unmet = append(unmet, fmt.Sprintf("absent: `%s` is still on the screen", fault.Brief(*in.Absent)))
	}
	if in.title != nil && !in.title.Matches([]byte(seen.Screen.Title)) {
		unmet = append(unmet, fmt.Sprintf("title: it is %q, which `%s` does not match", fault.Brief(seen.Screen.Title), fault.Brief(*in.Title)))
	}
	if in.Exit && !seen.Ended {
		unmet = append(unmet, "exit: the program is still running")
	}
	for _, name := range slices.Sorted(maps.Keys(in.State)) {
		if value, published := seen.Screen.Vars[name]; !published {
			unmet = append(unmet, fmt.Sprintf("state: %q has not been published", fault.Brief(name)))
		} else if value != in.State[name] {
			unmet = append(unmet, fmt.Sprintf("state: %q is %q, not %q", fault.Brief(name), fault.Brief(value), fault.Brief(in.State[name])))
		}
	}
	return unmet
}

// stillness measures how long the screen has looked the same. Drawing the same again is no change.
type stillness struct {
	picture, scratch []byte
	historyEnd       uint64
	since            time.Duration
}

func (s *stillness) observe(seen session.Observation) time.Duration {
	snapshot := seen.Screen
	picture := s.scratch[:0]
	for _, row := range snapshot.Rows {
		picture = append(render.AppendANSI(picture, row), '\n')
	}
	// A flood of equal lines looks the same, but is scrolling.
	if !bytes.Equal(picture, s.picture) || snapshot.HistoryEnd != s.historyEnd {
		s.since, s.historyEnd = seen.At, snapshot.HistoryEnd
	}
	s.picture, s.scratch = picture, s.picture
	return seen.At - s.since
}

type waitForIn struct {
	inSession
	conditions
}

type waitForOut struct {
	sessionStatus
	waiting
	ending
	excerpted
}

func waitFor() *Tool {
	return define(definition[waitForIn, waitForOut]{
		Tool: Tool{
			Name: "wait_for", Title: "Wait for conditions", ReadOnly: true,
			Description: "Wait until all given conditions hold at once: text present or gone, title, a stable screen, exit, published state. " +
				"A failure says which did not hold.",
		},
		begin: func(_ *waitForIn, out *waitForOut) { out.Outcome = string(session.Aborted) },
		run:   func(c *call, in *waitForIn, out *waitForOut) error { return in.await(c, out) },
	})
}

func (in *conditions) await(c *call, out *waitForOut) error {
	timeout := in.Timeout.or(c.session.Spec.Timeout)
	wait := session.Wait{Timeout: timeout}
	if in.text != nil {
		wait.Search = c.session.NewSearch(session.Query{Pattern: in.text, Mode: session.Buffer})
		defer wait.Search.Close()
	}
	var still stillness
	var stillNeeded time.Duration
	wait.Holds = func(seen session.Observation) (bool, time.Duration) {
		if in.Stable != nil {
			stillNeeded = max(in.Stable.duration()-still.observe(seen), 0)
		}
		if in.text != nil && seen.Match == nil || len(in.unmet(seen)) > 0 {
			return false, 0
		}
		return stillNeeded == 0, stillNeeded
	}
	last, outcome, err := c.session.Await(c, wait)
	out.Outcome, out.ending = string(outcome), endingOf(last.Exit, last.Ended)
	if outcome == session.Found {
		return nil
	}
	if out.ScreenExcerpt = c.excerpt(session.Buffer, last.Screen); err != nil {
		return err
	}
	unmet := in.unmet(last)
	if stillNeeded > 0 && outcome == session.TimedOut {
		unmet = append(unmet, fmt.Sprintf("stable: the screen was unchanged for only %.2f s", (in.Stable.duration()-stillNeeded).Seconds()))
	}
	var remedy fault.Remedy
	if in.text != nil && last.Match == nil {
		var miss string
		miss, remedy = describeMiss(c, wait.Search.Query, last)
		unmet = append(unmet, "text: "+miss)
	} else if obstacle, advice := c.session.Obstacle(); obstacle != "" && len(unmet) > 0 {
		unmet[len(unmet)-1] += "; " + obstacle
		remedy = advice
	}
	last.Ended = outcome == session.EOF
	return fault.Advise(waitError(last, timeout, "these did not hold: "+strings.Join(unmet, ". ")), remedy...)
}
