package tui

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

var errCancelled = errors.New("cancelled")

// A link is one connection, from its handshake until its server is stopped.
type link struct {
	target  client.Target
	journal *client.Journal
	// session is nil before the handshake ends, and after the person disconnects.
	session *client.Session
	// handshake is that of the session, and outlasts it.
	handshake json.RawMessage
	ctx       context.Context
	end       context.CancelCauseFunc
	// stale holds the kinds whose lists the server has changed.
	stale sync.Map
	// asking is held while a question is on screen, so that the next does not cover it.
	asking chan struct{}
}

// connect starts a link, and calls done when its handshake ends.
func (a *app) connect(target client.Target, done func(*link, error)) *link {
	l := &link{target: target, journal: client.NewJournal(a.notice), asking: make(chan struct{}, 1)}
	l.ctx, l.end = context.WithCancelCause(a.ctx)
	a.link = l
	options := a.optionsFor(l)
	a.unfinished.Go(func() {
		ctx, cancel := client.WithTimeout(l.ctx, a.config.Timeout)
		session, err := client.Connect(ctx, target, options)
		cancel()
		a.send(update(func() {
			if l.ctx.Err() == nil {
				if l.session = session; err == nil {
					l.handshake = session.Server.Handshake
					a.record(session)
				}
				done(l, err)
			}
		}))
		if err != nil {
			return
		}
		select {
		case <-l.ctx.Done():
			session.AwaitCalls()
		case <-session.Done():
			a.wake()
		}
		session.Close()
	})
	return l
}

func (a *app) notice(entry *client.Entry) {
	if a.wake(); entry.IsWarning() {
		a.send(update(func() { a.complain("Warning: " + entry.Text) }))
	}
}

func (a *app) optionsFor(l *link) client.Options {
	options := a.config.Options
	options.Journal, options.RootsChange = l.journal, true
	options.ListChanged = func(kind client.Kind) {
		l.stale.Store(kind, true)
		a.wake()
	}
	options.SignIn = func(ctx context.Context, page *client.SignIn) error { return a.signIn(ctx, l, page) }
	if options.Sample == nil {
		options.Sample = func(ctx context.Context, request *client.Sampling) (*client.SamplingReply, error) {
			reply, err := ask(ctx, a, l, func(q question[client.SamplingReply]) screen { return newSamplingScreen(q, request) })
			if reply == nil && err == nil {
				err = client.ErrRejected
			}
			return reply, err
		}
	}
	if options.Elicit == nil {
		options.Elicit = func(ctx context.Context, request *client.Elicitation) (*client.ElicitationReply, error) {
			reply, err := ask(ctx, a, l, func(q question[client.ElicitationReply]) screen { return newElicitationScreen(q, request) })
			if reply == nil && err == nil {
				reply = &client.ElicitationReply{Action: client.Cancel}
			}
			return reply, err
		}
	}
	return options
}

// ask shows a question and waits for its answer, which is nil if the person left the screen without giving one.
func ask[R any](ctx context.Context, a *app, l *link, build func(question[R]) screen) (*R, error) {
	select {
	case l.asking <- struct{}{}:
		defer func() { <-l.asking }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	answers := make(chan *R, 1)
	shown := build(question[R]{app: a, answers: answers})
	a.send(update(func() { a.push(shown) }))
	defer a.send(update(func() { a.remove(shown) }))
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
