package session

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// endRead undoes lockToRead. A panic removes the session, and then goes on: no older screen may stand in for the answer.
func (s *Session) endRead() {
	defer s.mutex.Unlock()
	if cause := recover(); cause != nil {
		s.breakDown(cause)
		panic(cause)
	}
}

// Screen returns the screen as it is now.
func (s *Session) Screen() *screen.Snapshot {
	s.lockToRead()
	defer s.endRead()
	return s.emulator.Snapshot()
}

// Watch returns the screen, and a channel that is closed when it may have changed. A viewer that calls it again at
// its own pace skips to the newest screen, and never slows the program.
func (s *Session) Watch() (*screen.Snapshot, <-chan struct{}) {
	s.lockToRead()
	defer s.endRead()
	return s.emulator.Snapshot(), s.nextChange()
}

// Scrollback returns the screen and at most count rows from above it, and whether some of those are no longer kept.
func (s *Session) Scrollback(count int) (history []screen.Line, snapshot *screen.Snapshot, dropped bool) {
	s.lockToRead()
	defer s.endRead()
	snapshot = s.emulator.Snapshot()
	from := snapshot.HistoryEnd - min(uint64(count), snapshot.HistoryEnd)
	first, _ := s.emulator.HistoryRange()
	return s.emulator.AppendHistory(nil, from, snapshot.HistoryEnd), snapshot, from < first
}

// StreamText returns at most limit bytes from the end of the stream, and whether there was more.
func (s *Session) StreamText(limit int) (text []byte, truncated bool) {
	s.lockToRead()
	defer s.endRead()
	_, end := s.stream.bounds()
	from := end - min(uint64(limit), end)
	text, _, dropped := s.stream.appendFrom(nil, from)
	return text, dropped || from > 0
}

// RawOutput is StreamText with the escape sequences left in.
func (s *Session) RawOutput(limit int) (output []byte, truncated bool) {
	s.lockToRead()
	defer s.endRead()
	hidden := s.stream.rawInFrame()
	output, truncated = s.events.LastOutput(limit + hidden)
	return output[:max(len(output)-hidden, 0)], truncated
}

// RecordCall adds a finished call to the recording, with the time and the screen.
func (s *Session) RecordCall(call record.Call) {
	s.guessSecretsOfCall(call)
	call.Logs = s.readLogs((*sideLog).sinceLastCall)
	s.lockToRead()
	defer s.endRead()
	if s.notePersonLocked(s.person.Pause); !s.broken {
		s.hidePersonsPasswordsLocked()
		call.At, call.Screen, call.Events = s.stamp(), s.emulator.Snapshot(), s.events.Count()
		s.calls.Add(call)
	}
}

// Recording copies what was recorded, without the secrets. It works after the session is removed, too.
func (s *Session) Recording() *record.Recording {
	recording := s.RecordingWithSecrets()
	s.secrets.HideInRecording(recording)
	return recording
}

// RecordingWithSecrets is for a caller who hides them in some other way. It lacks only the typing of passwords.
func (s *Session) RecordingWithSecrets() *record.Recording {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	recording := &record.Recording{SessionID: s.Spec.ID, Command: s.Spec.Command, Emulator: s.Spec.Emulator, Terminal: s.Spec.Terminal, Started: s.started}
	if s.calls.CopyTo(recording); !s.broken {
		recording.Calls = append(recording.Calls, s.person.Preview(s.momentLocked())...)
	}
	s.hidePersonsPasswordsLocked()
	s.events.CopyTo(recording)
	return recording
}
