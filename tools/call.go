package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Request is a call of a tool.
type Request struct {
	// Arguments is a JSON object. It may be empty or null.
	Arguments json.RawMessage
	// Dir is where relative paths start, and Env what programs inherit. They default to this process's.
	Dir string
	Env []string
}

// Result is what a call returned.
type Result struct {
	// JSON is the structured result, as the output schema describes it.
	JSON json.RawMessage
	// PNG is set when screenshot succeeds. JSON then has only the common fields.
	PNG []byte
	// SessionID, ErrorCode and Error repeat those fields of JSON, with "" for null.
	SessionID, ErrorCode, Error string
	// Held is true for a success that is not a failed assertion.
	Held bool
	// Failure is why the call fails a test, or "": its error, an assertion that did not hold, or the problem of a program
	// that it closed. Only a Test's calls have it.
	Failure     string
	failureCode fault.Code
}

// status holds the fields that every result has.
type status struct {
	Success   bool    `json:"success" doc:"False if the call could not do its work."`
	Error     *string `json:"error" doc:"What went wrong and what to do."`
	ErrorCode *string `json:"error_code" enum:"no_session ambiguous_session session_limit invalid_argument launch_failed exited timeout unsupported io_error internal"`
}

func (s *status) common() *status { return s }

// inSession is embedded in the arguments of a tool that acts on a session.
type inSession struct {
	SessionID string `json:"session_id"`
}

func (in *inSession) sessionID() string { return in.SessionID }

// sessionStatus is embedded in the result of such a tool.
type sessionStatus struct {
	status
	SessionID *string `json:"session_id"`
}

func (s *sessionStatus) setSessionID(id string) { s.SessionID = &id }

// verdict is embedded in an assertion's result.
type verdict struct {
	Passed bool `json:"passed" doc:"Whether the assertion held."`
	logged
	// miss says what is wrong if it did not.
	miss string
}

func (v *verdict) failure(*call) error {
	if v.Passed {
		return nil
	}
	return fault.Assertion.Errorf("%s", v.miss)
}

func (v *verdict) passed() bool { return v.Passed }

// call is what a handler works with.
type call struct {
	context.Context
	Request
	tool     *Tool
	sessions *session.Manager
	// test is nil for a plain call, and step then zero.
	test *Test
	step Step
	// id is the session that was asked for, or else the one that was found.
	id string
	// session is set for a tool that acts on an existing one, and by a launch.
	session *session.Session
	release func()
	png     []byte
	// comparison goes into the recording, for a trace to draw.
	comparison *record.Comparison
	// searches is set by limitSearches.
	searches match.Guard
	// doing is the program's activity at the end of the call, and reasons say why its waits for the program ended.
	doing   pty.Activity
	reasons []string
	// seeksNothing says that a check can hold with nothing to show, as one for an absence or for stillness does.
	seeksNothing bool

	arguments reflect.Value
	given     []Field
	badValue  error
	// refusal is why the sessions cannot be reached, if so.
	refusal error
	finish  func(*call) Result
}

// Call runs the tool on a set of sessions. The error is always an *ArgumentError; all other failures are results.
func (t *Tool) Call(ctx context.Context, sessions *session.Manager, request Request) (Result, error) {
	c, err := t.decode(request)
	if err != nil {
		return Result{}, err
	}
	c.Context, c.sessions = ctx, sessions
	return c.finish(c), nil
}

// Refuse gives the result of a call that fails with cause, for a front end that cannot reach its sessions.
func (t *Tool) Refuse(ctx context.Context, request Request, cause error) (Result, error) {
	c, err := t.decode(request)
	if err != nil {
		return Result{}, err
	}
	c.Context, c.refusal = ctx, cause
	return c.finish(c), nil
}

// NewSessions returns an empty set of at most eight sessions, to pass to Call. closeAll ends their programs.
func NewSessions() (sessions *session.Manager, closeAll func()) {
	sessions = session.NewManager(session.Config{})
	return sessions, sessions.Shutdown
}

// Check returns what is wrong with arguments, as far as can be told without a session.
func (t *Tool) Check(arguments json.RawMessage) error {
	c, err := t.decode(Request{Arguments: arguments})
	if err != nil {
		return err
	}
	if err := c.check(); err != nil {
		return fault.CodeOf(err).Errorf("%s", t.vocabulary().Explain(err))
	}
	return nil
}

