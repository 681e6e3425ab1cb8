package session

import (
	"context"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// This file finds a session's secrets: in its environment, and in what is typed.

// Secrets has what must not be written out of the session. More can be added to it.
func (s *Session) Secrets() *secret.Set { return &s.secrets }

func (s *Session) guessSecretsOfLaunch() {
	for name, value := range s.Spec.Env {
		s.secrets.Guess(name, value)
	}
	s.secrets.GuessInEnvironment(s.Spec.BaseEnv)
	s.secrets.GuessInCommand(s.Spec.Command)
}

// guessSecretsOfCall finds those that are given to a shell in the session, as in export API_TOKEN=....
func (s *Session) guessSecretsOfCall(call record.Call) {
	if calls.RoleOf(call.Tool) != calls.Read {
		s.secrets.GuessInArguments(call.Arguments)
	}
}

// typedPasswords numbers passwords as an exported scenario does.
type typedPasswords struct{ count, lastEvent int }

func (s *Session) hidePasswordLocked(password record.Password) {
	if s.passwords.count == 0 || s.passwords.lastEvent != password.Event {
		s.passwords = typedPasswords{s.passwords.count + 1, password.Event}
	}
	s.events.HideInput(password.Event)
	s.secrets.AddTyped(secret.PasswordVariable(s.passwords.count), password)
}

// callersField is the text that callers are typing. It can go on over several calls.
type callersField struct {
	// mutex is taken before the session's.
	mutex sync.Mutex
	record.Field
	// exposed says that an earlier call has been recorded with some of it in clear.
	exposed bool
}

func (f *callersField) reset() { f.Field, f.exposed = record.Field{}, false }

// watchField comes before each write.
func (t *typist) watchField(ctx context.Context, data []byte, discipline pty.Discipline) {
	s, f := t.session, &t.session.field
	var events []input.Event
	if showsAll := discipline.Canonical && discipline.Echo; !showsAll && len(data) <= record.MaxFieldBytes {
		events, _ = input.Decode(data, s.modes())
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	isEarlierCalls := len(t.fieldStrokes) == 0
	if f.IsOpen() && (!f.Takes(events) || isEarlierCalls && !f.IsMute(s.Screen())) {
		// Within a stroke the program has only read each character, and may not have drawn yet.
		if !isEarlierCalls && t.fieldStrokes[len(t.fieldStrokes)-1] == t.done && t.pacing && !discipline.Canonical {
			s.pace().betweenKeys(ctx, 0)
		}
		t.judgeField(t.pacing)
		f.reset()
		t.fieldStrokes = nil
	}
	if !f.Takes(events) {
		return
	}
	var now record.Moment
	if !f.IsOpen() {
		now = s.moment()
	}
	f.Add(now, events, isPasswordPrompt(discipline))
	if len(t.fieldStrokes) == 0 || t.fieldStrokes[len(t.fieldStrokes)-1] != t.done {
		t.fieldStrokes = append(t.fieldStrokes, t.done)
	}
}

// leaveField comes at the end of a call.
func (t *typist) leaveField() {
	f := &t.session.field
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(t.fieldStrokes) == 0 || !f.IsOpen() || t.session.IsRemoved() {
		return
	}
	if f.exposed = !t.judgeField(t.sent.Settled); !f.IsMute(t.session.Screen()) {
		f.reset()
	}
}

// judgeField says whether the field is a password, and if so hides it in this call and in the recording.
func (t *typist) judgeField(settled bool) bool {
	s, f := t.session, &t.session.field
	now := s.Screen()
	password, isPassword := f.Password(now, settled && f.IsUnanswered(now) && !s.Condition().UnreadInput)
	if !isPassword {
		return false
	}
	for _, stroke := range t.fieldStrokes {
		t.sent.Secret[stroke] = true
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.hidePasswordLocked(password); f.exposed {
		s.calls.HideTyping(password.Event)
	}
	return true
}

// letFieldShow holds back a key that comes hard on a person's text, until the program has drawn that text or marks in
// its place. Once it has the key, a program may never draw either.
func (s *Session) letFieldShow(ctx context.Context, next []byte) {
	const limit = 250 * time.Millisecond
	if s.Discipline().Canonical || !record.EndsField(next, s.modes()) || !s.personIsAhead() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	s.pace().betweenKeys(ctx, 0)
}

func (s *Session) personIsAhead() bool {
	s.lockToRead()
	defer s.endRead()
	return !s.broken && s.person.IsAhead(s.momentLocked())
}
