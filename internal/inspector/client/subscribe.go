package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A subscription of protocol 2026-07-28 is a request that stays open. The SDK reports neither its start nor its end.
type subscription struct {
	acknowledged chan struct{}
	ended        chan error
}

// Subscribe turns notifications of a resource's changes on, and returns once the server has agreed.
// If the server ends the subscription, ended says why.
func (s *Session) Subscribe(ctx context.Context, uri string) (ended <-chan error, err error) {
	if !s.Server.Subscriptions {
		return nil, errors.New("the server does not offer subscriptions to resources")
	}
	sub := &subscription{make(chan struct{}, 1), make(chan error, 1)}
	s.subscriptions.Store(uri, sub)
	_, err = s.request(ctx, func(ctx context.Context) error { return s.sdk.Subscribe(ctx, &mcp.SubscribeParams{URI: uri}) })
	if err != nil || !s.Server.Stateless() {
		return sub.ended, err
	}
	select {
	case <-sub.acknowledged:
		return sub.ended, nil
	case err = <-sub.ended:
	case <-ctx.Done():
		err = fmt.Errorf("the server did not agree to the subscription: %w", context.Cause(ctx))
	}
	_ = s.Unsubscribe(context.WithoutCancel(ctx), uri)
	return nil, err
}

// Unsubscribe turns them off.
func (s *Session) Unsubscribe(ctx context.Context, uri string) error {
	s.subscriptions.Delete(uri)
	_, err := s.request(ctx, func(ctx context.Context) error { return s.sdk.Unsubscribe(ctx, &mcp.UnsubscribeParams{URI: uri}) })
	return err
}

func (s *Session) eachSubscription(uris []string, do func(*subscription)) {
	for _, uri := range uris {
		stored, _ := s.subscriptions.Load(uri)
		if sub, ok := stored.(*subscription); ok {
			do(sub)
		}
	}
}

func (s *Session) noteSubscriptionStarts(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if ack, ok := request.GetParams().(*mcp.SubscriptionsAcknowledgedParams); ok && ack != nil {
			s.eachSubscription(ack.Notifications.ResourceSubscriptions, func(sub *subscription) { offer(sub.acknowledged, struct{}{}) })
		}
		return next(ctx, method, request)
	}
}

func (s *Session) noteSubscriptionEnds(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		listen, ok := request.GetParams().(*mcp.SubscriptionsListenParams)
		if !ok || len(listen.Notifications.ResourceSubscriptions) == 0 {
			return next(ctx, method, request)
		}
		_, err = s.request(ctx, func(ctx context.Context) (err error) {
			result, err = next(ctx, method, request)
			return err
		})
		if cause := err; ctx.Err() == nil {
			if cause == nil {
				cause = errors.New("the server ended the subscription")
			}
			s.eachSubscription(listen.Notifications.ResourceSubscriptions, func(sub *subscription) { offer(sub.ended, cause) })
		}
		return result, err
	}
}

// readSubscribedAfresh keeps a subscribed resource out of the SDK's cache. If it changed during a read, the SDK would
// drop the old content first, and then cache the answer that is already stale.
func (s *Session) readSubscribedAfresh(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if read, ok := request.GetParams().(*mcp.ReadResourceParams); ok {
			if contents, ok := result.(*mcp.ReadResourceResult); ok {
				s.eachSubscription([]string{read.URI}, func(*subscription) { contents.TTLMs = 0 })
			}
		}
		return result, err
	}
}

// offer sends a value unless the channel is full.
func offer[T any](channel chan<- T, value T) {
	select {
	case channel <- value:
	default:
	}
}