func (t *Tool) decode(request Request) (*call, error) {
	var members map[string]json.RawMessage
	if len(bytes.TrimSpace(request.Arguments)) > 0 && json.Unmarshal(request.Arguments, &members) != nil {
		var inner string
		if json.Unmarshal(request.Arguments, &inner) != nil || json.Unmarshal([]byte(inner), &members) != nil {
			return nil, &ArgumentError{"arguments", "arguments must be a JSON object"}
		}
	}
	// Gemini CLI adds this to every tool's schema, and passes it on.
	delete(members, "wait_for_previous")
	c := &call{Request: request, tool: t, id: t.ownID, release: func() {}}
	c.arguments, c.finish = t.prepare()
	var d decoder
	var err error
	if c.given, err = d.object(c.arguments, t.Arguments, members, ""); err != nil {
		return nil, err
	}
	c.badValue = d.badValue
	if in, ok := c.arguments.Addr().Interface().(interface{ sessionID() string }); ok && in.sessionID() != "" {
		c.id = in.sessionID()
	}
	return c, nil
}

func (c *call) check() error {
	const maxIDBytes = 128
	switch {
	case len(c.id) > maxIDBytes:
		c.id = fault.Brief(c.id)
		return fault.InvalidArgument.Errorf("session_id is longer than the limit of %d bytes", maxIDBytes)
	case strings.ContainsFunc(c.id, unicode.IsControl):
		return fault.InvalidArgument.Errorf("session_id %q holds a control character, which is not allowed", c.id)
	case c.badValue != nil:
		return c.badValue
	}
	if in, ok := c.arguments.Addr().Interface().(interface{ check() error }); ok {
		if err := in.check(); err != nil {
			return err
		}
	}
	// The protocol of the classic toolset has a result for empty text.
	if in, ok := c.arguments.Addr().Interface().(interface{ asserted() string }); ok && !c.tool.set.assertsEmptyText {
		return refuseEmpty("text", in.asserted())
	}
	return nil
}

// complete is the one path of every call: it checks, finds the session, runs, encodes and records.
func (c *call) complete(out interface{ common() *status }, run func() (rawjson.Object, error)) Result {
	defer func() { c.release() }()
	ran := false
	var recorded rawjson.Object
	err := guard(func() (err error) {
		checkErr, findErr := c.check(), c.findSession()
		if checkErr != nil {
			return checkErr
		}
		if findErr != nil {
			return findErr
		}
		ran = true
		c.resolvePaths(c.arguments, c.tool.Arguments)
		c.Context = session.WithReasons(c.Context, &c.reasons)
		recorded, err = run()
		err = c.addActivity(out, cmp.Or(c.searches.Err(), err))
		c.addLastOutput(out)
		c.addView(out)
		return err
	})
	result := c.encode(out, err)
	// A refused call changed nothing, and its arguments have not been searched for a password.
	if ran && c.session != nil && !c.tool.unrecorded {
		c.noteProgress(out, result)
		if recorded == nil {
			recorded = c.plainArguments()
		}
		c.session.RecordCall(record.Call{
			Tool: cmp.Or(c.tool.standsFor, c.tool.Name), Arguments: recorded.Raw(), Result: result.WithFailure().JSON,
			Failed: !result.Held, Reason: strings.Join(c.reasons, "; then "),
			Comparison: c.comparison, Source: c.step.Source,
		})
	}
	return result
}

// noteProgress tells the session what the caller has learned, for its verdict.
func (c *call) noteProgress(out interface{ common() *status }, result Result) {
	// The wait for expect may have ended on a later screen.
	if reaction, ok := out.(interface{ settled() bool }); ok && !reaction.settled() {
		c.session.NoteLeftBusy()
	} else if ok && !c.gave("expect") {
		c.session.NoteSettled()
	}
	if c.doing.Kind == pty.Input || c.doing.Kind == pty.Timer {
		c.session.NoteRested()
	}
	if result.Held && (c.tool.Role == calls.Check && !c.seeksNothing || c.gave("expect")) {
		c.session.NoteFound()
	}
}

// limitSearches gives what a pattern's Until takes. A call whose search it has stopped fails.
func (c *call) limitSearches(timeout time.Duration) (stop func() bool) {
	c.searches.Allow(timeout)
	return func() bool { return c.searches.Stop() || c.Err() != nil && c.searches.Trip() }
}

