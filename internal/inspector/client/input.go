package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

// The requests that a server can make of its client.
const (
	MethodSample = "sampling/createMessage"
	MethodElicit = "elicitation/create"
	MethodRoots  = "roots/list"
)

// maxAsking bounds the direct requests that may wait for an answer at once.
const maxAsking = 16

// ErrRejected is the answer to a sampling request that the person turned down.
var ErrRejected = errors.New("the user rejected the sampling request")

// An UnansweredError is a request for which the client declared no capability.
type UnansweredError struct{ Method string }

func (e *UnansweredError) Error() string { return "this client has no answer to " + e.Method }

// An Input is one request of the server's during a call, and its answer.
type Input struct {
	// Round counts from 1, and Key names the request in it. A direct request has neither.
	Round       int
	Key, Method string
	// One of these is the answer.
	Sampled  *SamplingReply
	Elicited *ElicitationReply
	Roots    []Root
	Err      error
}

// Sampling is a request for a model's reply.
type Sampling struct {
	Round        int    `json:"-"`
	SystemPrompt string `json:"systemPrompt"`
	Messages     []struct {
		Role    string          `json:"role"`
		Content json.RawMessage `json:"content"`
	} `json:"messages"`
	MaxTokens   int      `json:"maxTokens"`
	Temperature *float64 `json:"temperature"`
	Preferences struct {
		Hints []struct {
			Name string `json:"name"`
		} `json:"hints"`
	} `json:"modelPreferences"`
	Tools []Item `json:"tools"`
}

// A SamplingReply stands in for a model's. Content is a content block, or an array of them.
type SamplingReply struct {
	Role       string          `json:"role"`
	Model      string          `json:"model"`
	StopReason string          `json:"stopReason"`
	Content    json.RawMessage `json:"content"`
}

// TextReply returns a reply that says text.
func TextReply(text string) *SamplingReply {
	block := rawjson.Object{{Name: "type", Value: rawjson.Encode("text")}, {Name: "text", Value: rawjson.Encode(text)}}
	return &SamplingReply{Role: "assistant", Model: version.Name, StopReason: "endTurn", Content: block.Raw()}
}

// ToolUseReply returns a reply that asks the server to run one of the tools that it offered the model.
func ToolUseReply(id, name string, input rawjson.Object) *SamplingReply {
	reply := TextReply("")
	reply.StopReason = "toolUse"
	reply.Content = rawjson.Object{
		{Name: "type", Value: rawjson.Encode("tool_use")}, {Name: "id", Value: rawjson.Encode(id)},
		{Name: "name", Value: rawjson.Encode(name)}, {Name: "input", Value: input.Raw()},
	}.Raw()
	return reply
}

// Check says whether the protocol allows the reply.
func (r *SamplingReply) Check() error {
	_, err := r.result()
	return err
}

//nolint:staticcheck // Deprecated features still need inspecting.
func (r *SamplingReply) result() (*mcp.CreateMessageWithToolsResult, error) {
	if r.Role != "assistant" && r.Role != "user" {
		return nil, fmt.Errorf("the role must be assistant or user, not %q", r.Role)
	}
	blocks, _ := rawjson.AsArray(r.Content)
	if slices.ContainsFunc(blocks, func(block json.RawMessage) bool { return rawjson.TypeOf(block) != "object" }) {
		return nil, errors.New(`each content block must be an object, such as {"type": "text", "text": "hello"}`)
	}
	raw, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	result := &mcp.CreateMessageWithToolsResult{}
	return result, json.Unmarshal(raw, result)
}

// Elicitation is a request for the person's input: a form, or a page to visit.
type Elicitation struct {
	Round int `json:"-"`
	// Retries is set if the server refused the call for this, and accepting sends it again.
	Retries bool            `json:"-"`
	Mode    string          `json:"mode"`
	Message string          `json:"message"`
	Schema  json.RawMessage `json:"requestedSchema"`
	URL     string          `json:"url"`
}

