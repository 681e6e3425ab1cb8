package client

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// A Completion is the values that a server suggests for an argument.
type Completion struct {
	Raw    json.RawMessage
	Values []string
	// More is set if the server has further ones.
	More bool
}

// Complete asks for the values of a prompt's or a template's argument that go with what was typed and with the others.
func (s *Session) Complete(ctx context.Context, item *Item, argument, typed string, others rawjson.Object) (*Completion, error) {
	params := &mcp.CompleteParams{
		Meta: s.meta(), Ref: &mcp.CompleteReference{Type: "ref/prompt", Name: item.Name},
		Argument: mcp.CompleteParamsArgument{Name: argument, Value: typed},
	}
	if item.Kind == Template {
		params.Ref = &mcp.CompleteReference{Type: "ref/resource", URI: item.URITemplate}
	}
	if len(others) > 0 {
		params.Context = &mcp.CompleteContext{Arguments: asStrings(others)}
	}
	var result *mcp.CompleteResult
	raw, err := s.request(ctx, func(ctx context.Context) (err error) {
		result, err = s.sdk.Complete(ctx, params)
		return err
	})
	if IsUnknownMethod(err) && !s.Server.Completions {
		return nil, errors.New("the server does not offer completion")
	} else if err != nil {
		return nil, err
	}
	found := result.Completion
	return &Completion{Raw: raw, Values: found.Values, More: found.HasMore || found.Total > len(found.Values)}, nil
}

func asStrings(arguments rawjson.Object) map[string]string {
	texts := map[string]string{}
	for _, member := range arguments {
		texts[member.Name] = rawjson.Display(member.Value)
	}
	return texts
}
