package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/mcpserver"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Whoever removes the control file may be removing its folder, and gets this long to finish.
const restoreDelay = 500 * time.Millisecond

// door keeps the idle exit apart from the requests that can launch a program. Such a request either runs and keeps
// the daemon, or does not run at all, so that its client can safely take it to the next daemon.
type door struct {
	mutex sync.RWMutex
	shut  bool
}

const leaving = "the daemon is leaving, since it has no sessions; start another"

// admit serves a request, unless the door is shut.
func (d *door) admit(serve func()) (admitted bool) {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	if !d.shut {
		serve()
	}
	return !d.shut
}

// shutIf asks leave only while no request is inside, and admits none until it has answered.
func (d *door) shutIf(leave func() bool) {
	if d.mutex.TryLock() {
		defer d.mutex.Unlock()
		d.shut = leave()
	}
}

// launching marks a route that can launch a program.
func launching(serve routeHandler) routeHandler {
	return func(d *daemon, w http.ResponseWriter, r *http.Request) {
		if !d.door.admit(func() { serve(d, w, r) }) {
			refuse(w, http.StatusServiceUnavailable, leaving)
		}
	}
}

// mcpBackend takes each tool call through the door. The route as a whole cannot go there: a subscription never ends.
type mcpBackend struct {
	mcpserver.Local
	daemon *daemon
}

func (b mcpBackend) Call(ctx context.Context, tool *tools.Tool, arguments json.RawMessage) (result tools.Result, err error) {
	defer b.daemon.used.Notify()
	if !b.daemon.door.admit(func() { result, err = b.Local.Call(ctx, tool, arguments) }) {
		return tool.Refuse(ctx, tools.Request{Arguments: arguments}, fault.IOError.Errorf(leaving))
	}
	return result, err
}

// tend keeps the control file in place, and stops the daemon once it has been idle.
func (d *daemon) tend(ctx context.Context, record discovery.Record) {
	// The first check covers a change from before the folder was watched.
	restore, check := d.config.Home.Restorer(record), time.After(restoreDelay)
	// Polling would wake an idle daemon. Where the folder cannot be watched, the file is not put back.
	var touched <-chan fsnotify.Event
	var missed <-chan error
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer watcher.Close()
		_ = watcher.Add(string(d.config.Home))
		touched, missed = watcher.Events, watcher.Errors
	}
	leave := func() bool {
		if sessions, _ := d.sessions.Sessions(); len(sessions) > 0 {
			return false
		}
		// A client that is turned away tells from the file that the daemon has left.
		d.config.Home.Withdraw(record)
		d.stop()
		return true
	}
	for ctx.Err() == nil {
		var expired <-chan time.Time
		sessions, changed := d.sessions.Sessions()
		if len(sessions) == 0 && d.config.IdleExit > 0 {
			expired = time.After(d.config.IdleExit)
		}
		for waiting := true; waiting; {
			waiting = false
			select {
			case <-touched:
				check, waiting = cmp.Or(check, time.After(restoreDelay)), true
			case <-missed:
				// The watcher stalls until its error is taken, and may have lost events.
				check, waiting = cmp.Or(check, time.After(restoreDelay)), true
			case <-check:
				restore()
				check, waiting = nil, true
			case <-expired:
				d.door.shutIf(leave)
			case <-changed:
			case <-d.used:
			case <-ctx.Done():
			}
		}
	}
}
