package session

import (
	"context"
	"time"
)

const (
	// settleLimit is how long a program may take to settle before the caller is told that it has not.
	settleLimit = time.Second
	// Monitors sleep between two samples before they draw anything: htop for 75 ms, top for 150.
	startUpNap = 175 * time.Millisecond
	napCheck   = 10 * time.Millisecond
)

// Settle waits until a new program has finished starting and no frame is open, for at most a second.
func (s *Session) Settle(ctx context.Context) bool {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	deadline := time.Now().Add(settleLimit)
	if !s.settle(ctx, deadline) {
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
	return s.settle(ctx, deadline)
}

func (s *Session) napsUndrawn() bool {
	_, exited := s.Exit()
	return !exited && s.Screen().Text() == "" && s.process.Napping(startUpNap)
}

func (s *Session) settle(ctx context.Context, deadline time.Time) bool {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for s.process.Settle(ctx) {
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
