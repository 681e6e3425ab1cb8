package session

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/version"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// StartControlAdvice says how a person starts a control session.
const StartControlAdvice = "ask the person to start one in their terminal with: " + version.Name + " control -- COMMAND"

// MarkControl notes that a person runs the program in their own terminal.
func (s *Session) MarkControl() { s.control.Store(true) }

// AcquireControl is Acquire among the sessions that MarkControl was called on. An empty id means the newest.
func (m *Manager) AcquireControl(id string) (s *Session, release func(), err error) {
	sessions, _ := m.Sessions()
	for _, s := range slices.Backward(sessions) {
		if s.control.Load() && (id == "" || id == s.Spec.ID) {
			// The ID may have gone to another launch since the listing.
			if found, release, err := m.Acquire(s.Spec.ID); found == s {
				return s, release, nil
			} else if err == nil {
				release()
			}
		}
	}
	if id != "" {
		return nil, nil, fault.NoSession.Errorf("no active session %q under control; omit session_id, or %s", id, StartControlAdvice)
	}
	return nil, nil, fault.NoSession.Errorf("no active session: no program is running under control; %s", StartControlAdvice)
}

// Refusing returns a set on which every call fails with cause. It gives a front end that cannot reach the real set
// each tool's own form of failure.
func Refusing(cause error) *Manager {
	m := NewManager(Config{})
	m.refusal = cause
	return m
}

// Refusal is what Refusing was given, or nil.
func (m *Manager) Refusal() error { return m.refusal }

// WatchScrolling is Watch, with the rows that have scrolled off since HistoryEnd was from, as far as they are kept.
func (s *Session) WatchScrolling(from uint64) ([]screen.Line, *screen.Snapshot, <-chan struct{}) {
	s.lockToRead()
	defer s.mutex.Unlock()
	snapshot := s.emulator.Snapshot()
	return s.emulator.AppendHistory(nil, min(from, snapshot.HistoryEnd), snapshot.HistoryEnd), snapshot, s.nextChange()
}
