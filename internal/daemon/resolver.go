package daemon

import (
	"context"
	"errors"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
)

// resolver answers schema.graphql. The library finds its methods by name.
type resolver struct{ daemon *daemon }

type sessionID string

func (sessionID) ImplementsGraphQLType(name string) bool { return name == "SessionID" }

func (id *sessionID) UnmarshalGraphQL(input any) error {
	text, ok := input.(string)
	if !ok {
		return errors.New("a SessionID is a string")
	}
	*id = sessionID(text)
	return nil
}

// toolError puts a failure's error_code in the extensions of a GraphQL error.
type toolError struct{ code, message string }

func (e toolError) Error() string              { return e.message }
func (e toolError) Extensions() map[string]any { return map[string]any{"code": e.code} }

// inGraphQL is how a remedy names mutations.
func inGraphQL() *fault.Vocabulary {
	return &fault.Vocabulary{
		Tools:     map[string]string{"launch_tui": "createSession", "close_session": "closeSession"},
		Arguments: map[string]string{"session_id": "sessionId"}, MaxSessions: wire.MaxSessionsSetting,
	}
}

func (r *resolver) run(ctx context.Context, call wire.Call) (wire.Fields, error) {
	call.Vocabulary = inGraphQL()
	result, err := r.daemon.call(ctx, call)
	if err == nil && result.ErrorCode != "" {
		err = toolError{result.ErrorCode, result.Error}
	}
	return wire.FieldsOf(result), err
}

func (r *resolver) runOn(ctx context.Context, call wire.Call) (wire.Fields, error) {
	if err := checkID(call.Session); err != nil {
		return wire.Fields{}, toolError{string(fault.CodeOf(err)), err.Error()}
	}
	return r.run(ctx, call)
}

func (r *resolver) succeeds(ctx context.Context, call wire.Call) (*bool, error) {
	if _, err := r.runOn(ctx, call); err != nil {
		return nil, err
	}
	return new(true), nil
}

type sessionArgs struct{ SessionID sessionID }

func (a sessionArgs) call(tool string) wire.Call {
	return wire.Call{Tool: tool, Session: string(a.SessionID)}
}

type listedSession struct{ wire.Listed }

func (s listedSession) ID() sessionID { return sessionID(s.SessionID) }

func (s listedSession) Status() string {
	if s.Alive {
		return "RUNNING"
	}
	return "STOPPED"
}

func (r *resolver) ListSessions(ctx context.Context) ([]listedSession, error) {
	fields, err := r.run(ctx, wire.Call{Tool: "list_sessions"})
	list := make([]listedSession, len(fields.Sessions))
	for i, listed := range fields.Sessions {
		list[i] = listedSession{listed}
	}
	return list, err
}

func (r *resolver) GetOutput(ctx context.Context, args sessionArgs) (string, error) {
	fields, err := r.runOn(ctx, wire.NewCall("capture_screen", string(args.SessionID), wire.Capture{UseBuffer: true}))
	return fields.Screen, err
}

func (r *resolver) GetSessionStatus(ctx context.Context, args sessionArgs) (string, error) {
	fields, err := r.runOn(ctx, args.call("get_status"))
	return listedSession{fields.Listed}.Status(), err
}

type createArgs struct {
	Command, Cwd string
	Size         *string
}

func (r *resolver) CreateSession(ctx context.Context, args createArgs) (*sessionID, error) {
	launch := wire.Launch{Command: args.Command, Cwd: args.Cwd}
	if args.Size != nil {
		launch.Dimensions = *args.Size
	}
	fields, err := r.run(ctx, launch.Call())
	return new(sessionID(fields.SessionID)), err
}

type sendArgs struct {
	SessionID sessionID
	Keys      string
	Literal   *bool
}

func (r *resolver) SendKeys(ctx context.Context, args sendArgs) (*bool, error) {
	keys := wire.KeysFor([]string{args.Keys}, args.Literal != nil && *args.Literal)
	return r.succeeds(ctx, wire.NewCall("send_keys", string(args.SessionID), keys))
}

func (r *resolver) CloseSession(ctx context.Context, args sessionArgs) (*bool, error) {
	return r.succeeds(ctx, args.call("close_session"))
}

func (r *resolver) ScreenChanges(ctx context.Context, args sessionArgs) (<-chan string, error) {
	s, release, err := r.daemon.watch(string(args.SessionID))
	if err != nil {
		return nil, subscriptionError(err)
	}
	context.AfterFunc(ctx, release)
	feed := followScreen(ctx, s)
	if subscribed, ok := ctx.Value(subscribedKey{}).(**screenFeed); ok {
		*subscribed = &feed
	}
	return feed.texts, nil
}
