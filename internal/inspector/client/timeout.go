package client

import (
	"context"
	"errors"
	"fmt"
	"time"
)

var errNoAnswer = errors.New("no answer")

// Explain adds the server's output to a timeout: an answer is often lost in a stray line. Other errors stay as they are.
func (s *Session) Explain(err error) error {
	if errors.Is(err, errNoAnswer) {
		return connectionError(s.Journal, err)
	}
	return err
}

type timeout struct {
	timer *time.Timer
	limit time.Duration
}

type timeoutKey struct{}

// WithTimeout returns a context whose cause says that the server was too slow. A limit of 0 is none.
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() { cancel(fmt.Errorf("%w within %v (--timeout)", errNoAnswer, limit)) })
	return context.WithValue(ctx, timeoutKey{}, timeout{timer, limit}), func() {
		timer.Stop()
		cancel(nil)
	}
}

// pauseTimeout stops the timer of WithTimeout, until restart gives it its whole limit again.
func pauseTimeout(ctx context.Context) (restart func()) {
	if t, ok := ctx.Value(timeoutKey{}).(timeout); ok && t.timer.Stop() {
		return func() { t.timer.Reset(t.limit) }
	}
	return func() {}
}
