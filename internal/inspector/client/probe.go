package client

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type probeParams struct{ mcp.ParamsBase }

type probeResult struct{ mcp.ResultBase }

// Probe sends a request with a method that the protocol does not have, to see how the server takes it.
func (s *Session) Probe(ctx context.Context, method string) error {
	if err := mcp.AddSendingCustomMethod[*probeParams, *probeResult](s.client, method); err != nil {
		return err
	}
	_, err := s.request(ctx, func(ctx context.Context) error {
		_, err := mcp.CallCustomMethod[*probeParams, *probeResult](ctx, s.sdk, method, &probeParams{})
		return err
	})
	return err
}
