package scenario

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Outcome is how one run went. It shows no secret.
type Outcome struct {
	// Failure is nil for a pass.
	Failure *Failure
	// Warnings are the steps of a teardown that failed after the test had.
	Warnings []*Mistake
	// Updated lists the snapshot files that were written.
	Updated []string

	title string
	judge *tools.Test
}

// Failure is the step at which a run stopped.
type Failure struct {
	Mistake
	// Step counts from 1, through setup and includes.
	Step int
	// Call is the step as written, and Name its name if it has one.
	Call, Name string
	tools.Evidence

	// comparison is set for a snapshot that differs.
	comparison *record.Comparison
}

// Recordings has the run's steps with their screens: one for each launch, after one for the steps before any.
func (o *Outcome) Recordings() []*record.Recording { return o.judge.Recordings() }

// Trace is the page of the run's steps, or nil if none was recorded.
func (o *Outcome) Trace() ([]byte, error) {
	recordings := o.Recordings()
	if len(recordings) == 0 {
		return nil, nil
	}
	page, _, err := render.Trace(o.title, recordings...)
	return page, err
}

// fail ends the test at a step, unless an earlier one has. concerned may be nil.
func (r *run) fail(index int, result tools.Result, concerned *session.Session, message string) {
	s := r.steps[index]
	r.judge.RecordFailure(concerned, failureEntry(s, result, concerned), message)
	secrets := r.judge.Secrets()
	message = secrets.Hide(message + r.circumstances(s, result, concerned))
	if r.outcome.Failure != nil {
		r.outcome.Warnings = append(r.outcome.Warnings, s.at.mistake("the teardown failed too: %s", message))
		return
	}
	failure := &Failure{
		Mistake: *s.at.mistake("%s", message), Step: index + 1, Call: secrets.Hide(s.String()), Name: s.name,
		Evidence: r.judge.EvidenceOf(concerned),
	}
	if concerned != nil && s.tool.Name == calls.AssertSnapshotTool {
		if recorded := concerned.RecordingWithSecrets().Calls; len(recorded) > 0 {
			failure.comparison = secrets.HideInComparison(recorded[len(recorded)-1].Comparison)
		}
	}
	r.outcome.Failure = failure
}

// circumstances is what only a scenario can add to a failure's message.
func (r *run) circumstances(s *step, result tools.Result, concerned *session.Session) string {
	switch {
	case s.tool.Name == runStep && result.Error == "":
		return describeOutput(result.JSON) + r.suggestDir(s.arguments.member("command").template.source, s.at)
	case s.tool.Name == calls.LaunchTUITool && result.ErrorCode != "":
		return r.suggestDir(calls.Decode[calls.LaunchTUIResult](result.JSON).Command, s.at)
	case concerned != nil:
		if exit, _ := concerned.OwnExit(); exit.Code != 0 {
			return r.suggestDir(concerned.Spec.Command, s.at)
		}
	}
	return ""
}

// failureEntry is how the trace shows what no session records: an unmet want, a call that was refused, or a program's end.
func failureEntry(s *step, result tools.Result, concerned *session.Session) record.Call {
	entry := record.Call{Tool: s.tool.Name, Source: s.at.String()}
	switch {
	case result.JSON == nil && concerned != nil:
		entry.Tool = "exit"
	case len(s.want.items) > 0:
		entry.Tool, entry.Arguments = "want", s.want.source()
	default:
		// Its keys were not searched for a password.
		mayBeSecret := func(m rawjson.Member) bool { return s.declared(m.Name).Secret }
		entry.Arguments = slices.DeleteFunc(rawjson.ObjectOf(s.arguments.source()), mayBeSecret).Raw()
	}
	return entry
}
