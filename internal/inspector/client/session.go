package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

const (
	// retractGrace is how long a cancelled request waits for its cancellation to go out, in case a Close follows.
	retractGrace = 100 * time.Millisecond
	closeGrace   = 2 * time.Second
)

// ErrClosed is why requests end when the inspector itself disconnects.
var ErrClosed = errors.New("disconnected")

// Options say how the inspector behaves as a client.
type Options struct {
	// Journal receives the traffic. It is required, and outlives a failed handshake.
	Journal *Journal
	// Sample and Elicit answer the server. The matching capability is declared only if they are set.
	Sample func(context.Context, *Sampling) (*SamplingReply, error)
	Elicit func(context.Context, *Elicitation) (*ElicitationReply, error)
	Roots  []Root
	// LogLevel, if set, asks the server for its log from that level up.
	LogLevel string
	// ListChanged, if set, subscribes to changes of the lists. It is called once the cached list is dropped.
	ListChanged func(Kind)
	// RootsChange declares that the roots may change during the session.
	RootsChange bool
	// ResourceUpdated, if set, is called once the cached content of a resource is dropped.
	ResourceUpdated func(uri string)

	// SignIn shows the person an OAuth page until ctx ends, or they refuse. It returns the reason, and never nil.
	SignIn func(context.Context, *SignIn) error
	// Grants, if set, keeps tokens between sessions.
	Grants  Grants
	NoOAuth bool
}

// Server is what the handshake told of the server.
type Server struct {
	Name, Version, Protocol   string
	Tools, Resources, Prompts bool
	Subscriptions, Logging    bool
	Completions               bool
	Tasks                     TaskSupport
	// Handshake is the result of initialize or server/discover.
	Handshake json.RawMessage
}

// Stateless reports whether the protocol is 2026-07-28 or later.
func (s Server) Stateless() bool { return s.Protocol >= firstStateless }

// A Session is a connection to a server. It is safe for concurrent use.
type Session struct {
	Target  Target
	Server  Server
	Journal *Journal

	options    Options
	client     *mcp.Client
	sdk        *mcp.ClientSession
	tap        *tap
	stdio      *stdioConn  // nil over HTTP
	authorizer *authorizer // nil without OAuth

	// open ends when the session closes or is lost; sockets ends after the goodbyes.
	open         context.Context
	end          context.CancelCauseFunc
	closeSockets context.CancelFunc
	closeOnce    sync.Once
	loseOnce     sync.Once

	probeTimedOut atomic.Bool
	asking        atomic.Int32
	tokens        atomic.Int64
	subscriptions sync.Map // *subscription by URI
	// calling is read-locked by each call, and calls counts those that were begun.
	calling sync.RWMutex
	calls   atomic.Int64

	mu      sync.Mutex
	roots   []Root
	pages   map[pageKey]json.RawMessage
	running *Outcome
	history []Call
	tasks   []*Task
	// questions ends when a call is given up, and takes the server's waiting requests with it.
	questions     context.Context
	dropQuestions context.CancelCauseFunc
}

// Done is closed when the session is over. Err then says why.
func (s *Session) Done() <-chan struct{} { return s.open.Done() }

// Err is nil while the session lasts, and then ErrClosed or a *ConnectionError.
func (s *Session) Err() error { return context.Cause(s.open) }

// Close ends every request, says goodbye, and stops a stdio server's process group. It takes a few seconds at most.
func (s *Session) Close() {
	s.closeOnce.Do(func() {
		s.end(ErrClosed)
		if s.sdk != nil {
			closed := make(chan struct{})
			go func() {
				defer close(closed)
				_ = s.sdk.Close()
			}()
			if s.stdio != nil {
				within(retractGrace, closed)
			} else {
				within(closeGrace, closed)
			}
		}
		if s.stdio != nil {
			s.stdio.stop()
		}
		s.closeSockets()
	})
}

func (s *Session) watchForLoss() { s.lose(s.sdk.Wait()) }

func (s *Session) lose(err error) {
	s.loseOnce.Do(func() {
		if s.Err() == nil {
			lost := connectionError(s.Journal, s.lossReason(err))
			s.Journal.note("%s", lost.Reason)
			s.end(lost)
		}
	})
}

func (s *Session) lossReason(err error) error {
	switch {
	case errors.Is(err, errTooLarge):
		return errTooLarge
	case s.stdio != nil && s.stdio.broken.Load():
		return errors.New(s.stdio.ending())
	case err == nil:
		return errors.New("the server closed the connection")
	}
	return err
}

// bound returns a context that also ends with another.
func bound(ctx, other context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(other, func() { cancel(context.Cause(other)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// request runs one call of the SDK and returns the result as the server wrote it, or nil if the SDK had it cached.
func (s *Session) request(ctx context.Context, send func(context.Context) error) (json.RawMessage, error) {
	if err := s.Err(); err != nil {
		return nil, err
	}
	ctx, release := bound(ctx, s.open)
	defer release()
	ctx, ex := withExchange(ctx)
	err := send(ctx)
	seen := ex.get()
	switch {
	case err == nil && seen.sent && rawjson.TypeOf(seen.result) != "object":
		return nil, fmt.Errorf("%w: a response has no object as its result", ErrMalformed)
	case err == nil:
		return seen.result, nil
	case ctx.Err() != nil:
		if seen.sent && s.Err() == nil {
			within(retractGrace, ex.retract)
		}
		return nil, context.Cause(ctx)
	case seen.refused() && ex.signInFailure() == nil:
		return nil, seen.asRefusal()
	case seen.result != nil:
		return seen.result, fmt.Errorf("%w: %w", ErrMalformed, inProtocolTerms(err))
	case seen.http != nil:
		return nil, &ConnectionError{Reason: seen.http.Error()}
	case s.stdio != nil && s.stdio.broken.Load():
		s.lose(err)
		return nil, s.Err()
	}
	return nil, connectionError(s.Journal, s.lossReason(err))
}

// refused reports whether the server answered with an error. The SDK makes up one with no code when a stream ends.
func (o observed) refused() bool { return o.refusal != nil && o.refusal.Code != 0 }

func (o observed) asRefusal() *Refusal {
	return &Refusal{Code: o.refusal.Code, Message: o.refusal.Message, Data: o.refusal.Data}
}

// meta returns the _meta that every request carries.
func (s *Session) meta() mcp.Meta {
	meta := mcp.Meta{}
	if s.options.LogLevel != "" && s.Server.Stateless() {
		meta[mcp.MetaKeyLogLevel] = s.options.LogLevel //nolint:staticcheck // Deprecated features still need inspecting.
	}
	return meta
}

// LogLevel is the level from which the server was asked for its log, or "".
func (s *Session) LogLevel() string { return s.options.LogLevel }

// OutlivesConnection reports whether the server is known to keep no state that ends with this connection.
func (s *Session) OutlivesConnection() bool { return s.Target.Transport == HTTP && s.sdk.ID() == "" }
