package session

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// StartControl is the remedy for having no program under control.
func StartControl() fault.Option {
	return fault.Try("ask the person to start one in their terminal with: " + version.Name + " control -- COMMAND")
}

// AcquireControl is Acquire among the sessions that a person runs. An empty id means the newest.
func (m *Manager) AcquireControl(id string) (s *Session, release func(), err error) {
	sessions, _ := m.Sessions()
	for _, s := range slices.Backward(sessions) {
		if s.Spec.Control && (id == "" || id == s.Spec.ID) {
			// The ID may have gone to another launch since the listing.
			if found, release, err := m.Acquire(s.Spec.ID); found == s {
				return s, release, nil
			} else if err == nil {
				release()
			}
		}
	}
	if id != "" {
		return nil, nil, fault.Advise(fault.NoSession.Errorf("no active session %q under control", id), fault.Try("omit %s", fault.Argument("session_id")), StartControl())
	}
	return nil, nil, fault.Advise(fault.NoSession.Errorf("no active session: no program is running under control"), StartControl())
}

// WatchScrolling is Watch for a person, with the rows that have scrolled off since HistoryEnd was from, as far as they are kept.
func (s *Session) WatchScrolling(from uint64) ([]screen.Line, *screen.Snapshot, <-chan struct{}) {
	s.lockToRead()
	defer s.endRead()
	snapshot := s.emulator.Snapshot()
	return s.emulator.AppendHistory(nil, min(from, snapshot.HistoryEnd), snapshot.HistoryEnd), snapshot, s.nextChange()
}
