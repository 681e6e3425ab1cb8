package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	methodDiscover  = "server/discover"
	methodCancelled = "notifications/cancelled"
)

// An exchange collects what the wire showed of the requests sent under one context.
// The SDK's own types drop unknown fields, the order of properties and the digits of large numbers.
type exchange struct {
	mu      sync.Mutex
	seen    observed
	retract chan struct{} // receives when the cancellation goes out
	// signIn is why signing in failed. It outlasts a request, so that a handshake that falls back does not ask again.
	signIn error
}

type observed struct {
	sent    bool
	result  json.RawMessage
	refusal *jsonrpc.Error
	http    error
}

type exchangeKey struct{}

func withExchange(ctx context.Context) (context.Context, *exchange) {
	ex := &exchange{retract: make(chan struct{}, 1)}
	return context.WithValue(ctx, exchangeKey{}, ex), ex
}

// exchangeOf returns the context's exchange, or one that nobody reads.
func exchangeOf(ctx context.Context) *exchange {
	if ex, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return ex
	}
	return &exchange{}
}

func (ex *exchange) set(seen observed) {
	ex.mu.Lock()
	defer ex.mu.Unlock()
	ex.seen = seen
}

func (ex *exchange) failHTTP(err error) {
	ex.mu.Lock()
	defer ex.mu.Unlock()
	ex.seen.http = err
}

func (ex *exchange) failSignIn(err error) {
	ex.mu.Lock()
	defer ex.mu.Unlock()
	ex.signIn = err
}

func (ex *exchange) signInFailure() error {
	ex.mu.Lock()
	defer ex.mu.Unlock()
	return ex.signIn
}

func (ex *exchange) get() observed {
	ex.mu.Lock()
	defer ex.mu.Unlock()
	return ex.seen
}

type outgoing struct {
	method   string
	exchange *exchange
}

// A tap sees every message in both directions, journals it, and pairs responses with requests.
type tap struct {
	journal *Journal
	mu      sync.Mutex
	ours    map[jsonrpc.ID]outgoing
	theirs  map[jsonrpc.ID]*jsonrpc.Request
}

func newTap(journal *Journal) *tap {
	return &tap{journal: journal, ours: map[jsonrpc.ID]outgoing{}, theirs: map[jsonrpc.ID]*jsonrpc.Request{}}
}

func (t *tap) sent(ctx context.Context, message jsonrpc.Message, raw json.RawMessage) {
	entry := &Entry{Source: Sent, Message: raw}
	ex := exchangeOf(ctx)
	t.mu.Lock()
	switch message := message.(type) {
	case *jsonrpc.Request:
		entry.Method, entry.ID = message.Method, idText(message.ID)
		if message.IsCall() {
			t.ours[message.ID] = outgoing{message.Method, ex}
			ex.set(observed{sent: true})
		} else if message.Method == methodCancelled {
			offer(ex.retract, struct{}{})
		}
	case *jsonrpc.Response:
		entry.Response, entry.ID = true, idText(message.ID)
		if request := t.theirs[message.ID]; request != nil {
			entry.Method = request.Method
		}
		delete(t.theirs, message.ID)
	}
	t.mu.Unlock()
	t.journal.add(Messages, entry)
}

func (t *tap) received(message jsonrpc.Message, raw json.RawMessage) {
	entry, which := &Entry{Source: Received, Message: raw}, Messages
	t.mu.Lock()
	switch message := message.(type) {
	case *jsonrpc.Request:
		entry.Method, entry.ID = message.Method, idText(message.ID)
		if message.IsCall() {
			t.theirs[message.ID] = message
		} else {
			which = Notifications
			entry.Text, entry.Level = summarise(message.Method, message.Params)
		}
	case *jsonrpc.Response:
		entry.Response, entry.ID = true, idText(message.ID)
		if request, ok := t.ours[message.ID]; ok {
			entry.Method = request.method
			seen := observed{sent: true, result: message.Result}
			errors.As(message.Error, &seen.refusal)
			request.exchange.set(seen)
			delete(t.ours, message.ID)
		}
	}
	t.mu.Unlock()
	t.journal.add(which, entry)
}

// params returns the parameters of a request from the server that is still to be answered.
func (t *tap) params(id jsonrpc.ID) json.RawMessage {
	t.mu.Lock()
	defer t.mu.Unlock()
	if request := t.theirs[id]; request != nil {
		return request.Params
	}
	return nil
}

func idText(id jsonrpc.ID) string {
	if !id.IsValid() {
		return ""
	}
	return fmt.Sprintf("#%v", id.Raw())
}
