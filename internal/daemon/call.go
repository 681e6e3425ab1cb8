package daemon

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// call is how every route but MCP's reaches a tool. The error is a call that fits no tool.
func (d *daemon) call(ctx context.Context, call wire.Call) (tools.Result, error) {
	toolset, err := tools.Lookup(cmp.Or(call.Toolset, tools.Full().Name))
	if err != nil {
		return tools.Result{}, err
	}
	tool := toolset.Tool(call.Tool)
	if tool == nil {
		return tools.Result{}, fmt.Errorf("the %s toolset has no tool %.80q", toolset.Name, call.Tool)
	}
	if call.Vocabulary != nil {
		ctx = fault.WithVocabulary(ctx, *call.Vocabulary)
	}
	ctx = session.WithViewer(ctx, call.Viewer)
	request := call.Request()
	if call.Session != "" {
		id, err := d.resolve(call.Session)
		request.Arguments = rawjson.ObjectOf(request.Arguments).With(rawjson.NewMember("session_id", id)).Raw()
		if err != nil {
			return tool.Refuse(ctx, request, err)
		}
	}
	result, err := tool.Call(ctx, d.sessions, request)
	slog.Debug("call", "tool", tool.Name, "session", result.SessionID, "refused", err != nil, "error_code", result.ErrorCode)
	return result, err
}

// resolve completes a unique prefix of an ID. What matches nothing stays as it is, for the manager to explain, and so does
// a former ID: whoever gives "build" after that has gone does not mean "build-2".
func (d *daemon) resolve(prefix string) (string, error) {
	sessions, _ := d.sessions.Sessions()
	if d.sessions.Had(prefix) {
		return prefix, nil
	}
	var matches []string
	for _, s := range sessions {
		if s.Spec.ID == prefix {
			return prefix, nil
		}
		if strings.HasPrefix(s.Spec.ID, prefix) {
			matches = append(matches, s.Spec.ID)
		}
	}
	switch len(matches) {
	case 0:
		return prefix, nil
	case 1:
		return matches[0], nil
	}
	return prefix, fault.AmbiguousSession.Errorf("%q is the start of %d session IDs; give more of one: %s", prefix, len(matches), strings.Join(matches, ", "))
}

// checkID keeps an unset variable from meaning the only session, as an omitted session_id does.
func checkID(id string) error {
	if id == "" {
		return fault.InvalidArgument.Errorf("the session ID is empty")
	}
	return nil
}

// watch holds a session for a viewer that must name it.
func (d *daemon) watch(prefix string) (s *session.Session, release func(), err error) {
	if err := checkID(prefix); err != nil {
		return nil, nil, err
	}
	return d.acquire(prefix)
}

// acquire holds the session with that prefix, or the only one if it is empty.
func (d *daemon) acquire(prefix string) (s *session.Session, release func(), err error) {
	if prefix != "" {
		if prefix, err = d.resolve(prefix); err != nil {
			return nil, nil, err
		}
	}
	return d.sessions.Acquire(prefix)
}
