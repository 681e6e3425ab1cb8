package client

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// While no daemon runs, a follower of changes looks for one this often.
const reconnectInterval = 250 * time.Millisecond

// thisProcess tells our callers from those of the daemon's other clients.
var thisProcess = sync.OnceValue(uuid.NewString)

// Backend offers the daemon's sessions to an MCP server. It finds the daemon anew for each request, and so outlives one.
type Backend struct {
	Home    discovery.Home
	Toolset string
	// Find gets the daemon for a call.
	Find Finder
	// Life ends the calls in flight when it ends.
	Life context.Context
}

// Call implements mcpserver.Backend.
func (b Backend) Call(ctx context.Context, tool *tools.Tool, arguments json.RawMessage) (tools.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(b.Life, cancel)()
	call := wire.Call{Toolset: b.Toolset, Tool: tool.Name, Arguments: arguments}
	if viewer := session.ViewerOf(ctx); viewer != "" {
		call.Viewer = thisProcess() + " " + viewer
	}
	result, err := Ask(ctx, b.Home, b.Find, func(c *Client) (tools.Result, error) { return c.Call(ctx, call) })
	if problem, refused := errors.AsType[*wire.Problem](err); err == nil || refused && problem.Status == http.StatusBadRequest {
		return result, err
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return tool.Refuse(ctx, call.Request(), AsFault(err, session.StartControl()))
}

// AsFault gives a code to the cause for which a call did not reach the daemon. start says how to start a session.
func AsFault(cause error, start fault.Option) error {
	switch {
	case IsAbsent(cause):
		return fault.Advise(fault.NoSession.Errorf("no active session: %w", cause), start)
	case errors.Is(cause, context.Canceled):
		return fault.Timeout.Errorf("the call was cancelled before it finished")
	}
	return fault.IOError.Errorf("%w", cause)
}

// List implements mcpserver.Backend.
func (b Backend) List(ctx context.Context) ([]session.Listed, error) {
	c, err := Find(ctx, b.Home)
	if IsAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer c.Close()
	return c.List(ctx)
}

// Screen implements mcpserver.Backend.
func (b Backend) Screen(ctx context.Context, id string) (text string, err error) {
	c, err := Find(ctx, b.Home)
	if err != nil {
		return "", AsFault(err, session.LaunchOne())
	}
	defer c.Close()
	err = c.get(ctx, withID(wire.ScreenPath, id), &text)
	return text, err
}

// Changes implements mcpserver.Backend.
func (b Backend) Changes(ctx context.Context, id string) <-chan struct{} {
	changes := session.NewWakeup()
	stream := b.openChanges(ctx, id)
	go func() {
		defer close(changes)
		for ctx.Err() == nil {
			if stream != nil {
				relayChanges(stream, changes)
			}
			select {
			case <-time.After(reconnectInterval):
			case <-ctx.Done():
				return
			}
			hadDaemon := stream != nil
			// A daemon that came or went may have changed anything.
			if stream = b.openChanges(ctx, id); ctx.Err() == nil && (hadDaemon || stream != nil) {
				changes.Notify()
			}
		}
	}()
	return changes
}

// openChanges gives nil without a daemon.
func (b Backend) openChanges(ctx context.Context, id string) io.ReadCloser {
	c, err := Find(ctx, b.Home)
	if err != nil {
		return nil
	}
	defer c.Close()
	stream, _ := c.open(ctx, http.MethodGet, withID(wire.ChangesPath, id), nil)
	return stream
}

func relayChanges(stream io.ReadCloser, changes session.Wakeup) {
	defer stream.Close()
	for lines := bufio.NewScanner(stream); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "data:") {
			changes.Notify()
		}
	}
}
