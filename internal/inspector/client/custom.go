package client

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type ignoredResult struct{ mcp.ResultBase }

// custom makes a request with a method that the SDK does not have.
func custom[T any, P interface {
	*T
	mcp.Params
}](ctx context.Context, s *Session, method string, params P) (json.RawMessage, error) {
	if err := mcp.AddSendingCustomMethod[P, *ignoredResult](s.client, method); err != nil {
		return nil, err
	}
	return s.request(ctx, func(ctx context.Context) error {
		_, err := mcp.CallCustomMethod[P, *ignoredResult](ctx, s.sdk, method, params)
		return err
	})
}

// Probe sends a request with a method that the protocol does not have, to see how the server takes it.
func (s *Session) Probe(ctx context.Context, method string) error {
	_, err := custom(ctx, s, method, &struct{ mcp.ParamsBase }{})
	return err
}
