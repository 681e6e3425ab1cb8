package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// Once a key has failed to settle, the rest go this far apart, so that they still arrive as separate keys.
	unsettledInterval = 10 * time.Millisecond
	// The last key then gets only this long: the call has already waited its second.
	unsettledLimit = 250 * time.Millisecond
)

// Stroke is input that goes out in one write, encoded for the modes of that moment.
type Stroke func(screen.Modes) []byte

// Input is one call's strokes. Each goes out once the program has settled after the one before.
type Input struct {
	Strokes []Stroke
	// Interval is the least pause between strokes, and Delay the least after the last.
	Interval, Delay time.Duration
	// Timeout bounds all but those pauses.
	Timeout time.Duration
	// Starting is called just before the first byte, when a new search would start from there.
	Starting func()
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
	if err != nil && (s.AtPasswordPrompt() || slices.Contains(t.sent.Secret, true)) {
		for i := t.done; i < len(input.Strokes); i++ {
			t.sent.Secret[i] = true
		}
	}
	return t.sent, err
}

// AtPasswordPrompt says whether what is typed now must not be recorded.
func (s *Session) AtPasswordPrompt() bool { return isPasswordPrompt(s.Discipline()) }

func isPasswordPrompt(d pty.Discipline) bool { return d.Canonical && !d.Echo }

// RaiseTimeout is the remedy for a call that ran out of time.
func RaiseTimeout() fault.Option { return fault.Try("raise %s", fault.Argument("timeout")) }

// UsePaste is the remedy for text that takes too long to type.
func UsePaste() fault.Option { return fault.Try("send long text with %s", fault.Argument("paste")) }

// typist is the state of one Send.
type typist struct {
	session *Session
	input   Input
	sent    Sent
	// done counts the strokes that are out.
	done      int
	lastWrite time.Time
	// pacing is true until a stroke fails to settle.
	pacing bool
}

func (t *typist) run(ctx context.Context) error {
	s := t.session
	release, err := s.takeInputTurn(ctx, t.sent.Deadline)
	if err != nil {
		return err
	}
	defer release()
	if err := t.checkLines(); err != nil {
		return err
	}
	s.markInput()
	if t.input.Starting != nil {
		t.input.Starting()
	}
	for t.done < len(t.input.Strokes) {
		if t.done > 0 {
			if err := t.betweenStrokes(ctx); err != nil {
				return err
			}
		}
		if err := t.strike(ctx); err != nil {
			return err
		}
	}
	if t.input.Delay > 0 {
		release()
		t.pause(ctx, t.input.Delay, 0)
	}
	limit := settleLimit
	if !t.pacing {
		limit = unsettledLimit
	}
	t.sent.Settled = s.settle(ctx, t.within(limit))
	return s.interruption(ctx)
}

func (t *typist) within(limit time.Duration) time.Time {
	if end := time.Now().Add(limit); end.Before(t.sent.Deadline) {
		return end
	}
	return t.sent.Deadline
}

// checkLines refuses, before anything is sent, input of which the terminal would cut a line.
func (t *typist) checkLines() (err error) {
	discipline, modes, length := t.session.Discipline(), t.session.modes(), t.session.lineLength
	for i := 0; discipline.Canonical && err == nil && i < len(t.input.Strokes); i++ {
		length, err = extendLine(length, t.input.Strokes[i](modes), discipline)
	}
	return err
}

func (t *typist) betweenStrokes(ctx context.Context) error {
	t.pacing = t.pacing && t.session.settle(ctx, t.within(settleLimit))
	if t.pacing {
		t.pause(ctx, t.input.Interval, 0)
	} else {
		t.pause(ctx, t.input.Interval, unsettledInterval)
	}
	if err := t.session.interruption(ctx); err != nil {
		return err
	}
	if time.Now().After(t.sent.Deadline) {
		return fault.Advise(fault.Timeout.Errorf("only %d bytes were sent within the timeout of %v, because each key waits for the program to react",
			t.sent.Bytes, t.input.Timeout), RaiseTimeout(), UsePaste())
	}
	return nil
}

