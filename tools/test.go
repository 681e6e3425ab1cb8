package tools

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// closeGrace is how long a program has to finish when a test closes it.
const closeGrace = 5 * time.Second

// DefaultTraces is the folder for the traces of failures.
const DefaultTraces = "tui-traces"

// Test is one test's calls and its verdict. Every test runner passes its calls through one, and only prints what that
// answers, so that a test passes or fails alike in all of them.
//
// Its calls differ from plain ones in their defaults. An assertion retries for the session's timeout, a click waits for
// its text, a closed program gets time to finish, and an omitted session_id is the newest open session. Snapshots are
// held back until Pass. Its methods are safe for concurrent use.
type Test struct {
	Sessions *session.Manager
	// OwnSecrets has those that come from no program. A runner may add to it.
	OwnSecrets secret.Set

	mutex    sync.Mutex
	settings TestSettings
	// programs has the closed sessions too.
	programs []*session.Session
	// prelude has the steps before the first launch.
	prelude   record.Recording
	snapshots heldSnapshots
	// retries has the waits of a library for its own conditions.
	retries []*Retry
}

// TestSettings is what a runner knows about a test.
type TestSettings struct {
	// Name is the title of its trace.
	Name string
	// ID and Attempt are for a runner that may run a test again: ID is then the same, and Attempt another.
	ID, Attempt string
	// Traces is the folder for the trace of a failure, or "" for none.
	Traces string
	// Update writes the snapshots that are missing or differ. UpdateWith is how a user asks for that, such as "--update".
	Update     bool
	UpdateWith string
	// Ledger is shared by the tests of a run. It may be nil.
	Ledger *snapfile.Ledger
}

// SettingsFromEnvironment gives the defaults of the test libraries.
func SettingsFromEnvironment() TestSettings {
	settings := TestSettings{Traces: DefaultTraces, UpdateWith: "TUITEST_UPDATE=1"}
	settings.Update, _ = strconv.ParseBool(os.Getenv("TUITEST_UPDATE"))
	if folder, set := os.LookupEnv("TUITEST_TRACES"); set {
		settings.Traces = folder
	}
	return settings
}

// NewTest begins a test whose programs run among sessions. The caller must shut those down.
func NewTest(sessions *session.Manager, settings TestSettings) *Test {
	return &Test{Sessions: sessions, settings: settings, prelude: record.Recording{Started: time.Now()}}
}

// Configure replaces the settings, for programs that serve one test after another.
func (t *Test) Configure(settings TestSettings) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.settings = settings
}

func (t *Test) settingsNow() TestSettings {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.settings
}

// Step is a call in a test.
type Step struct {
	Request
	// Source is the file and line at which the test makes it.
	Source string
	Intent Intent
	// SetByTest names the variables that have changed since the test's process began. A launch passes them on, also those
	// that it would leave out as telling of the machine.
	SetByTest []string
	// Accepts, if set, judges the results of find_text, which then retries as an assertion does.
	Accepts func(Result) bool
}

// Intent is what a test expects of a step.
type Intent uint8

// The intents.
const (
	// ToHold is the usual one.
	ToHold Intent = iota
	// ToMiss expects that an assertion does not hold, or that a search finds nothing. That is a check for an absence.
	ToMiss
	// ToInspect judges the result in some other way, so an assertion looks only once.
	ToInspect
)

// Call makes a step. The error is always an *ArgumentError; all else that fails the test is the result's Failure.
func (t *Test) Call(ctx context.Context, tool *Tool, step Step) (Result, error) {
	c, err := tool.decode(step.Request)
	if err != nil {
		return Result{}, err
	}
	c.Context, c.sessions, c.test, c.step = ctx, t.Sessions, t, step
	newest := t.Newest(c.id)
	switch {
	case newest == nil:
	case tool.target == existingSession:
		c.id = newest.Spec.ID
	case tool.target == newSession && c.id != "":
		newest.AwaitVerdict(ctx)
		newest.Dismiss(ctx, closeGrace)
	}
	result := c.finish(c)
	if tool.target == newSession && c.session != nil {
		t.mutex.Lock()
		t.programs = append(t.programs, c.session)
		t.mutex.Unlock()
	}
	// A runner prints the failure. The rest of the result stays exact.
	if result.Failure != "" {
		t.OwnSecrets.GuessInArguments(step.Arguments)
		result.Failure = t.Secrets().Hide(result.Failure)
	}
	return result, nil
}

// Caller makes typed calls as steps. Whatever fails the test is their error.
func (t *Test) Caller(step Step) calls.Caller {
	return func(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
		tool := Library().Tool(name)
		if tool == nil {
			return nil, fault.InvalidArgument.Errorf("there is no tool %q", fault.Brief(name))
		}
		step.Arguments = arguments
		result, err := t.Call(ctx, tool, step)
		return result.WithFailure().JSON, err
	}
}

// WithFailure gives the result with whatever fails a test as its error, which is how libraries and traces take it.
func (r Result) WithFailure() Result {
	if r.Failure != "" && r.Failure != r.Error {
		r.Error, r.ErrorCode, r.Held = r.Failure, string(r.failureCode), false
		r.JSON = rawjson.ObjectOf(r.JSON).With(rawjson.NewMember("success", false)).
			With(rawjson.NewMember("error", r.Error)).With(rawjson.NewMember("error_code", r.ErrorCode)).Raw()
	}
	return r
}

// Programs lists all sessions that the test has launched, in order.
func (t *Test) Programs() []*session.Session {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Clone(t.programs)
}

// Newest is the latest session that is open, among those with this ID if one is given. It may be nil.
func (t *Test) Newest(id string) *session.Session {
	for _, s := range slices.Backward(t.Programs()) {
		if !s.IsRemoved() && (id == "" || id == s.Spec.ID) {
			return s
		}
	}
	return nil
}

// Judge gives a program's problem so far, and leaves it running. It is nil if there is none.
func (t *Test) Judge(ctx context.Context, s *session.Session) error {
	if !s.IsRemoved() {
		s.AwaitVerdict(ctx)
	}
	return problemOf(s)
}

// CloseAll closes the open sessions, the newest first. Their programs are all dismissed at once, so that none is blamed
// for failing when another has gone. The error is for processes that could not be ended.
func (t *Test) CloseAll(ctx context.Context) (err error) {
	open := slices.DeleteFunc(t.Programs(), (*session.Session).IsRemoved)
	for _, s := range open {
		s.Dismiss(ctx, 0)
	}
	for _, s := range slices.Backward(open) {
		s.Dismiss(ctx, closeGrace)
		err = errors.Join(err, t.Sessions.Close(s))
	}
	return err
}

func problemOf(s *session.Session) error {
	problem := s.Problem()
	if problem == "" {
		return nil
	}
	err := fault.Crash.Errorf("%s", problem)
	if s.EndedBadly() {
		<-s.Ended()
		return fault.Advise(err, fault.Try("if it should, say so with %s", fault.Tool(expectExitTool)))
	}
	return err
}
