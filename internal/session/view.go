package session

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// The viewers beyond the latest of this many are forgotten, and so get the whole screen.
const maxViewers = 16

type viewerKey struct{}

// WithViewer names who makes the calls that have this context, where callers share sessions. One without a name cannot
// be told from others, and always gets the whole screen.
func WithViewer(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, viewerKey{}, name)
}

// ViewerOf gives what WithViewer was given, or a name for this process's only caller.
func ViewerOf(ctx context.Context) string {
	if name, named := ctx.Value(viewerKey{}).(string); named {
		return name
	}
	return "local"
}

// viewers keeps what each caller last saw, the latest last.
type viewers struct {
	mutex sync.Mutex
	list  []viewer
}

type viewer struct {
	name string
	seen *render.Viewed
}

// View gives the screen as text for a model: all of it, or what has changed since this caller's last view. Of options it
// reads the limits, and fills in the rest.
func (s *Session) View(ctx context.Context, changesOnly bool, options render.ViewOptions) string {
	s.views.mutex.Lock()
	defer s.views.mutex.Unlock()
	name := ViewerOf(ctx)
	if i := slices.IndexFunc(s.views.list, func(v viewer) bool { return v.name == name }); i >= 0 {
		if changesOnly {
			options.Since = s.views.list[i].seen
		}
		s.views.list = slices.Delete(s.views.list, i, i+1)
	}
	// Asking first means that an ended program's last output is in what follows.
	remark := s.remark()
	if options.MaxBytes > 0 {
		options.MaxBytes = max(options.MaxBytes-len(remark), 1)
	}
	var now *screen.Snapshot
	options.BeforeInput, now = s.screensAroundInput()
	text, seen := render.View(now, options)
	// The answer to a cancelled call is never read.
	if name != "" && ctx.Err() == nil {
		s.views.list = append(s.views.list, viewer{name, seen})
		s.views.list = slices.Delete(s.views.list, 0, max(len(s.views.list)-maxViewers, 0))
	}
	return text + remark
}

// screensAroundInput gives the screen from before the last input, or nil if there has been none, and the present one.
func (s *Session) screensAroundInput() (before, now *screen.Snapshot) {
	s.lockToRead()
	defer s.endRead()
	if s.lastInput.isInput {
		before = s.lastInput.screen
	}
	return before, s.emulator.Snapshot()
}

// remark is a line on what the screen does not show, or is empty.
func (s *Session) remark() string {
	if exit, exited := s.Exit(); exited {
		<-s.Ended()
		return strings.TrimSuffix("\nThe program "+DescribeExit(exit)+".\n"+s.UnseenLastOutput(), "\n")
	}
	s.mutex.Lock()
	beforeInput := s.lastInput.screen
	s.mutex.Unlock()
	switch activity := s.Activity(s.life); {
	case activity.Kind == pty.Stopped:
		return "\nThe program is stopped."
	case activity.Kind == pty.Network && render.LookAlike(beforeInput, s.Screen()):
		return "\nThe input has changed nothing yet, but the program waits on the network: wait for the outcome."
	case activity.TimerPending && render.LookAlike(beforeInput, s.Screen()):
		return "\nThe input has changed nothing yet, but it set off a timer that is still pending: wait for the outcome."
	}
	return ""
}
