package session

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// logChanges logs what becomes of a session, but nothing that was typed or drawn. A published value could be either,
// so only its name is given.
func (m *Manager) logChanges(s *Session) {
	log := m.config.Logger.With("session", s.Spec.ID)
	for before := (&screen.Snapshot{Width: s.Spec.Width, Height: s.Spec.Height}); sleep(s.life, updateInterval); {
		ended := s.HasEnded()
		now, changed := s.Watch()
		if now.Width != before.Width || now.Height != before.Height {
			log.Debug("size changed", "width", now.Width, "height", now.Height)
		}
		if now.Modes != before.Modes {
			log.Debug("modes changed", "modes", now.Modes.Names())
		}
		for name, value := range now.Vars {
			if old, known := before.Vars[name]; !known || old != value {
				log.Debug("state changed", "name", fault.Brief(name))
			}
		}
		if exit, _ := s.Exit(); ended {
			log.Debug("the program " + DescribeExit(exit))
			return
		}
		before = now
		awaitAny(s.life, changed, s.Ended())
	}
}

// logInput leaves out a password, whose length is a secret too.
func (s *Session) logInput(from string, bytes int, secret bool) {
	if !secret {
		s.log.Debug("input", "session", s.Spec.ID, "from", from, "bytes", bytes)
	}
}
