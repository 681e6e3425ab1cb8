package client

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A customMethod is one that the SDK does not have.
type customMethod string

const (
	methodGetTask    customMethod = "tasks/get"
	methodCancelTask customMethod = "tasks/cancel"
	methodListTasks  customMethod = "tasks/list"
	methodUpdateTask customMethod = "tasks/update"
	methodTaskResult customMethod = "tasks/result"
	methodUnknown    customMethod = "inspector/no-such-method"
)

type (
	customParams struct {
		mcp.ParamsBase
		TaskID    string               `json:"taskId,omitempty"`
		Cursor    string               `json:"cursor,omitempty"`
		Responses mcp.InputResponseMap `json:"inputResponses,omitempty"`
	}
	ignoredResult struct{ mcp.ResultBase }
)

// addCustomMethods must come before the client connects: every request reads the SDK's table of methods without a lock.
func addCustomMethods(client *mcp.Client) error {
	for _, method := range []customMethod{methodGetTask, methodCancelTask, methodListTasks, methodUpdateTask, methodTaskResult, methodUnknown} {
		if err := mcp.AddSendingCustomMethod[*customParams, *ignoredResult](client, string(method)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) custom(ctx context.Context, method customMethod, params customParams) (json.RawMessage, error) {
	params.Meta = s.meta()
	return s.request(ctx, func(ctx context.Context) error {
		_, err := mcp.CallCustomMethod[*customParams, *ignoredResult](ctx, s.sdk, string(method), &params)
		return err
	})
}

// Probe sends a request with a method that the protocol does not have, to see how the server takes it.
func (s *Session) Probe(ctx context.Context) error {
	_, err := s.custom(ctx, methodUnknown, customParams{})
	return err
}