// IsURL reports whether the request is to visit a page.
func (e *Elicitation) IsURL() bool { return e.Mode == "url" }

// An Action is what the person did with an elicitation.
type Action string

// The actions.
const (
	Accept  Action = "accept"
	Decline Action = "decline"
	Cancel  Action = "cancel"
)

// An ElicitationReply has content only when it accepts a form.
type ElicitationReply struct {
	Action  Action
	Content rawjson.Object
}

// An inputResult serves both as the result of a direct request and as a response in a round.
type inputResult interface {
	mcp.Result
	mcp.InputResponse
}

// answerDirectRequests gives requests of the older protocols the same answers as those that come in rounds.
func (s *Session) answerDirectRequests(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method != MethodSample && method != MethodElicit && method != MethodRoots {
			return next(ctx, method, request)
		}
		// The protocol does not say which call a direct request belongs to. The inspector makes one at a time.
		s.mu.Lock()
		during := s.running
		ctx, release := bound(s.questions, ctx)
		s.mu.Unlock()
		defer release()
		defer s.asking.Add(-1)
		if s.asking.Add(1) > maxAsking {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "too many requests are waiting for an answer"}
		}
		input := Input{Method: method}
		result, err := s.answer(ctx, &input, s.tap.params(request.GetID()))
		s.record(during, input)
		if err != nil {
			return nil, wireError(err)
		}
		return result, nil
	}
}

func wireError(err error) *jsonrpc.Error {
	code := int64(jsonrpc.CodeInvalidParams)
	if _, ok := errors.AsType[*UnansweredError](err); ok {
		code = jsonrpc.CodeMethodNotFound
	} else if errors.Is(err, ErrRejected) {
		code = -1
	}
	return &jsonrpc.Error{Code: code, Message: err.Error()}
}

// answer fills input in, and returns what goes to the server.
//
//nolint:staticcheck // Deprecated features still need inspecting.
func (s *Session) answer(ctx context.Context, input *Input, params json.RawMessage) (result inputResult, err error) {
	switch {
	case input.Method == MethodRoots:
		input.Roots = s.Roots()
		roots := &mcp.ListRootsResult{Roots: []*mcp.Root{}}
		for _, root := range input.Roots {
			roots.Roots = append(roots.Roots, &mcp.Root{Name: root.Name, URI: root.URI})
		}
		result = roots
	case input.Method == MethodSample && s.options.Sample != nil:
		result, err = s.sample(ctx, input, params)
	case input.Method == MethodElicit && s.options.Elicit != nil:
		result, err = s.elicit(ctx, input, params)
	default:
		err = &UnansweredError{input.Method}
	}
	input.Err = err
	return result, err
}

func (s *Session) sample(ctx context.Context, input *Input, params json.RawMessage) (_ inputResult, err error) {
	request := &Sampling{Round: input.Round}
	if err := json.Unmarshal(params, request); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	if input.Sampled, err = s.options.Sample(ctx, request); err != nil {
		return nil, err
	}
	return input.Sampled.result()
}

func (s *Session) elicit(ctx context.Context, input *Input, params json.RawMessage) (_ inputResult, err error) {
	request := &Elicitation{Round: input.Round}
	switch err := json.Unmarshal(params, request); {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	case request.IsURL() && request.URL == "":
		return nil, fmt.Errorf("%w: an elicitation in URL mode has no URL", ErrMalformed)
	case !request.IsURL() && request.Mode != "" && request.Mode != "form":
		return nil, fmt.Errorf("%w: unknown elicitation mode %q", ErrMalformed, request.Mode)
	}
	if input.Elicited, err = s.options.Elicit(ctx, request); err != nil {
		return nil, err
	}
	result := &mcp.ElicitResult{Action: string(input.Elicited.Action)}
	if input.Elicited.Action == Accept && !request.IsURL() {
		result.Content = map[string]any{}
		for _, member := range input.Elicited.Content {
			result.Content[member.Name] = member.Value
		}
	}
	return result, nil
}
