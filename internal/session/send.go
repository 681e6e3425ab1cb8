package session

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Stroke is a key or a text, encoded for the modes of its moment. In raw mode each part goes out once the program has
// read the one before.
type Stroke func(screen.Modes) (parts [][]byte)

// OneWrite is a stroke that goes out in one piece.
func OneWrite(encode func(screen.Modes) []byte) Stroke {
	return func(modes screen.Modes) [][]byte { return [][]byte{encode(modes)} }
}

// Input is one call's strokes. Each goes out once the program has settled after the one before.
type Input struct {
	Strokes []Stroke
	// Interval is the least pause between strokes, and Delay the least after the last.
	Interval, Delay time.Duration
	// Timeout bounds all but those pauses. With Renew it starts again whenever the program takes input.
	Timeout time.Duration
	Renew   bool
	// Starting is called just before the first byte, when a new search would start from there.
	Starting func()
	// Reports says that the parts are the mouse's, which must follow each other soon even if the program is slow.
	Reports bool
	// Enough may be closed once the caller has seen what it waits for. On the real clock it is then enough that the
	// program has read all and is asleep.
	Enough <-chan struct{}
}

// Sent is what became of an Input, also when it failed.
type Sent struct {
	Bytes   int
	Settled bool
	// Secret marks the strokes that were, or may have been, meant for a password prompt.
	Secret []bool
	// Deadline is when the timeout ends, having been put off by the pauses.
	Deadline time.Time
}

// Send types into the program and lets it settle. The input of two calls never interleaves.
func (s *Session) Send(ctx context.Context, input Input) (Sent, error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	t := typist{session: s, input: input, pacing: true}
	t.sent = Sent{Secret: make([]bool, len(input.Strokes)), Deadline: time.Now().Add(input.Timeout)}
	err := t.run(ctx)
	t.leaveField()
	if err != nil && (s.AtPasswordPrompt() || slices.Contains(t.sent.Secret, true)) {
		for i := t.done; i < len(input.Strokes); i++ {
			t.sent.Secret[i] = true
		}
	}
	s.logInput("caller", t.sent.Bytes, slices.Contains(t.sent.Secret, true))
	return t.sent, err
}

// RaiseTimeout is the remedy for a call that ran out of time.
func RaiseTimeout() fault.Option { return fault.Try("raise %s", fault.Argument("timeout")) }

// UsePaste is the remedy for text that takes too long to type.
func UsePaste() fault.Option { return fault.Try("send long text with %s", fault.Argument("paste")) }

// Forward passes on what a person typed, unchanged. Only a key that comes hard on a text is held back, briefly.
func (s *Session) Forward(ctx context.Context, data []byte) error {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	release, err := s.takeInputTurn(ctx, time.Time{})
	if err != nil {
		return err
	}
	defer release()
	for _, part := range record.SplitBurst(data, s.modes()) {
		s.letFieldShow(ctx, part)
		if err := s.forwardPart(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) forwardPart(ctx context.Context, data []byte) error {
	discipline := s.Discipline()
	// A person's line that is too long is cut, as in any terminal.
	s.lineLength, _ = extendLine(s.lineLength, data, discipline)
	s.notePerson(func(now record.Moment) []record.Call { return s.person.Input(now, data, isPasswordPrompt(discipline)) })
	s.noteInput(data, discipline)
	s.hidePersonsPasswords()
	s.logInput("person", len(data), isPasswordPrompt(discipline))
	if _, err := s.process.Write(ctx, data); err != nil {
		return s.inputError(err)
	}
	return nil
}

// noteInput comes before the write, which keeps a key ahead of its echo in the recording.
func (s *Session) noteInput(data []byte, discipline pty.Discipline) {
	if len(data) == 0 {
		return
	}
	var escapeAt *time.Duration
	if data[len(data)-1] == escape {
		escapeAt = new(s.Elapsed())
	}
	s.escapeAt.Store(escapeAt)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.dealings.noteKeys(data, s.emulator.Modes())
	s.shells.noteInput(data)
	s.sentSequence = s.sentSequence || len(data) > 1 && data[0] == escape
	if discipline.Echo {
		s.echoes.expect(data)
	}
	if isPasswordPrompt(discipline) {
		s.events.AddHidden(s.stamp())
	} else {
		s.events.Add(s.stamp(), record.Input, data)
	}
}

// AcceptsInput returns the error for input to a program that has exited or lost its terminal, or nil.
func (s *Session) AcceptsInput() error {
	if exit, exited := s.Exit(); exited {
		return fault.Exited.Errorf("the program %s and is not accepting input; its output can still be read", DescribeExit(exit))
	}
	if s.process.IsHungUp() {
		return fault.Exited.Errorf("the terminal has been closed, so the program can get no input; its output can still be read")
	}
	return nil
}

func (s *Session) inputError(err error) error {
	return cmp.Or(s.AcceptsInput(), fault.IOError.Errorf("the terminal did not take the input: %w", err))
}

// takeInputTurn waits for other calls' input, without limit if deadline is zero. It fails if the program has exited.
func (s *Session) takeInputTurn(ctx context.Context, deadline time.Time) (release func(), err error) {
	select {
	case s.inputTurn <- struct{}{}:
	default:
		var expired <-chan time.Time
		if !deadline.IsZero() {
			expired = time.After(time.Until(deadline))
		}
		select {
		case s.inputTurn <- struct{}{}:
		case <-expired:
			return nil, fault.Timeout.Errorf("another call was still sending input when the timeout ended, so nothing was sent; wait for that call")
		case <-ctx.Done():
			return nil, s.interruption(ctx)
		}
	}
	release = sync.OnceFunc(func() { <-s.inputTurn })
	if err := cmp.Or(s.interruption(ctx), s.AcceptsInput()); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (s *Session) modes() screen.Modes {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.emulator.Modes()
}

// beginInput makes all that is there now old: the text, and the program's timers.
func (s *Session) beginInput() {
	s.process.Mark()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.markInputLocked()
	s.dealings.noteInput()
}

func (s *Session) markInputLocked() {
	_, end := s.stream.bounds()
	s.echoes = echoes{}
	s.lastInput = mark{isInput: true, screen: s.emulator.Snapshot(), stream: end, raw: s.stream.raw, position: s.stream.position()}
}