func (c *call) gave(argument string) bool { return slices.Contains(names(c.given), argument) }

// guard makes a panic cost only its call.
func guard(run func() error) (err error) {
	if panicked := fault.Guard("a tool", func() { err = run() }); panicked != nil {
		return panicked
	}
	return err
}

func (c *call) findSession() error {
	if c.tool.set.Name == LibraryToolset && c.test == nil {
		return fault.Unsupported.Errorf("the toolset %s is only for this release's own libraries, on stdio", LibraryToolset)
	}
	if c.refusal != nil || c.tool.target == newSession || c.tool.target == noSession {
		return c.refusal
	}
	acquire := c.sessions.Acquire
	if c.tool.target == controlSession {
		acquire = c.sessions.AcquireControl
	}
	s, release, err := acquire(c.id)
	if err == nil {
		c.hold(s, release)
	}
	return err
}

func (c *call) hold(s *session.Session, release func()) {
	c.session, c.release, c.id = s, release, s.Spec.ID
}

func (c *call) encode(out interface{ common() *status }, err error) Result {
	result := Result{SessionID: c.id, Held: err == nil}
	if err == nil {
		out.common().Success, result.PNG = true, c.png
	} else {
		result.ErrorCode, result.Error = string(fault.CodeOf(err)), fault.VocabularyOf(c, c.tool.vocabulary()).Explain(err)
		*out.common() = status{Error: &result.Error, ErrorCode: &result.ErrorCode}
	}
	if withID, ok := out.(interface{ setSessionID(string) }); ok && c.id != "" {
		withID.setSessionID(c.id)
	}
	if assertion, ok := out.(interface{ passed() bool }); ok {
		result.Held = result.Held && assertion.passed()
	}
	if judged, ok := out.(interface{ failure(*call) error }); ok && err == nil && c.test != nil {
		err = judged.failure(c)
	}
	if err != nil && c.test != nil {
		result.Failure, result.failureCode = fault.VocabularyOf(c, c.tool.vocabulary()).Explain(err), fault.CodeOf(err)
	}
	c.addLogs(out, &result)
	value := reflect.ValueOf(out).Elem()
	fillEmpty(value, c.tool.Results)
	if c.tool.trimmed {
		result.JSON = encodeFields(value, c.tool.Results).Raw()
	} else {
		result.JSON = rawjson.Encode(out)
	}
	if c.tool.set.bounded {
		result.JSON = withinLimit(result.JSON, c.resultLimit())
	}
	return result
}

// fillEmpty keeps arrays and objects from being null.
func fillEmpty(out reflect.Value, fields []Field) {
	for i := range fields {
		switch value := out.FieldByIndex(fields[i].index); {
		case value.Kind() == reflect.Slice && value.IsNil():
			value.Set(reflect.MakeSlice(value.Type(), 0, 0))
		case value.Kind() == reflect.Map && value.IsNil():
			value.Set(reflect.MakeMap(value.Type()))
		}
	}
}

// plainArguments gives the arguments as they were understood, without the session and those that may hold a password.
func (c *call) plainArguments() rawjson.Object {
	return encodeFields(c.arguments, slices.DeleteFunc(slices.Clone(c.given), func(f Field) bool { return f.Name == "session_id" || f.Secret }))
}

func encodeFields(value reflect.Value, fields []Field) rawjson.Object {
	object := make(rawjson.Object, len(fields))
	for i, field := range fields {
		object[i] = rawjson.NewMember(field.Name, value.FieldByIndex(field.index).Interface())
	}
	return object
}

// resolvePaths makes the paths absolute, for the handler and for the recording: each call may come from another folder.
func (c *call) resolvePaths(object reflect.Value, fields []Field) {
	for _, field := range fields {
		switch value := reflect.Indirect(object.FieldByIndex(field.index)); {
		case !value.IsValid():
		case field.Syntax == Path:
			value.SetString(session.Resolve(c.Dir, value.String()))
		case len(field.Fields) == 0:
		case field.Type == Object:
			c.resolvePaths(value, field.Fields)
		default:
			for i := range value.Len() {
				c.resolvePaths(value.Index(i), field.Fields)
			}
		}
	}
}

// mode picks the buffer or the stream.
func (c *call) mode(useBuffer *bool) session.Mode {
	switch {
	case useBuffer == nil:
		return c.session.Spec.Mode
	case *useBuffer:
		return session.Buffer
	}
	return session.Stream
}
