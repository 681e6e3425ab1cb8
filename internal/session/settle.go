package session

import (
	"cmp"
	"context"
	"time"
)

const (
	// settleLimit is how long a program may take to settle before the caller is told that it has not.
	settleLimit = time.Second
	// Monitors sleep between two samples before they draw anything: htop for 75 ms, top for 150.
	startUpNap = 175 * time.Millisecond
	napCheck   = 10 * time.Millisecond
	// The default settle_time covers the usual debounces, and after Escape the waits of tmux and readline.
	usualReach, escapeReach = 350 * time.Millisecond, 550 * time.Millisecond
)

// Settle waits until a new program has finished starting and no frame is open, for at most a second.
func (s *Session) Settle(ctx context.Context) bool {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, settleLimit)
	defer cancel()
	if !s.settle(ctx, s.process.Settle) {
		return false
	}
	if !s.napsUndrawn() {
		return true
	}
	for end := time.Now().Add(startUpNap + napCheck); s.napsUndrawn() && time.Now().Before(end); {
		select {
		case <-time.After(napCheck):
		case <-s.Ended():
		case <-ctx.Done():
			return false
		}
	}
	return s.settle(ctx, s.process.Settle)
}

func (s *Session) napsUndrawn() bool {
	_, exited := s.Exit()
	return !exited && s.Screen().Text() == "" && s.process.Napping(startUpNap)
}

func (s *Session) settleBetweenKeys(ctx context.Context) bool { return s.settle(ctx, s.process.Settle) }

// settleAfterInput follows a call's last input.
func (s *Session) settleAfterInput(ctx context.Context) bool {
	reach := usualReach
	if s.afterEscape.Load() {
		reach = escapeReach
	}
	reach = *cmp.Or(s.Spec.SettleTime, &reach)
	ctx, cancel := context.WithTimeout(ctx, settleLimit+reach)
	defer cancel()
	return s.settle(ctx, func(ctx context.Context) bool { return s.process.SettleWithin(ctx, reach) })
}

// outlastEscape keeps the next key from being read as the rest of a sequence.
func (s *Session) outlastEscape(ctx context.Context) { s.process.AwaitEscape(ctx) }

// settle calls react until the program has reacted with no frame left open.
func (s *Session) settle(ctx context.Context, react func(context.Context) bool) bool {
	for react(ctx) {
		changed := s.changeInOpenFrame()
		if changed == nil {
			return true
		}
		select {
		case <-changed:
		case <-s.Ended():
		case <-ctx.Done():
			return false
		}
	}
	return false
}

// changeInOpenFrame is nil unless a frame is open that the program may still finish.
func (s *Session) changeInOpenFrame() <-chan struct{} {
	s.lockToRead()
	defer s.mutex.Unlock()
	if _, open := s.emulator.OpenFrame(); !open {
		return nil
	}
	return s.nextChange()
}
