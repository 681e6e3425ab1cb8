package scenario

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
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
	// MaxSessions caps the sessions of one run. 0 is the default.
	MaxSessions int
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
	page, _, err := render.Trace(f.title, f.recordings...)
	return page, err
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
	folder, err := files.NewScratch()
	if err != nil {
		return Outcome{}, err
	}
	defer files.RemoveScratch(folder)
	r := run{Case: c, Options: options, vars: c.variables(folder, options.Environment)}
	r.sessions = session.NewManager(session.Config{MaxSessions: options.MaxSessions})
	ctx = fault.WithVocabulary(ctx, fault.Vocabulary{MaxSessions: "--max-sessions", Screen: "the screen below"})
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
			arguments = arguments.With(rawjson.NewMember("update", true))
		}
		if masks := r.secrets(r.vars).masks(); len(masks) > 0 {
			arguments = arguments.With(rawjson.NewMember("mask", append(rawjson.Get[[]string](arguments, "mask"), masks...)))
		}
	}
	result, err := s.tool.Call(ctx, r.sessions, tools.Request{Arguments: arguments.Raw(), Dir: r.dir, Env: r.Environment})
	switch {
	case !result.Held:
	case s.tool.Name == launchTool:
		if launched, err := r.sessions.Peek(result.SessionID); err == nil {
			r.launched = append(r.launched, launched)
		}
	case s.tool.Name == snapshotTool && rawjson.Get[bool](rawjson.ObjectOf(result.JSON), "updated"):
		r.outcome.Updated = append(r.outcome.Updated, r.secrets(r.vars).hide(session.Resolve(r.dir, rawjson.Get[string](arguments, "path"))))
	}
	return result, err
}

func (r *run) fail(index int, result tools.Result, message string) {
	s, secrets := &r.steps[index], r.secrets(r.vars)
	failure := &Failure{
		Step: index + 1, Line: s.at.line, Column: s.at.column, Call: plain.Clip(s.String(), maxShownBytes), Message: secrets.hide(message),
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
	entry := record.Call{Tool: s.tool.Name, Failed: true, Result: rawjson.Object{rawjson.NewMember("error", message)}.Raw()}
	if len(s.want.items) > 0 {
		entry.Tool, entry.Arguments = "want", s.want.source()
	} else if bytes.Equal(calls[len(calls)-1].Result, result.JSON) {
		return
	} else {
		// Its keys were not searched for a password.
		entry.Arguments = slices.DeleteFunc(rawjson.ObjectOf(s.arguments.source()), func(m rawjson.Member) bool { return s.declared(m.Name).Secret }).Raw()
	}
	in.RecordCall(entry)
}
