package mcpserver

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Changes that come closer together than this make one notification.
const updateInterval = 50 * time.Millisecond

// Backend is a set of sessions, in this process or in the daemon.
type Backend interface {
	// Call has the results of tools.Tool.Call.
	Call(ctx context.Context, tool *tools.Tool, arguments json.RawMessage) (tools.Result, error)
	List(ctx context.Context) ([]Listed, error)
	Screen(ctx context.Context, id string) (string, error)
	// Changes signals the changes, from now on, to the text of a session's screen, or to the list if id is empty.
	// The session need not exist yet, and is followed through replacements. The channel is closed after ctx ends.
	Changes(ctx context.Context, id string) <-chan struct{}
}

// Listed is a session in a list.
type Listed struct {
	ID      string `json:"id"`
	Command string `json:"command"`
}

// Local is the Backend for sessions in this process.
type Local struct{ Sessions *session.Manager }

// Call implements Backend.
func (l Local) Call(ctx context.Context, tool *tools.Tool, arguments json.RawMessage) (tools.Result, error) {
	return tool.Call(ctx, l.Sessions, tools.Request{Arguments: arguments})
}

// List implements Backend.
func (l Local) List(context.Context) ([]Listed, error) {
	sessions, _ := l.Sessions.Sessions()
	list := make([]Listed, len(sessions))
	for i, live := range sessions {
		list[i] = Listed{ID: live.Spec.ID, Command: live.Spec.Command}
	}
	return list, nil
}

// Screen implements Backend.
func (l Local) Screen(_ context.Context, id string) (string, error) {
	live, release, err := l.Sessions.Acquire(id)
	if err != nil {
		return "", err
	}
	defer release()
	return live.Screen().Text(), nil
}

// Changes implements Backend.
func (l Local) Changes(ctx context.Context, id string) <-chan struct{} {
	changes := make(chan struct{}, 1)
	snapshot, screenChanged, listChanged := l.watch(id)
	go func() {
		defer close(changes)
		for awaitAny(ctx, screenChanged, listChanged) && pause(ctx) {
			shown := snapshot
			snapshot, screenChanged, listChanged = l.watch(id)
			if id == "" || (snapshot == nil) != (shown == nil) || snapshot != nil && snapshot.Text() != shown.Text() {
				Signal(changes)
			}
		}
	}()
	return changes
}

// Signal notes a change in a channel with room for one, unless one is waiting there already.
func Signal(changes chan<- struct{}) {
	select {
	case changes <- struct{}{}:
	default:
	}
}

// watch gives a nil screen if there is no such session.
func (l Local) watch(id string) (snapshot *screen.Snapshot, screenChanged, listChanged <-chan struct{}) {
	_, listChanged = l.Sessions.Sessions()
	if live, err := l.Sessions.Peek(id); id != "" && err == nil {
		snapshot, screenChanged = live.Watch()
	}
	return snapshot, screenChanged, listChanged
}

// awaitAny is false if ctx ended first.
func awaitAny(ctx context.Context, first, second <-chan struct{}) bool {
	select {
	case <-first:
	case <-second:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func pause(ctx context.Context) bool {
	select {
	case <-time.After(updateInterval):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
