package session

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

type snapshotPanics struct{ screen.Emulator }

func (snapshotPanics) Snapshot() *screen.Snapshot { panic("planted") }

type frameEndPanics struct{ screen.Emulator }

func (frameEndPanics) EndFrame() { panic("planted") }

func wrapEmulator(s *Session, wrap func(screen.Emulator) screen.Emulator) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.emulator = wrap(s.emulator)
}

func arrives(t *testing.T, what string, signal <-chan struct{}) {
	t.Helper()
	select {
	case <-signal:
	case <-time.After(time.Minute):
		t.Fatalf("%s never came", what)
	}
}

func TestASubscriptionOutlivesAPanicInASnapshot(t *testing.T) {
	m := NewManager(Config{})
	s := launch(t, m, "s")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	changes := m.Changes(ctx, "s")
	wrapEmulator(s, func(e screen.Emulator) screen.Emulator { return snapshotPanics{e} })
	s.feed([]byte("x"))
	arrives(t, "the notice of the failure", changes)
	arrives(t, "the removal", s.Removed())
	if _, err := m.ScreenText("s"); fault.CodeOf(err) != fault.NoSession || !strings.Contains(err.Error(), "planted") {
		t.Errorf("got %v", err)
	}

	launch(t, m, "s")
	if _, open := <-changes; !open {
		t.Error("the subscription ended")
	}
}

func TestAPanicInEndingAFrameCostsOnlyItsSession(t *testing.T) {
	for name, end := range map[string]func(*Session){
		"by its timer": func(*Session) {},
		"by a read after the exit": func(s *Session) {
			_ = s.Forward(t.Context(), []byte("\x04"))
			<-s.Ended()
			s.Screen()
		},
	} {
		s := launch(t, NewManager(Config{}), name)
		wrapEmulator(s, func(e screen.Emulator) screen.Emulator { return frameEndPanics{e} })
		s.feed([]byte("\x1b[?2026h"))
		end(s)
		arrives(t, "the removal "+name, s.Removed())
	}
}