// pause waits until the longer of two times has passed since the last write. Only the first is the caller's, and so
// puts off the deadline.
func (t *typist) pause(ctx context.Context, asked, least time.Duration) {
	since := time.Since(t.lastWrite)
	t.sent.Deadline = t.sent.Deadline.Add(max(asked-since, 0))
	if left := max(asked, least) - since; left > 0 {
		select {
		case <-time.After(left):
		case <-ctx.Done():
		}
	}
}

func (t *typist) strike(ctx context.Context) error {
	s := t.session
	data, discipline := t.input.Strokes[t.done](s.modes()), s.Discipline()
	t.sent.Secret[t.done] = isPasswordPrompt(discipline)
	length, err := extendLine(s.lineLength, data, discipline)
	if err != nil {
		return err
	}
	writeCtx, cancel := context.WithDeadline(ctx, t.sent.Deadline)
	defer cancel()
	n, err := s.write(writeCtx, data, discipline)
	t.sent.Bytes, t.lastWrite, s.lineLength = t.sent.Bytes+n, time.Now(), length
	if err == nil {
		t.done++
		return nil
	}
	if interruption := s.interruption(ctx); interruption != nil {
		return interruption
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.Advise(fault.Timeout.Errorf("the terminal took only %d bytes within the timeout of %v, because the program is not reading",
			t.sent.Bytes, t.input.Timeout), fault.Try("look at the screen"), RaiseTimeout())
	}
	return s.inputError(err)
}

// Forward passes on what a person typed, at once and unchanged.
func (s *Session) Forward(ctx context.Context, data []byte) error {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	release, err := s.takeInputTurn(ctx, time.Time{})
	if err != nil {
		return err
	}
	defer release()
	discipline := s.Discipline()
	// A person's line that is too long is cut, as in any terminal.
	s.lineLength, _ = extendLine(s.lineLength, data, discipline)
	if _, err = s.write(ctx, data, discipline); err != nil {
		return s.inputError(err)
	}
	return nil
}

func (s *Session) write(ctx context.Context, data []byte, discipline pty.Discipline) (int, error) {
	// Recording first keeps a key ahead of its echo.
	if !isPasswordPrompt(discipline) {
		s.mutex.Lock()
		s.events.Add(time.Since(s.started), record.Input, data)
		s.mutex.Unlock()
	}
	return s.process.Write(ctx, data)
}

// AcceptsInput returns the error for input to a program that has exited, or nil.
func (s *Session) AcceptsInput() error {
	if exit, exited := s.Exit(); exited {
		return fault.Exited.Errorf("the program %s and is not accepting input; its output can still be read", DescribeExit(exit))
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

// markInput makes all that is there now old.
func (s *Session) markInput() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.markInputLocked()
}

func (s *Session) markInputLocked() {
	_, end := s.stream.bounds()
	s.lastInput = mark{screen: s.emulator.Snapshot(), stream: end}
}

// extendLine follows the length of the unfinished line in the kernel, which would cut it without a word.
func extendLine(length int, data []byte, discipline pty.Discipline) (int, error) {
	if !discipline.Canonical {
		return 0, nil
	}
	const interrupt, endOfFile, killLine, eraseWord, suspend, quit = 0x03, 0x04, 0x15, 0x17, 0x1a, 0x1c
	longest := 0
	for _, c := range data {
		switch c {
		// How much an erased word frees is not known, and refusing input wrongly would be worse.
		case '\n', '\r', interrupt, endOfFile, killLine, eraseWord, suspend, quit:
			length = 0
		case del:
			length = max(length-1, 0)
		default:
			length++
			longest = max(longest, length)
		}
	}
	if longest > discipline.MaxLine {
		return min(length, discipline.MaxLine), fault.InvalidArgument.Errorf("a line of %d bytes would be cut: the terminal is in canonical mode, "+
			"whose limit is %d bytes a line; send shorter lines, or pass the text in a file", longest, discipline.MaxLine)
	}
	return length, nil
}
