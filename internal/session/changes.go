package session

import (
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

// Changes that come closer together than this make one notification.
const updateInterval = 50 * time.Millisecond

// Listed is a session in a list.
type Listed struct {
	ID      string `json:"id"`
	Command string `json:"command"`
}

// List names the sessions.
func (m *Manager) List() []Listed {
	sessions, _ := m.Sessions()
	list := make([]Listed, len(sessions))
	for i, live := range sessions {
		list[i] = Listed{ID: live.Spec.ID, Command: live.Spec.Command}
	}
	return list
}

// ScreenText reads a session's screen, which counts as a use of it.
func (m *Manager) ScreenText(id string) (string, error) {
	live, release, err := m.Acquire(id)
	if err != nil {
		return "", err
	}
	defer release()
	return live.Screen().Text(), nil
}

// Changes signals the changes, from now on, to the text of a session's screen, or to the list if id is empty.
// The session need not exist yet, and is followed through replacements. The channel is closed after ctx ends.
func (m *Manager) Changes(ctx context.Context, id string) <-chan struct{} {
	changes := NewWakeup()
	text, screenChanged, listChanged := m.watch(id)
	go func() {
		defer close(changes)
		for awaitAny(ctx, screenChanged, listChanged) && pause(ctx) {
			shown := text
			text, screenChanged, listChanged = m.watch(id)
			if id == "" || (text == nil) != (shown == nil) || text != nil && *text != *shown {
				changes.Notify()
			}
		}
	}()
	return changes
}

// Wakeup is a channel in which any number of notices wait as one.
type Wakeup chan struct{}

// NewWakeup has no notice waiting.
func NewWakeup() Wakeup { return make(Wakeup, 1) }

// Notify never blocks.
func (w Wakeup) Notify() {
	select {
	case w <- struct{}{}:
	default:
	}
}

// watch gives a nil text if there is no such session, or it cannot be read.
func (m *Manager) watch(id string) (text *string, screenChanged, listChanged <-chan struct{}) {
	_, listChanged = m.Sessions()
	if live, err := m.Peek(id); id != "" && err == nil {
		// The subscription outlives a session that fails, to tell of its removal and of the next launch.
		_ = fault.Guard("a subscription", func() {
			snapshot, changed := live.Watch()
			screenChanged, text = changed, new(snapshot.Text())
		})
	}
	return text, screenChanged, listChanged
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
