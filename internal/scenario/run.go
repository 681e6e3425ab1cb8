package scenario

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scratch"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Options are a run's settings.
type Options struct {
	// Environment is what references read and programs inherit.
	Environment []string
	// Update writes the snapshots that are missing or differ.
	Update bool
}

// Outcome is how one run went.
type Outcome struct {
	// Failure is nil for a pass.
	Failure *Failure
	// Updated lists the snapshot files that were written.
	Updated []string
}

// Failure is the step at which a run stopped. It shows no secret.
type Failure struct {
	// Step counts from 1.
	Step, Line, Column int
	// Call is the step as written.
	Call, Message string
	// Screen is nil if the step had no session, and Ending is "" unless its program had ended.
	Screen *screen.Snapshot
	Ending string

	title      string
	recordings []*record.Recording
	secrets    secrets
}

// Trace is the page of the run's calls, or nil if it launched nothing.
func (f *Failure) Trace() ([]byte, error) {
	if len(f.recordings) == 0 {
		return nil, nil
	}
	for _, recording := range f.recordings {
		f.secrets.hideInRecording(recording)
	}
	return render.Trace(f.title, f.recordings...)
}

// run is the state of one Run.
type run struct {
	Case
	Options
	vars     *variables
	sessions *session.Manager
	// launched has the closed sessions too, for the trace.
	launched []*session.Session
	outcome  Outcome
}

// Run takes the steps until one fails, and then ends all that they started. The error is for a run that could not
// begin or was cancelled.
func (c Case) Run(ctx context.Context, options Options) (Outcome, error) {
	folder, err := scratch.New()
	if err != nil {
		return Outcome{}, err
	}
	defer scratch.Remove(folder)
	r := run{Case: c, Options: options, vars: c.variables(folder, options.Environment), sessions: session.NewManager(session.Config{})}
	defer r.sessions.Shutdown()
	for i := 0; i < len(c.steps) && r.outcome.Failure == nil; i++ {
		s := &c.steps[i]
		result, err := r.call(ctx, s)
		if ctx.Err() != nil {
			return Outcome{}, ctx.Err()
		}
		if err != nil {
			r.fail(i, result, err.Error())
		} else if problem := s.judge(result, r.vars); problem != "" {
			r.fail(i, result, problem)
		}
	}
	return r.outcome, nil
}

func (r *run) call(ctx context.Context, s *step) (tools.Result, error) {
	arguments, err := r.argumentsOf(s, r.vars)
	if err != nil {
		return tools.Result{}, err
	}
	if s.tool.Name == snapshotTool {
		// A step that wants a difference would lose it.
		if r.Update && len(s.want.items) == 0 {
			arguments = arguments.With(scenariofile.NewField("update", true))
		}
		if masks := r.secrets(r.vars).masks(); len(masks) > 0 {
			arguments = arguments.With(scenariofile.NewField("mask", append(scenariofile.Get[[]string](arguments, "mask"), masks...)))
		}
	}
	result, err := s.tool.Call(ctx, r.sessions, tools.Request{Arguments: arguments.JSON(), Dir: r.dir, Env: r.Environment})
	switch {
	case !result.Held:
	case s.tool.Name == launchTool:
		if launched, err := r.sessions.Peek(result.SessionID); err == nil {
			r.launched = append(r.launched, launched)
		}
	case s.tool.Name == snapshotTool && scenariofile.Get[bool](scenariofile.FieldsOf(result.JSON), "updated"):
		r.outcome.Updated = append(r.outcome.Updated, r.secrets(r.vars).hide(session.Resolve(r.dir, scenariofile.Get[string](arguments, "path"))))
	}
	return result, err
}

func (r *run) fail(index int, result tools.Result, message string) {
	s, secrets := &r.steps[index], r.secrets(r.vars)
	failure := &Failure{
		Step: index + 1, Line: s.at.line, Column: s.at.column, Call: fault.Shorten(s.String(), maxShownBytes), Message: secrets.hide(message),
		title: r.Title(), secrets: secrets,
	}
	var concerned *session.Session
	for _, launched := range slices.Backward(r.launched) {
		if launched.Spec.ID == result.SessionID {
			concerned = cmp.Or(concerned, launched)
		}
	}
	if concerned != nil {
		failure.Screen = secrets.hideOnScreen(concerned.Screen())
		if exit, exited := concerned.Exit(); exited {
			failure.Ending = "the program " + session.DescribeExit(exit)
		}
	}
	if len(r.launched) > 0 {
		recordFailure(cmp.Or(concerned, r.launched[len(r.launched)-1]), s, result, message)
	}
	for _, launched := range r.launched {
		failure.recordings = append(failure.recordings, launched.Recording())
	}
	r.outcome.Failure = failure
}

// recordFailure puts into the trace what no session records: an unmet want, or a call that was refused.
func recordFailure(in *session.Session, s *step, result tools.Result, message string) {
	calls := in.Recording().Calls
	entry := record.Call{Tool: s.tool.Name, Failed: true, Result: scenariofile.Fields{scenariofile.NewField("error", message)}.JSON()}
	if len(s.want.items) > 0 {
		entry.Tool, entry.Arguments = "want", s.want.source()
	} else if bytes.Equal(calls[len(calls)-1].Result, result.JSON) {
		return
	} else {
		// Its keys were not searched for a password.
		entry.Arguments = scenariofile.FieldsOf(s.arguments.source()).Without("keys", "press").JSON()
	}
	in.RecordCall(entry)
}
