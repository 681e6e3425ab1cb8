package session

import (
	"context"
	"syscall"
	"time"
)

// Resize changes the terminal's size, and lets the program redraw. It counts as input for searches, because
// reflowing moves all text.
func (s *Session) Resize(ctx context.Context, width, height int) (settled bool, err error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	release, err := s.takeInputTurn(ctx, time.Now().Add(max(s.Spec.Timeout, settleLimit)))
	if err != nil {
		return false, err
	}
	defer release()
	s.process.Mark()
	if err := s.SetSize(width, height); err != nil {
		return false, s.inputError(err)
	}
	return s.settleAfterInput(ctx, nil), s.interruption(ctx)
}

// SetSize is Resize without waiting for anything.
func (s *Session) SetSize(width, height int) error {
	s.resizeScreen(width, height)
	return s.process.Resize(width, height)
}

func (s *Session) resizeScreen(width, height int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.forceFrameEnd()
	_, historyEnd := s.emulator.HistoryRange()
	for _, search := range s.searches {
		search.collect(historyEnd)
	}
	s.emulator.Resize(width, height)
	s.events.AddResize(s.stamp(), width, height)
	s.markInputLocked()
	s.dealings.settledOn = nil
	for _, search := range s.searches {
		search.restartAt(s.lastInput.screen)
	}
	s.notify()
}

// Signal sends a signal to the foreground process group, and lets the program react.
func (s *Session) Signal(ctx context.Context, signal syscall.Signal) (settled bool, err error) {
	if _, exited := s.Exit(); !exited {
		s.withDealings(func(d *dealings) { d.noteSignal(signal) })
	}
	ctx, cancel := s.bind(ctx)
	defer cancel()
	// It takes no turn: a signal is how to get at a program that another call's input is stuck on.
	if _, exited := s.Exit(); !exited {
		s.beginInput()
	}
	if err := s.process.Signal(signal); err != nil {
		return false, s.inputError(err)
	}
	return s.settleAfterInput(ctx, nil), s.interruption(ctx)
}

// Finish asks the program to end, and gives it time to. A hang-up alone ends most programs before they have written
// what they write at their exit, such as coverage; many take SIGTERM for a request to quit.
func (s *Session) Finish(ctx context.Context, grace time.Duration) {
	if grace <= 0 || s.Condition().Stopped {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	// Sending fails once it has ended.
	settled, err := s.Signal(ctx, syscall.SIGTERM)
	for err == nil && !settled && ctx.Err() == nil && !s.HasEnded() {
		settled = s.settleAfterInput(ctx, nil)
	}
	// One that has set a timer is still at work on it.
	if err == nil && (s.TimerPending() || s.process.Signal(syscall.SIGHUP) == nil) {
		_, _, _ = s.Await(ctx, Wait{Timeout: grace, Holds: func(seen Observation) (bool, time.Duration) { return seen.Ended, 0 }})
	}
}

// HoldButton notes the mouse button that is left down, or "", since later motion is reported with it.
func (s *Session) HoldButton(button string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.heldButton = button
}

// HeldButton is what HoldButton was last given.
func (s *Session) HeldButton() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.heldButton
}
