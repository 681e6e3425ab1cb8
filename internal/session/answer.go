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

// A program that sleeps with its input unread is given its time in steps of this length.
const sleeperStep = 50 * time.Millisecond

// AwaitAnswer waits until the program has finished answering its last input, so that what is not on the screen is
// not merely yet to come. It is false if the program is still at work at the timeout, which it may pass by a second.
func (s *Session) AwaitAnswer(ctx context.Context, timeout time.Duration) (answered bool, err error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	for realEnd, clockEnd := time.Now().Add(timeout), s.Elapsed()+timeout; ; {
		before := s.Screen()
		settled := s.Settle(ctx)
		// On a virtual clock, the timers that such an input has set off are yet to run.
		if settled && s.dealingsNow().leftBusy {
			settled = s.settleAfterInput(ctx, nil)
		}
		if settled {
			s.NoteSettled()
		}
		// A program that has drawn without a pause ever since its launch is an animation, and will never settle.
		endless := !settled && !s.dealingsNow().hasRested && s.Screen() != before && !s.Condition().UnreadInput
		if err := s.interruption(ctx); err != nil || settled || endless {
			return err == nil, err
		}
		if !time.Now().Before(realEnd) || s.Elapsed() >= clockEnd {
			return false, nil
		}
		s.pace().pass(ctx, sleeperStep)
	}
}
