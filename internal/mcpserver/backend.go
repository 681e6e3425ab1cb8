package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Backend is a set of sessions, in this process or in the daemon.
type Backend interface {
	// Call has the results of tools.Tool.Call.
	Call(ctx context.Context, tool *tools.Tool, arguments json.RawMessage) (tools.Result, error)
	List(ctx context.Context) ([]session.Listed, error)
	Screen(ctx context.Context, id string) (string, error)
	// Changes is that of session.Manager.
	Changes(ctx context.Context, id string) <-chan struct{}
}

// Local is the Backend for sessions in this process.
type Local struct{ Sessions *session.Manager }

// Call implements Backend.
func (l Local) Call(ctx context.Context, tool *tools.Tool, arguments json.RawMessage) (tools.Result, error) {
	return tool.Call(ctx, l.Sessions, tools.Request{Arguments: arguments})
}

// List implements Backend.
func (l Local) List(context.Context) ([]session.Listed, error) { return l.Sessions.List(), nil }

// Screen implements Backend.
func (l Local) Screen(_ context.Context, id string) (string, error) { return l.Sessions.ScreenText(id) }

// Changes implements Backend.
func (l Local) Changes(ctx context.Context, id string) <-chan struct{} {
	return l.Sessions.Changes(ctx, id)
}
