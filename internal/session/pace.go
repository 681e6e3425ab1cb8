package session

import (
	"cmp"
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// settleLimit is how long a program may take to settle before the caller is told that it has not.
const settleLimit = time.Second

// pace is how a session waits for its program. On the real clock that means watching it, and on a virtual one running
// its clock. Each method gives up by itself on a program that stays busy.
type pace interface {
	// awaitStart follows the launch.
	awaitStart(ctx context.Context) pty.Settling
	// awaitRead follows a typed character, and awaitReport a report of the mouse that is not the last.
	awaitRead(ctx context.Context) bool
	awaitReport(ctx context.Context) bool
	// betweenKeys follows a key that is not the last. The caller keeps any interval afterwards.
	betweenKeys(ctx context.Context, interval time.Duration) bool
	// afterInput follows a call's last input. It may end at the first rest after enough is closed.
	afterInput(ctx context.Context, enough <-chan struct{}) pty.Settling
	// outlastEscape keeps the next key from being read as the rest of a sequence.
	outlastEscape(ctx context.Context)
	// settle comes before the screen is judged. It moves no virtual clock.
	settle(ctx context.Context) pty.Settling
	// doubt is how much longer, at most, the last input may change the screen within its settle time.
	doubt() time.Duration
	// pass lets time go by between two inputs. advance does so for a caller who then looks.
	pass(ctx context.Context, length time.Duration)
	advance(ctx context.Context, length time.Duration) pty.Settling
	// runWait lets a wait's time pass, until it is decided or that time is up.
	runWait(ctx context.Context, w *waiter, timeout time.Duration)
}

func (s *Session) pace() pace {
	if s.clock.virtual {
		return virtualPace{s}
	}
	return realPace{s}
}

// AwaitStart waits until a new program has finished starting and no frame is open.
func (s *Session) AwaitStart(ctx context.Context) (settled bool) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	return noteSettling(ctx, s.pace().awaitStart(ctx))
}

// Settle waits until the program has finished what it is doing, and nothing within the last input's settle time can
// still change the screen. It is false for a program that stays busy for a second. It moves no virtual clock.
func (s *Session) Settle(ctx context.Context) (settled bool) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	return noteSettling(ctx, s.pace().settle(ctx))
}

// CatchUp comes before the screen is returned or judged. It lets the last input's settle time run out where a timer
// may be hidden, and says whether there was such a doubt. Unlike Settle it takes a busy program as it is.
func (s *Session) CatchUp(ctx context.Context) (waited bool) {
	doubt := s.pace().doubt()
	if doubt > 0 {
		ctx, cancel := context.WithTimeout(ctx, doubt)
		defer cancel()
		s.Settle(ctx)
	}
	return doubt > 0
}

// Advance lets some of the program's time pass, and the program settle. It ends early if the program does.
func (s *Session) Advance(ctx context.Context, length time.Duration) (settled bool, err error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	return noteSettling(ctx, s.pace().advance(ctx, length)), s.interruption(ctx)
}

// settleAfterInput follows a call's last input.
func (s *Session) settleAfterInput(ctx context.Context, enough <-chan struct{}) (settled bool) {
	return noteSettling(ctx, s.pace().afterInput(ctx, enough))
}

// settleTime is the launch's settle_time, if it gave one.
func (s *Session) settleTime(otherwise time.Duration) time.Duration {
	return *cmp.Or(s.Spec.SettleTime, &otherwise)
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

type reasonsKey struct{}

// WithReasons collects, for a call that has this context, why each of its waits for the program ended.
func WithReasons(ctx context.Context, reasons *[]string) context.Context {
	return context.WithValue(ctx, reasonsKey{}, reasons)
}

func noteSettling(ctx context.Context, settling pty.Settling) (settled bool) {
	// A check that retries settles again and again.
	const maxReasons = 4
	if reasons, wanted := ctx.Value(reasonsKey{}).(*[]string); wanted {
		*reasons = append((*reasons)[:min(len(*reasons), maxReasons-1)], settling.Reason)
	}
	return settling.Settled
}
