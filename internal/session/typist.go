package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

const (
	// Once a key has failed to settle, the rest go this far apart, so that they still arrive as separate keys.
	unsettledInterval = 10 * time.Millisecond
	// The last key then gets only this long: the call has already waited its second.
	unsettledLimit = 250 * time.Millisecond
)

// typist is the state of one Send.
type typist struct {
	session *Session
	input   Input
	sent    Sent
	// done counts the strokes that are out.
	done int
	// lastWrite is on the program's clock.
	lastWrite time.Duration
	// pacing is true until a stroke fails to settle.
	pacing bool
	// fieldStrokes are those of this call that have typed into the session's field.
	fieldStrokes []int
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
	if len(t.input.Strokes) > 0 {
		t.untimed(func() { s.pace().outlastEscape(ctx) })
	}
	s.beginInput()
	if t.input.Starting != nil {
		t.input.Starting()
	}
	for ; t.done < len(t.input.Strokes); t.done++ {
		if t.done > 0 {
			if err := t.between(ctx, false); err != nil {
				return err
			}
		}
		if err := t.strike(ctx); err != nil {
			return err
		}
	}
	if t.input.Delay > 0 {
		release()
		t.pause(ctx, t.input.Delay)
	}
	limited, cancel := t.limit(ctx)
	defer cancel()
	if !t.pacing {
		defer time.AfterFunc(unsettledLimit, cancel).Stop()
	}
	t.sent.Settled = s.settleAfterInput(limited, t.input.Enough)
	return s.interruption(ctx)
}

// limit holds a wait for the program's reaction to the caller's timeout, if there is one. Such waits end by themselves.
func (t *typist) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if t.input.Renew {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, t.sent.Deadline)
}

// checkLines refuses, before anything is sent, input of which the terminal would cut a line.
func (t *typist) checkLines() (err error) {
	discipline, modes, length := t.session.Discipline(), t.session.modes(), t.session.lineLength
	for i := 0; discipline.Canonical && err == nil && i < len(t.input.Strokes); i++ {
		length, err = extendLine(length, slices.Concat(t.input.Strokes[i](modes)...), discipline)
	}
	return err
}

// between lets the program react to what is out, and then keeps the interval.
func (t *typist) between(ctx context.Context, withinText bool) error {
	limited, cancel := t.limit(ctx)
	defer cancel()
	switch {
	case !t.pacing:
		sleep(ctx, unsettledInterval-t.input.Interval)
	case t.input.Reports:
		t.pacing = t.session.pace().awaitReport(limited)
	case withinText && t.input.Interval == 0:
		t.pacing = t.session.pace().awaitRead(limited)
	default:
		t.pacing = t.session.pace().betweenKeys(limited, t.input.Interval)
	}
	t.pause(ctx, t.input.Interval)
	t.untimed(func() { t.session.pace().outlastEscape(ctx) })
	if err := t.session.interruption(ctx); err != nil {
		return err
	}
	if t.input.Renew && (t.pacing || !t.session.Condition().UnreadInput) {
		t.renew()
	}
	if time.Now().After(t.sent.Deadline) {
		return fault.Advise(fault.Timeout.Errorf("only %d bytes were sent within the timeout of %v, because each key waits for the program to react",
			t.sent.Bytes, t.input.Timeout), RaiseTimeout(), UsePaste())
	}
	return nil
}

func (t *typist) renew() { t.sent.Deadline = time.Now().Add(t.input.Timeout) }

// pause waits until a time has passed since the last write. It is the caller's wish, and so puts off the deadline.
func (t *typist) pause(ctx context.Context, length time.Duration) {
	if left := t.lastWrite + length - t.session.Elapsed(); length > 0 && left > 0 {
		t.untimed(func() { t.session.pace().pass(ctx, left) })
	}
}

func (t *typist) untimed(wait func()) {
	begun := time.Now()
	wait()
	t.sent.Deadline = t.sent.Deadline.Add(time.Since(begun))
}

func (t *typist) strike(ctx context.Context) error {
	s := t.session
	for parts, begun := t.input.Strokes[t.done](s.modes()), false; len(parts) > 0; begun = true {
		// A program that reads by the line, or not at all, cannot tell how the characters came.
		discipline, count := s.Discipline(), 1
		if discipline.Canonical || !t.pacing && t.input.Interval == 0 {
			count = len(parts)
		}
		if err := t.write(ctx, slices.Concat(parts[:count]...), discipline); begun && fault.CodeOf(err) == fault.Exited {
			// Quitting in the middle of a text is no failure, whether or not it came in one write.
			return nil
		} else if err != nil {
			return err
		}
		if parts = parts[count:]; len(parts) == 0 {
			break
		}
		if err := t.between(ctx, true); err != nil {
			return err
		}
	}
	return nil
}

func (t *typist) write(ctx context.Context, data []byte, discipline pty.Discipline) error {
	s := t.session
	t.sent.Secret[t.done] = t.sent.Secret[t.done] || isPasswordPrompt(discipline)
	length, err := extendLine(s.lineLength, data, discipline)
	if err != nil {
		return err
	}
	s.lineLength = length
	t.watchField(ctx, data, discipline)
	s.noteInput(data, discipline)
	for {
		limited, cancel := context.WithDeadline(ctx, t.sent.Deadline)
		n, err := s.process.Write(limited, data)
		cancel()
		t.sent.Bytes, t.lastWrite, data = t.sent.Bytes+n, s.Elapsed(), data[n:]
		switch interruption := s.interruption(ctx); {
		case err == nil:
			return nil
		case interruption != nil:
			return interruption
		case !errors.Is(err, context.DeadlineExceeded):
			return s.inputError(err)
		case n == 0 || !t.input.Renew:
			return fault.Advise(fault.Timeout.Errorf("the terminal took only %d bytes within the timeout of %v, because the program is not reading",
				t.sent.Bytes, t.input.Timeout), fault.Try("look at the screen"), RaiseTimeout())
		}
		t.renew()
	}
}
