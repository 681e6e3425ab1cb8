package session

import "github.com/mcp-tui-test/mcp-tui-test/internal/record"

// notePerson adds to the recording the calls that stand for what a person did.
func (s *Session) notePerson(note func(record.Moment) []record.Call) {
	s.lockToRead()
	defer s.endRead()
	s.notePersonLocked(note)
}

// hidePersonsPasswords comes after their input is in the recording, since that may have been a whole password.
func (s *Session) hidePersonsPasswords() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.hidePersonsPasswordsLocked()
}

func (s *Session) hidePersonsPasswordsLocked() {
	for _, password := range s.person.TakePasswords() {
		s.hidePasswordLocked(password)
	}
}

func (s *Session) notePersonLocked(note func(record.Moment) []record.Call) {
	if !s.broken {
		for _, call := range note(s.momentLocked()) {
			s.calls.Add(call)
		}
	}
}

func (s *Session) moment() record.Moment {
	s.lockToRead()
	defer s.endRead()
	return s.momentLocked()
}

func (s *Session) momentLocked() record.Moment {
	return record.Moment{At: s.stamp(), Screen: s.emulator.Snapshot(), Events: s.events.Count()}
}

// NoteLook records that a person has seen the screen as it is, so that a replay waits for it.
func (s *Session) NoteLook() { s.notePerson(s.person.Look) }

// Fit is Resize for a person's terminal, without waiting for anything.
func (s *Session) Fit(width, height int) error {
	s.notePerson(func(now record.Moment) []record.Call { return s.person.Resize(now, width, height) })
	return s.SetSize(width, height)
}
