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
	// Giving up on a slow start would make all that follows depend on the machine.
	virtualStartLimit = 5 * time.Second
	// The default settle_time covers the usual debounces, and after Escape the waits of tmux and readline.
	usualReach, escapeReach = 350 * time.Millisecond, 550 * time.Millisecond
)

// Settle waits until a new program has finished starting and no frame is open.
func (s *Session) Settle(ctx context.Context) bool {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	if s.clock.virtual {
		return s.runClock(ctx, s.settleTime(virtualReach), virtualStartLimit)
	}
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

// settleTime is the launch's settle_time, if it gave one.
func (s *Session) settleTime(otherwise time.Duration) time.Duration {
	return *cmp.Or(s.Spec.SettleTime, &otherwise)
}

// awaitRead follows a typed character.
func (s *Session) awaitRead(ctx context.Context) bool {
	if s.clock.virtual {
		return s.runClock(ctx, 0, settleLimit)
	}
	ctx, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	return s.process.AwaitSleep(ctx)
}

// settleBetweenKeys follows a key that is not the last. The caller keeps any interval afterwards.
func (s *Session) settleBetweenKeys(ctx context.Context, interval time.Duration) bool {
	if s.clock.virtual {
		return s.runClock(ctx, cmp.Or(interval, min(virtualKeyGap, s.settleTime(virtualReach))), settleLimit)
	}
	ctx, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	return s.settle(ctx, s.process.Settle)
}

// settleAfterInput follows a call's last input.
func (s *Session) settleAfterInput(ctx context.Context) bool {
	reach := usualReach
	switch {
	case s.escapeAt.Load() != nil:
		reach = escapeReach
	case s.clock.virtual:
		reach = virtualReach
	}
	reach = s.settleTime(reach)
	if s.clock.virtual {
		return s.runClock(ctx, reach, settleLimit)
	}
	ctx, cancel := context.WithTimeout(ctx, settleLimit+reach)
	defer cancel()
	within := s.process.SettleWithin
	if s.Spec.SettleTime != nil {
		// Whoever names a time has a timer in mind, and would rather wait than miss it.
		within = s.process.SettleThoroughly
	}
	return s.settle(ctx, func(ctx context.Context) bool { return within(ctx, reach) })
}

// outlastEscape keeps the next key from being read as the rest of a sequence.
func (s *Session) outlastEscape(ctx context.Context) {
	if at := s.escapeAt.Load(); at != nil && s.clock.virtual {
		s.runClock(ctx, *at+virtualEscapeGap-s.Elapsed(), settleLimit)
	} else if at != nil {
		s.process.AwaitEscape(ctx)
	}
}

// markTimers comes before a call's first input.
func (s *Session) markTimers() {
	if !s.clock.virtual {
		s.process.Mark()
	}
}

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
	defer s.endRead()
	if _, open := s.emulator.OpenFrame(); !open {
		return nil
	}
	return s.nextChange()
}
