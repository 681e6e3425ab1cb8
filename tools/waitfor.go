package tools

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// conditions is what wait_for can wait for.
type conditions struct {
	Text    *string  `json:"text" syntax:"pattern" doc:"Regex that must appear."`
	Absent  *string  `json:"absent" syntax:"pattern" doc:"Regex that must not be on the screen."`
	Title   *string  `json:"title" syntax:"pattern" doc:"Regex for the window title."`
	Find    *locator `json:"find" brief:"true" doc:"A locator, as in find_text, that must match."`
	Count   *int     `json:"count" range:"0 500000" doc:"Exact number of matches of find. Default at least one."`
	Literal bool     `json:"literal" unlisted:"doc" doc:"The patterns are plain text."`
	Stable  *seconds `json:"stable" doc:"Seconds for which the screen must not change; mask, area and hide narrow that."`
	scoping
	Activity string            `json:"activity" enum:"exited stopped computing network timer input blocked" doc:"What the program must be doing; input is waiting for a key."`
	Exit     bool              `json:"exit" doc:"The program must have ended."`
	State    map[string]string `json:"state" doc:"Values that the program must have published with OSC 1337 SetUserVar."`
	Timeout  *seconds          `json:"timeout"`
	viewing

	text, absent, title *match.Pattern
	find                match.Locator
}

func (in *conditions) check() (err error) {
	switch {
	case in.Text == nil && in.Absent == nil && in.Find == nil && in.Title == nil && in.Stable == nil && !in.Exit && len(in.State) == 0 &&
		in.Activity == "":
		return fault.Advise(fault.InvalidArgument.Errorf("nothing to wait for"),
			fault.Try("give %s", fault.AnyArgument("text", "absent", "find", "title", "stable", "activity", "exit", "state")))
	case in.Count != nil && in.Find == nil:
		return fault.InvalidArgument.Errorf("count is only for find")
	case in.Stable == nil && (in.Area != nil || len(in.Mask)+len(in.Hide) > 0):
		return fault.InvalidArgument.Errorf("area, mask and hide are only for stable; to look for text in an area, give find with its own area")
	case in.Find != nil:
		find := *in.Find
		find.Literal = find.Literal || in.Literal
		if in.find, err = find.compile("find."); err != nil {
			return err
		}
	}
	err = in.compileScope(match.Options{Literal: in.Literal})
	compile := func(name string, source *string) (compiled *match.Pattern) {
		if source != nil && err == nil {
			compiled, err = compileSought(name, *source, match.Options{Literal: in.Literal})
		}
		return compiled
	}
	in.text, in.absent, in.title = compile("text", in.Text), compile("absent", in.Absent), compile("title", in.Title)
	return err
}

func (in *conditions) countsNone() bool { return in.Count != nil && *in.Count == 0 }

