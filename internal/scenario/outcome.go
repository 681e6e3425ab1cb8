package scenario

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Outcome is how one run went. It shows no secret.
type Outcome struct {
	// Failure is nil for a pass.
	Failure *Failure
	// Warnings are what would fail in version 2, and the steps of a teardown that failed after the test had.
	Warnings []*Mistake
	// Updated lists the snapshot files that were written.
	Updated []string

	title    string
	secrets  secrets
	prelude  record.Recording
	programs []*program
}

// Failure is the step at which a run stopped.
type Failure struct {
	Mistake
	// Step counts from 1, through setup and includes.
	Step int
	// Call is the step as written, and Name its name if it has one.
	Call, Name string
	// Screen is nil if the step had no session, and Ending is "" unless its program had ended.
	Screen *screen.Snapshot
	Ending string

	// comparison is set for a snapshot that differs.
	comparison *record.Comparison
}

// Recordings has the run's steps with their screens: one for each launch, after one for the steps before any.
func (o *Outcome) Recordings() (recordings []*record.Recording) {
	if prelude := o.prelude; len(prelude.Calls) > 0 {
		prelude.Calls = slices.Clone(prelude.Calls)
		recordings = append(recordings, &prelude)
	}
	for _, p := range o.programs {
		recordings = append(recordings, p.Recording())
	}
	for _, recording := range recordings {
		o.secrets.hideInRecording(recording)
	}
	return recordings
}

// Trace is the page of the run's steps, or nil if none was recorded.
func (o *Outcome) Trace() ([]byte, error) {
	recordings := o.Recordings()
	if len(recordings) == 0 {
		return nil, nil
	}
	page, _, err := render.Trace(o.title, recordings...)
	return page, err
}

func (r *run) warn(at place, message string) {
	r.outcome.Warnings = append(r.outcome.Warnings, at.mistake("%s", r.outcome.secrets.hide(message)))
}

// lapse is what fails a test unless a want speaks of it. Version 1 let it pass.
func (r *run) lapse(index int, result tools.Result, concerned *program, message string) {
	if r.version > 1 {
		r.fail(index, result, concerned, message)
	} else {
		r.warn(r.steps[index].at, "version 2 would fail here: "+message)
	}
}

func (r *run) fail(index int, result tools.Result, concerned *program, message string) {
	s, secrets := r.steps[index], r.outcome.secrets
	switch fields := rawjson.ObjectOf(result.JSON); {
	case s.tool.Name == runStep && result.Error == "":
		message += describeOutput(fields) + r.suggestDir(s.arguments.member("command").template.source, s.at)
	case s.tool.Name == launchTool && result.ErrorCode != "":
		message += r.suggestDir(fields.Text("command"), s.at)
	case concerned != nil && concerned.exit != nil && concerned.exit.Code != 0:
		message += r.suggestDir(concerned.Spec.Command, s.at)
	}
	r.recordFailure(concerned, s, result, message)
	if r.outcome.Failure != nil {
		r.warn(s.at, "the teardown failed too: "+message)
		return
	}
	failure := &Failure{Mistake: *s.at.mistake("%s", secrets.hide(message)), Step: index + 1, Call: s.String(), Name: s.name}
	if concerned != nil {
		failure.Screen = secrets.hideOnScreen(concerned.Screen())
		if exit, exited := concerned.Exit(); exited {
			failure.Ending = "the program " + session.DescribeExit(exit)
		}
		if calls := concerned.Recording().Calls; s.tool.Name == snapshotTool && len(calls) > 0 {
			failure.comparison = secrets.hideInComparison(calls[len(calls)-1].Comparison)
		}
	}
	r.outcome.Failure = failure
}

// recordFailure puts into the trace what no session records: an unmet want, a call that was refused, or a program's end.
func (r *run) recordFailure(concerned *program, s *step, result tools.Result, message string) {
	entry := record.Call{Tool: s.tool.Name, Failed: true, Result: rawjson.Object{rawjson.NewMember("error", message)}.Raw()}
	calls := r.prelude.Calls
	if len(r.programs) > 0 {
		calls = cmp.Or(concerned, r.programs[len(r.programs)-1]).Recording().Calls
	}
	switch last := len(calls) - 1; {
	case result.JSON == nil && concerned != nil:
		entry.Tool = "exit"
	case len(s.want.items) > 0:
		entry.Tool, entry.Arguments = "want", s.want.source()
	case last >= 0 && calls[last].Failed && bytes.Equal(calls[last].Result, result.JSON):
		return
	default:
		// Its keys were not searched for a password.
		entry.Arguments = slices.DeleteFunc(rawjson.ObjectOf(s.arguments.source()), func(m rawjson.Member) bool { return s.declared(m.Name).Secret }).Raw()
	}
	r.record(concerned, entry)
}
