package session

import "github.com/mcp-tui-test/mcp-tui-test/internal/record"

// notePerson adds to the recording the calls that stand for what a person did.
func (s *Session) notePerson(note func(record.Moment) []record.Call) {
	s.lockToRead()
	defer s.endRead()
	s.notePersonLocked(note)
}

func (s *Session) notePersonLocked(note func(record.Moment) []record.Call) {
	if !s.broken {
		for _, call := range note(s.momentLocked()) {
			s.calls.Add(call)
		}
	}
}

func (s *Session) momentLocked() record.Moment {
	return record.Moment{At: s.stamp(), Screen: s.emulator.Snapshot(), Ended: s.HasEnded()}
}

// NoteLook records that a person has seen the screen as it is, so that a replay waits for it.
func (s *Session) NoteLook() { s.notePerson(s.person.Look) }

// Fit is Resize for a person's terminal, without waiting for anything.
func (s *Session) Fit(width, height int) error {
	s.notePerson(func(now record.Moment) []record.Call { return s.person.Resize(now, width, height) })
	return s.SetSize(width, height)
}