// unmet describes the conditions that do not hold, other than text, the count of find, and stable.
func (in *conditions) unmet(seen session.Observation) []string {
	var unmet []string
	if in.absent != nil && in.absent.Matches(match.TextOf(nil, seen.Screen).Bytes) {
		unmet = append(unmet, fmt.Sprintf("absent: `%s` is still on the screen", fault.Brief(*in.Absent)))
	} else if problem := ownTextProblem(match.Locator{Pattern: in.absent}, seen.Screen); problem != "" {
		unmet = append(unmet, "absent: "+problem)
	}
	if in.countsNone() {
		if problem := ownTextProblem(in.find, seen.Screen); problem != "" {
			unmet = append(unmet, "find: "+problem)
		}
	}
	if in.title != nil && !in.title.Matches([]byte(seen.Screen.Title)) {
		unmet = append(unmet, fmt.Sprintf("title: it is %q, which `%s` does not match", fault.Brief(seen.Screen.Title), fault.Brief(*in.Title)))
	}
	if in.Activity != "" && string(seen.Activity.Kind) != in.Activity {
		unmet = append(unmet, fmt.Sprintf("activity: it is %s, not %s", seen.Activity.Kind, in.Activity))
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

type waitForIn struct {
	inSession
	conditions
}

type waitForOut struct {
	sessionStatus
	waiting
	ending
	lastWords
	excerpted
	viewed
}

func waitFor() *Tool {
	return define(definition[waitForIn, waitForOut]{
		Tool: Tool{
			Name: "wait_for", Role: calls.Check, Title: "Wait for conditions", ReadOnly: true,
			Description: "Wait until all given conditions hold at once: text present or gone, a locator, title, a stable screen, an activity, exit, published state. " +
				"A failure says which did not hold.",
		},
		begin: func(_ *waitForIn, out *waitForOut) { out.Outcome = string(session.Aborted) },
		run:   func(c *call, in *waitForIn, out *waitForOut) error { return in.await(c, out) },
	})
}

// absences keeps the conditions that something is not there.
func (in *conditions) absences() conditions {
	kept := conditions{Absent: in.Absent, absent: in.absent, Timeout: in.Timeout}
	if in.countsNone() {
		kept.Find, kept.find, kept.Count = in.Find, in.find, in.Count
	}
	return kept
}

func (in *conditions) await(c *call, out *waitForOut) error {
	absences, begun := in.absences(), c.session.Elapsed()
	c.seeksNothing = in.Text == nil && in.Title == nil && len(in.State) == 0 && (in.Find == nil || in.countsNone())
	// What should appear may not stay, so it is looked for before the program has settled.
	if _, err := in.awaitAll(c, in.Timeout.or(c.session.Spec.Timeout), out); err != nil || absences.Absent == nil && absences.Find == nil {
		return err
	}
	err := absence{
		timeout: in.Timeout, spent: c.session.Elapsed() - begun, acceptsBlank: in.Absent != nil && *in.Absent == anyText,
		look: func(left time.Duration) (bool, *screen.Snapshot, error) {
			judged, err := absences.awaitAll(c, left, out)
			return err == nil, judged, err
		},
	}.confirm(c)
	if err != nil && out.Outcome == string(session.Found) {
		out.Outcome, out.ending = string(outcomeOf(err)), endingOf(c.session.Exit())
		out.ScreenExcerpt = c.excerpt(session.Buffer, c.session.Screen())
	}
	return err
}

// outcomeOf gives the outcome of a wait that failed with an error.
func outcomeOf(err error) session.Outcome {
	switch fault.CodeOf(err) {
	case fault.Exited:
		return session.EOF
	case fault.Timeout:
		return session.TimedOut
	}
	return session.Aborted
}

// awaitAll waits for the time that is left, and gives the last screen.
func (in *conditions) awaitAll(c *call, left time.Duration, out *waitForOut) (*screen.Snapshot, error) {
	timeout := in.Timeout.or(c.session.Spec.Timeout)
	wait, stop := session.Wait{Timeout: left, WithActivity: in.Activity != ""}, c.limitSearches(left)
	if in.find = in.find.Until(stop); in.absent != nil {
		in.absent = in.absent.Until(stop)
	}
	if in.text != nil {
		wait.Search = c.session.NewSearch(session.Query{Pattern: in.text, Mode: session.Buffer})
		defer wait.Search.Close()
	}
	still := stillness{scope: in.scope.Until(stop), length: in.Stable.or(0)}
	var stillNeeded time.Duration
	last, outcome, err := c.await(wait, func(seen session.Observation) (bool, time.Duration, error) {
		if in.Stable != nil {
			if stillNeeded = still.observe(seen); still.problem != nil {
				return false, 0, still.problem
			}
		}
		if in.Find != nil {
			if found, err := hasCount(in.find, seen.Screen, in.Count); !found {
				return false, 0, err
			}
		}
		if in.text != nil && seen.Match == nil || len(in.unmet(seen)) > 0 {
			return false, 0, nil
		}
		return stillNeeded == 0, stillNeeded, nil
	})
	out.Outcome, out.ending = string(outcome), endingOf(last.Exit, last.Ended)
	if outcome == session.Found {
		// The result shows the activity that held, which may not last.
		if c.doing = last.Activity; in.Exit || last.Activity.Kind == pty.Exited {
			c.session.NoteEndAwaited()
		}
		return last.Screen, nil
	}
	if out.ScreenExcerpt = c.excerpt(session.Buffer, last.Screen); err != nil {
		return last.Screen, err
	}
	unmet := in.unmet(last)
	var remedy fault.Remedy
	if stillNeeded > 0 && outcome == session.TimedOut || still.problem != nil {
		var cause string
		cause, remedy = still.explain()
		unmet = append(unmet, "stable: "+cause)
	}
	if in.Find != nil {
		if found, _ := hasCount(in.find, last.Screen, in.Count); !found {
			unmet = append(unmet, "find: "+describeCount(in.find, last.Screen, in.Count))
		}
	}
	if in.text != nil && last.Match == nil {
		var miss string
		miss, remedy = describeMiss(c, wait.Search.Query, last)
		unmet = append(unmet, "text: "+miss)
	} else if obstacle, advice := c.session.Obstacle(); obstacle != "" && len(unmet) > 0 {
		unmet[len(unmet)-1] += "; " + obstacle
		remedy = advice
	}
	last.Ended = outcome == session.EOF
	return last.Screen, fault.Advise(waitError(last, timeout, "these did not hold: "+strings.Join(unmet, ". ")), remedy...)
}

// await is Session.Await for a judge that can fail. Its error ends the wait, unless it is a panel that may yet be drawn.
func (c *call) await(wait session.Wait, judge func(session.Observation) (holds bool, lookAgainIn time.Duration, err error)) (session.Observation, session.Outcome, error) {
	var failure error
	wait.Holds = func(seen session.Observation) (bool, time.Duration) {
		c.searches.BeginLook()
		holds, lookAgainIn, err := judge(seen)
		if err = cmp.Or(c.searches.Err(), err); err != nil && !isAwaited(err) {
			failure = err
		}
		return holds && err == nil || failure != nil, lookAgainIn
	}
	last, outcome, err := c.session.Await(c, wait)
	// What explains a failure searches again.
	if c.searches.BeginLook(); failure != nil {
		return last, session.Aborted, failure
	}
	return last, outcome, err
}
