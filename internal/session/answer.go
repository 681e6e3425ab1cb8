package session

import (
	"context"
	"time"
)

// finishReacting is Settle for a verdict, which remembers the screen that it left.
func (s *Session) finishReacting(ctx context.Context) (settled bool) {
	if settled = s.Settle(ctx); settled {
		s.NoteSettled()
	}
	return settled
}

// AwaitAnswer waits until the program has finished answering its last input, so that what is not on the screen is
// not merely yet to come. It is false if the program is still at work at the deadline, which it may pass by a second.
func (s *Session) AwaitAnswer(ctx context.Context, deadline time.Time) (answered bool, err error) {
	for {
		before := s.Screen()
		if s.finishReacting(ctx) {
			return true, s.interruption(ctx)
		}
		if err := s.interruption(ctx); err != nil {
			return false, err
		}
		// A program that has drawn without a pause ever since its launch is an animation, and will never settle.
		endless := !s.dealingsNow().hasSettled && s.Screen() != before && !s.Condition().UnreadInput
		if endless || !time.Now().Before(deadline) {
			return endless, nil
		}
	}
}
